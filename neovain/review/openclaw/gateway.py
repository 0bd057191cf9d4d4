"""Where the gateway is, and which shared tokens may be offered to it."""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.x509 import load_pem_x509_certificates

from neovain.hosts.agents.openclaw import HOST, config_file
from neovain.hosts.formats import UnusableSettings, has, json5, lookup
from neovain.hosts.host import text_of
from neovain.messages.errors import UsageError

_PORT = 18789
_CERTIFICATE = "gateway/tls/gateway-cert.pem"  # the gateway makes it, and signs it itself
_VARIABLE = re.compile(r"\$\{([A-Z_][A-Z0-9_]*)\}")


@dataclass(frozen=True)
class Gateway:
    """An address that is safe to send a token to, and the tokens for it."""

    url: str
    tokens: tuple[str, ...] = field(default=(), repr=False)
    """In the order to try them."""
    fingerprint: str = ""
    """The SHA-256 of its certificate, in hex. With none, the system's authorities must vouch."""

    def __post_init__(self) -> None:
        if not _is_address(self.url):  # not quoted: it may hold a secret
            message = "the gateway's address is not ws://HOST:PORT or wss://HOST:PORT"
            raise UsageError("gateway", message)
        if self.url.lower().startswith("ws:") and not self.is_loopback:
            message = f"{self.url} is not encrypted, so no token is sent there"
            raise UsageError("gateway", message, "use wss://, or a tunnel to 127.0.0.1")

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        with suppress(ValueError):
            return ipaddress.ip_address(host).is_loopback
        return host == "localhost"


def find(url: str | None = None, token: str | None = None) -> Gateway:
    """`url` and `token` are the user's own. The config's token goes only to its own gateway."""
    path = config_file(HOST.folder())
    try:
        config = json5.parse(text_of(path).removeprefix("\ufeff"))
    except (UnusableSettings, OSError) as error:
        if not url:  # the default address would be a guess
            raise UsageError("config", f"{path}: {error}", "openclaw config validate") from None
        config = {}
    own_url, own_token, fingerprint = _configured(config)
    if url and url != own_url:
        own_token = fingerprint = ""
    tokens = [token, os.environ.get("OPENCLAW_GATEWAY_TOKEN"), own_token]
    return Gateway(url or own_url, tuple(dict.fromkeys(filter(None, tokens))), fingerprint)


def _configured(config: Any) -> tuple[str, str, str]:
    """The address, the token and the fingerprint."""

    def get(dotted: str) -> str:
        keys = ["gateway", *dotted.split(".")]
        return _resolved(lookup(config, keys)) if has(config, keys) else ""

    if get("mode") == "remote" and get("remote.url"):
        digits = get("remote.tlsFingerprint").lower().replace(":", "").removeprefix("sha256")
        return get("remote.url"), get("remote.token"), digits
    address = f"127.0.0.1:{os.environ.get('OPENCLAW_GATEWAY_PORT') or get('port') or _PORT}"
    if not get("tls.enabled"):
        return f"ws://{address}", get("auth.token"), ""
    certificate = Path(get("tls.certPath") or HOST.folder() / _CERTIFICATE).expanduser()
    return f"wss://{address}", get("auth.token"), _fingerprint(certificate)


def _resolved(value: Any) -> str:
    """A setting can name a variable in two ways. Other sources of secrets are not followed."""
    if isinstance(value, dict):
        return os.environ.get(str(value.get("id")), "") if value.get("source") == "env" else ""
    return _VARIABLE.sub(lambda found: os.environ.get(found[1], ""), str(value or ""))


def _fingerprint(certificate: Path) -> str:
    with suppress(OSError, ValueError):
        first = load_pem_x509_certificates(certificate.read_bytes())[0]
        return first.fingerprint(SHA256()).hex()
    return ""


def _is_address(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        is_bare = not ("@" in parts.netloc or parts.query or parts.fragment)
        has_server = bool(parts.hostname) and parts.port != 0
        return parts.scheme in ("ws", "wss") and has_server and is_bare
    return False

"""An editor's keys and device tokens. docs/openclaw.md describes the file.

The gateway takes two sockets with one key for one node, so each running editor locks a file of its
own. Files are reused, so that an approval outlasts the editor.
"""

import json
import os
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from neovain import system
from neovain.hosts import state
from neovain.messages.errors import UsageError

VERSION = 1
ROLES = ("node", "operator")
"""A key each: the gateway wants an approval before one key takes a second role."""


class Device:
    """One role's key, and the device tokens issued to it."""

    def __init__(self, key: Ed25519PrivateKey, tokens: dict[str, str]) -> None:
        self.key = key
        self.tokens = tokens
        """By the address of the gateway that issued each."""
        public = key.public_key().public_bytes_raw()
        self.id, self.public_key = sha256(public).hexdigest(), _encoded(public)

    def sign(self, text: str) -> str:
        return _encoded(self.key.sign(text.encode()))


class Identity:
    """One editor's devices, read from its file or made anew."""

    def __init__(self, path: Path, number: int) -> None:
        self.path, self.number = path, number
        if path.exists():
            self.devices = _read(path)
        else:
            self.devices = {role: Device(Ed25519PrivateKey.generate(), {}) for role in ROLES}
            self._save()

    def keep_token(self, role: str, url: str, token: str | None) -> None:
        """None forgets it."""
        tokens = self.devices[role].tokens
        if tokens.get(url) == token:
            return
        if token:
            tokens[url] = token
        else:
            tokens.pop(url, None)
        self._save()

    def _save(self) -> None:
        roles = {
            role: {"key": _encoded(device.key.private_bytes_raw()), "tokens": device.tokens}
            for role, device in self.devices.items()
        }
        draft = self.path.with_suffix(".new")
        with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            json.dump({"version": VERSION, "roles": roles}, file, indent=2)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)


@contextmanager
def claimed() -> Iterator[Identity]:
    """The first that no running editor holds."""
    folder = Path(state.ready("openclaw"))
    for number in count(1):
        path = folder / f"identity-{number}.json"
        lock = system.open_path(str(path.with_suffix(".lock")), os.O_RDWR | os.O_CREAT)
        if system.try_lock(lock):
            break
        os.close(lock)
    try:
        yield Identity(path, number)
    finally:
        system.release(lock)


def _read(path: Path) -> dict[str, Device]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != VERSION:
            message = f"{path} has version {stored['version']}, and this neovain reads {VERSION}"
            raise UsageError("identity", message, "upgrade neovain")
        roles = stored["roles"]
        return {
            role: Device(_key(roles[role]["key"]), dict(roles[role]["tokens"])) for role in ROLES
        }
    except (ValueError, KeyError, TypeError):
        raise UsageError("identity", f"{path} is damaged", "remove it, and pair again") from None


def _key(text: str) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(urlsafe_b64decode(text + "=="))


def _encoded(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")

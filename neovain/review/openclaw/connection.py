"""One socket to the gateway: the signed handshake, then requests and events."""

import asyncio
import json
import logging
import ssl
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from hashlib import sha256
from typing import Any, NamedTuple
from uuid import uuid4

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed
from websockets.uri import parse_uri

from neovain import __version__
from neovain.messages.errors import NeovainError
from neovain.review.openclaw.gateway import Gateway
from neovain.review.openclaw.identity import Device

Json = dict[str, Any]

PROTOCOL = 4
_MOST_BYTES = 25 << 20  # the gateway's own limit
_ANSWER_SECONDS = 60
# At its debug level, websockets would log every frame: tokens and buffers.
_SILENT = logging.Logger(__name__, logging.CRITICAL)


class Role(NamedTuple):
    """What a client declares itself to be."""

    name: str
    client: str
    """This and `mode` come from the gateway's closed lists."""
    mode: str
    scopes: tuple[str, ...] = ()
    caps: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()


class GatewayRefusal(NeovainError):
    """Its kind is the gateway's code."""

    def __init__(self, error: Json) -> None:
        self.details: Json = error.get("details") or {}
        code = self.details.get("code") or error.get("code", "")
        super().__init__(code, error.get("message", "refused"))


class GatewayConnection:
    """The gateway's protocol on an open socket."""

    def __init__(self, socket: ClientConnection) -> None:
        self.hello: Json = {}
        self._socket = socket
        self._answers: dict[str, asyncio.Future[Json]] = {}

    async def request(self, method: str, **params: object) -> Json:
        """Needs `listen` to be running. Raises a NeovainError."""
        id = uuid4().hex
        answer = self._answers[id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                await self._send(id, method, params)
                return _payload(await answer)
        except (ConnectionClosed, TimeoutError):
            raise NeovainError("offline", f"the gateway did not answer {method}") from None
        finally:
            del self._answers[id]

    async def listen(self, on_event: Callable[[str, Json], None]) -> None:
        """Until the socket closes. A dead peer is found by websockets' pings."""
        try:
            with suppress(ConnectionClosed):
                async for message in self._socket:
                    frame = json.loads(message)
                    if frame["type"] == "event":
                        on_event(frame["event"], frame.get("payload") or {})
                    elif (answer := self._answers.get(frame.get("id"))) and not answer.done():
                        answer.set_result(frame)
        finally:
            lost = {"ok": False, "error": {"code": "offline", "message": "the gateway has gone"}}
            for answer in self._answers.values():
                if not answer.done():
                    answer.set_result(lost)

    async def greet(
        self, role: Role, device: Device | None, title: str, auth: dict[str, str]
    ) -> None:
        challenge = (await self._next("event"))["payload"]
        client = {"id": role.client, "mode": role.mode, "displayName": title}
        params = {
            "minProtocol": PROTOCOL,
            "maxProtocol": PROTOCOL,
            "client": client | {"version": __version__, "platform": sys.platform},
            "role": role.name,
            "scopes": role.scopes,
            "caps": role.caps,
            "commands": role.commands,
            "auth": auth,
        }
        if device:
            params["device"] = _proof(device, role, "".join(auth.values()), challenge)
        self.hello = await self.ask_once("connect", params)

    async def ask_once(self, method: str, params: Json) -> Json:
        """For a socket that nothing listens to."""
        await self._send(method, method, params)
        return _payload(await self._next("res"))

    async def _next(self, kind: str) -> Json:
        async with asyncio.timeout(_ANSWER_SECONDS):
            while True:
                frame: Json = json.loads(await self._socket.recv())
                if frame["type"] == kind:
                    return frame

    async def _send(self, id: str, method: str, params: Json) -> None:
        text = json.dumps({"type": "req", "id": id, "method": method, "params": params})
        if len(text) > self.hello.get("policy", {}).get("maxPayload", _MOST_BYTES):
            raise NeovainError("too_large", f"{len(text)} bytes is more than the gateway takes")
        await self._socket.send(text)


@asynccontextmanager
async def opened(gateway: Gateway) -> AsyncIterator[GatewayConnection]:
    uri = parse_uri(gateway.url)
    is_pinned = uri.secure and bool(gateway.fingerprint)
    async with connect(
        gateway.url,
        # Neither a proxy nor, with the host named, a redirect can lead the token elsewhere.
        host=uri.host,
        port=uri.port,
        proxy=None,
        ssl=_tls(is_pinned) if uri.secure else None,
        max_size=2 * _MOST_BYTES,  # an invoke's parameters are JSON within JSON
        ping_timeout=_ANSWER_SECONDS,
        close_timeout=1,
        logger=_SILENT,
    ) as socket:
        if is_pinned:
            certificate = socket.transport.get_extra_info("ssl_object").getpeercert(True)
            if sha256(certificate).hexdigest() != gateway.fingerprint:
                raise ssl.SSLCertVerificationError("it has another fingerprint")
        yield GatewayConnection(socket)


def _tls(is_pinned: bool) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if is_pinned:  # the fingerprint is checked instead, before any token is sent
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def _proof(device: Device, role: Role, token: str, challenge: Json) -> Json:
    nonce, now = challenge["nonce"], challenge["ts"]
    signed = ["v3", device.id, role.client, role.mode, role.name, ",".join(role.scopes)]
    signature = device.sign("|".join([*signed, str(now), token, nonce, sys.platform, ""]))
    key = {"id": device.id, "publicKey": device.public_key}
    return key | {"signature": signature, "signedAt": now, "nonce": nonce}


def _payload(frame: Json) -> Json:
    if not frame["ok"]:
        raise GatewayRefusal(frame.get("error") or {})
    return frame.get("payload") or {}

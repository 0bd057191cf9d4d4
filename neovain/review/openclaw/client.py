"""Stay connected in one role: choose a credential, keep the device token, and back off."""

import asyncio
import platform
import ssl
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from websockets.exceptions import WebSocketException

from neovain.messages.errors import NeovainError
from neovain.review.openclaw.connection import GatewayConnection, GatewayRefusal, Json, Role, opened
from neovain.review.openclaw.gateway import Gateway
from neovain.review.openclaw.identity import Identity
from neovain.review.tasks import Tasks

FIRST_DELAY, LONGEST_DELAY = 1.0, 30.0
_LOCKOUT_DELAY = 60.0  # ten bad tokens in a minute lock a remote address out
_CONNECT_SECONDS = 5
_BROKEN = (OSError, WebSocketException, ValueError, KeyError, TypeError)


class ClientState(NamedTuple):
    """How a connection stands, worded for the user."""

    summary: str
    next_step: str = ""


CONNECTED = ClientState("connected")


class Client(ABC):
    """A connection that is made again whenever it ends. A subclass handles its events."""

    role: Role

    def __init__(self, identity: Identity, locate: Callable[[], Gateway]) -> None:
        """`locate` is asked before each attempt, since the token may have changed."""
        self.device = identity.devices[self.role.name]
        self.title = f"neovain {identity.number} on {platform.node()}"
        self.state = ClientState("connecting")
        self.url = ""
        self._identity, self._locate = identity, locate
        self._connection: GatewayConnection | None = None
        self._admitted: tuple[Gateway, dict[str, str]] | None = None
        """Where and with what, if it was by a shared token."""
        self._is_wanted, self._has_tried = asyncio.Event(), asyncio.Event()
        self.spawn = Tasks(self.on_problem).spawn

    @abstractmethod
    async def on_connect(self, hello: Json) -> None: ...

    @abstractmethod
    def on_event(self, name: str, payload: Json) -> None: ...

    @abstractmethod
    def on_problem(self, message: str) -> None:
        """Some work that was spawned has failed."""

    @abstractmethod
    def on_disconnect(self) -> None: ...

    async def request(self, method: str, **params: object) -> Json:
        if not self._connection:
            raise NeovainError("offline", *filter(None, self.state))
        return await self._connection.request(method, **params)

    async def connect_now(self) -> None:
        """The user is waiting: cut the back-off short, and see how the attempt ends."""
        if not self._connection:
            self._has_tried.clear()
            self._is_wanted.set()
            await wait_for(self._has_tried, _CONNECT_SECONDS)

    async def request_as(self, role: Role, method: str) -> Json:
        """Ask on a socket of its own; empty if refused. With no device, `role` is not kept."""
        with suppress(NeovainError, *_BROKEN):
            if self._admitted:
                gateway, auth = self._admitted
                async with asyncio.timeout(_CONNECT_SECONDS), opened(gateway) as connection:
                    await connection.greet(role, None, self.title, auth)
                    return await connection.ask_once(method, {})
        return {}

    async def run(self) -> None:
        """Until it is cancelled."""
        delays = back_off()
        while True:
            least = 0.0
            try:
                await self._attempt(gateway := self._locate())
                self.state, delays = ClientState("reconnecting"), back_off()
            except GatewayRefusal as refusal:
                self.state = _explained(refusal)
                if _is_about_token(refusal) and not gateway.is_loopback:
                    least = _LOCKOUT_DELAY
            except NeovainError as error:
                self.state = ClientState(error.message, "; ".join(error.hints))
            except ssl.SSLCertVerificationError as error:
                why = getattr(error, "verify_message", error.args[0])
                step = "set gateway.remote.tlsFingerprint in OpenClaw's config, or SSL_CERT_FILE"
                summary = f"the certificate of {self.url} is not trusted: {why}"
                self.state = ClientState(summary, step)
            except _BROKEN as error:
                summary = f"no gateway answers at {self.url} ({type(error).__name__})"
                self.state = ClientState(summary, "start it: openclaw gateway run")
            self._has_tried.set()
            self._is_wanted.clear()
            await asyncio.sleep(least)
            await wait_for(self._is_wanted, next(delays) - least)

    async def _attempt(self, gateway: Gateway) -> None:
        """Returns when a connection that was made has ended."""
        self.url = gateway.url
        offers = [{"token": token} for token in gateway.tokens]
        if kept := self.device.tokens.get(self.url):
            offers.append({"deviceToken": kept})
        for auth in offers or [{}]:
            async with opened(gateway) as connection:
                try:
                    await connection.greet(self.role, self.device, self.title, auth)
                except GatewayRefusal as refusal:
                    if refusal.kind == "AUTH_DEVICE_TOKEN_MISMATCH" and "deviceToken" in auth:
                        self._identity.keep_token(self.role.name, self.url, None)
                    if auth in offers[:-1] and _is_about_token(refusal):
                        continue
                    raise
                self._admitted = (gateway, auth) if "token" in auth else None
                await self._serve(connection)
                return

    async def _serve(self, connection: GatewayConnection) -> None:
        if token := connection.hello.get("auth", {}).get("deviceToken"):
            self._identity.keep_token(self.role.name, self.url, token)
        self._connection, self.state = connection, CONNECTED
        self._has_tried.set()
        try:
            self.spawn(self.on_connect(connection.hello))
            await connection.listen(self.on_event)
        finally:
            self._connection, self.state = None, ClientState("reconnecting")
            self.on_disconnect()


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


def back_off() -> Iterator[float]:
    delay = FIRST_DELAY
    while True:
        yield delay
        delay = min(2 * delay, LONGEST_DELAY)


def _is_about_token(refusal: GatewayRefusal) -> bool:
    return refusal.kind.startswith("AUTH_")


def _explained(refusal: GatewayRefusal) -> ClientState:
    if refusal.kind == "PAIRING_REQUIRED":
        step = f"openclaw devices approve {refusal.details.get('requestId', '')}"
        return ClientState("waiting for the device to be approved", step)
    if _is_about_token(refusal):
        step = "give the gateway's token in OPENCLAW_GATEWAY_TOKEN or setup()"
        return ClientState(f"refused: {refusal.kind}", step)
    return ClientState(f"refused: {refusal.message}")

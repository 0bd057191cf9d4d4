"""Act on one Neovim, and look at its screen once that has settled."""

import re
import threading
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from importlib.resources import files
from time import monotonic
from typing import Literal

from neovain.messages.errors import UsageError
from neovain.messages.wording import quote
from neovain.request import Cancellation
from neovain.screen.connection import ScreenError, UiConnection
from neovain.screen.grid import Frame
from neovain.screen.keys import pieces
from neovain.screen.snapshot import Diff, Snapshot

Condition = Literal["contains", "not-contains", "screen-change", "redraw", "idle"]

TIMEOUT = 5.0
_LOOK_SECONDS = 1.0
"""How long a look waits for a busy Neovim, before it makes do with the last frame."""
_POLL = 0.02
_MOST_ROUNDS = 10
"""An animation never settles."""

_FACTS = files("neovain.screen").joinpath("facts.lua").read_text("utf-8")
# The one request that is answered both when all typed keys are used up, and at a prompt.
_MODE = "nvim_get_mode"
_ERROR_SOURCE = re.compile(r"\A.*?nvim_exec2\(\)(?:, line \d+)?: (?:Vim(?:\(\w+\))?:)?")


class Session(AbstractContextManager["Session"]):
    """One Neovim to drive, from `launch` or `attach`. Threads may share it. Times are seconds."""

    def __init__(self, connection: UiConnection, pid: int | None) -> None:
        self.address = connection.address
        self.pid = pid
        """None if it was attached to."""
        self.resources = ExitStack()
        self._nvim, self._grid = connection, connection.grid
        self._acting = threading.Lock()
        self._observed = Snapshot(self._grid.frame, "busy")
        self._mark = self._grid.frame
        """What a wait for a change compares with, so that it cannot start too late."""

    def observe(self) -> Snapshot:
        """Give the screen once it has settled."""
        self._observed = self._settle(monotonic() + _LOOK_SECONDS)
        self._mark = self._observed.frame
        return self._observed

    def diff(self) -> Diff:
        """What has changed since the last `observe` or `diff`, or else since the start."""
        return Diff(self._observed, self.observe())

    def input(self, keys: str, *, literal: bool = False, timeout: float = TIMEOUT) -> Snapshot:
        """Type keys in Vim's notation, or with `literal`, just as they are."""
        with self._acting:
            deadline = monotonic() + timeout
            self._mark = self._grid.frame
            for piece in pieces(keys, literal=literal):
                while piece:
                    piece = piece[self._nvim.call(deadline, "nvim_input", piece) :]
                    self._nvim.call(deadline, _MODE)
            return self._settle_after_acting(deadline)

    def command(self, command: str, *, timeout: float = TIMEOUT) -> Snapshot:
        """Run ex commands. If one asks a question, return with that on the screen."""
        with self._acting:
            deadline = monotonic() + timeout
            before = self._nvim.call(deadline, _MODE)
            if before["blocking"]:  # it would run later, unseen
                hint = "send <CR> or <Esc> as input first"
                raise self._nvim.error("blocked", "not run: Neovim is waiting for a key", hint)
            self._mark = self._grid.frame
            response = self._nvim.send("nvim_exec2", command, {"output": True})
            while not self._nvim.wait(lambda: response.has_come, monotonic() + _POLL):
                now = self._nvim.call(deadline, _MODE)
                if now["blocking"] or (now != before and now["mode"][0] in "cr"):
                    break
            snapshot = self._settle_after_acting(deadline)
        if response.error:
            raise ScreenError("command", _ERROR_SOURCE.sub("", response.error))
        return replace(snapshot, output=response.result["output"] if response.result else "")

    def wait(
        self,
        condition: Condition,
        text: str | None = None,
        *,
        idle: float = 0.1,
        timeout: float = TIMEOUT,
        cancellation: Cancellation | None = None,
    ) -> Snapshot:
        """Wait for what timers, jobs or language servers draw, and give the screen."""
        deadline, mark = monotonic() + timeout, self._mark
        last_frame, still_since = None, monotonic()
        while True:
            seen = self._settle(monotonic() + min(timeout, _LOOK_SECONDS))
            is_still = seen.frame == last_frame and seen.state != "busy"
            if not is_still:
                last_frame, still_since = seen.frame, monotonic()
            if condition == "idle":
                holds = is_still and monotonic() - still_since >= idle
            else:
                holds = _shows(seen, condition, text, mark)
            if holds:
                self._mark = seen.frame
                return seen
            if cancellation:
                cancellation.check()
            if monotonic() >= deadline:
                wanted = f"{condition} {quote(text)}" if text else condition
                message = f"timed out after {timeout:g} s waiting for {wanted}"
                raise self._nvim.error("timeout", message)
            self._nvim.wait(lambda: self._grid.frame != seen.frame, monotonic() + _POLL)  # noqa: B023

    def close(self) -> None:
        """End a Neovim that was launched, dropping unsaved changes."""
        if self.pid is None:
            raise ScreenError("attached", "this Neovim is not ours to close", "release it instead")
        self.release()

    def release(self) -> None:
        """Leave. A Neovim that was attached to runs on; one that was launched ends."""
        self.resources.close()

    def __exit__(self, *_: object) -> None:
        self.release()

    def _settle(self, deadline: float) -> Snapshot:
        """Ask until a whole round trip brings no change. Nothing here is a guess at a delay."""
        for _ in range(_MOST_ROUNDS):
            frame = self._grid.frame
            snapshot = self._look(deadline)
            if snapshot.frame == frame or snapshot.state == "busy":
                break
        return snapshot

    def _look(self, deadline: float) -> Snapshot:
        facts = self._nvim.send("nvim_exec_lua", _FACTS, [])
        mode = self._nvim.send(_MODE)
        if not self._nvim.wait(lambda: mode.has_come, deadline):
            return Snapshot(self._grid.frame, "busy")
        if mode.result["blocking"]:
            return Snapshot(self._grid.frame, "blocked")
        return Snapshot(self._grid.frame, "ready", facts.result or {})

    def _settle_after_acting(self, deadline: float) -> Snapshot:
        # Neovim redraws when its queue runs empty. This joins it behind what the action scheduled.
        self._nvim.call(deadline, _MODE)
        return self._settle(monotonic() + _LOOK_SECONDS)


def _shows(seen: Snapshot, condition: Condition, text: str | None, mark: Frame) -> bool:
    match condition:
        case "contains" | "not-contains" if text:
            return (text in seen) == (condition == "contains")
        case "screen-change":
            return seen.frame != mark
        case "redraw":
            return seen.frame.paints > mark.paints or seen.frame != mark
    raise UsageError("usage", "wait for screen-change, redraw, idle, or [not-]contains and a text")

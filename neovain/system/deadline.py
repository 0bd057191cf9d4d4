"""Stop a call that has run out of time, or that its caller has cancelled.

Long loops call `checkpoint`. The deadline is a context variable because those loops lie deep in
pure code, which would otherwise have to pass it through every function.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from neovain.messages.errors import EditFailed


class Cancellation:
    """Lets another thread call off a transaction that has not yet put a file in place."""

    def __init__(self) -> None:
        self._is_cancelled = False
        self._stops: list[Callable[[], object]] = []

    def cancel(self) -> None:
        self._is_cancelled = True
        for stop in self._stops.copy():
            stop()

    def check(self) -> None:
        if self._is_cancelled:
            raise EditFailed("cancelled", "the call was cancelled")

    @contextmanager
    def stopping(self, stop: Callable[[], object]) -> Iterator[None]:
        """For work that blocks, and so cannot check: `stop` ends it."""
        self._stops.append(stop)
        try:
            self.check()
            yield
        finally:
            self._stops.remove(stop)
            self.check()  # in place of whatever error the stop caused


class Deadline:
    """The time that one call has. Without `seconds`, only a cancellation ends it."""

    def __init__(self, seconds: float | None, cancellation: Cancellation) -> None:
        self.cancellation = cancellation
        self.restart(seconds)

    def restart(self, seconds: float | None) -> None:
        self.seconds = seconds or inf
        self._end = monotonic() + self.seconds

    @property
    def remaining(self) -> float:
        return max(self._end - monotonic(), 0)

    def check(self) -> None:
        self.cancellation.check()
        if monotonic() > self._end:
            raise EditFailed("timeout", timed_out(self.seconds), "raise --timeout")

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Make this the deadline that `checkpoint` checks in this thread."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def checkpoint() -> None:
    """Raise EditFailed if the running call has to stop."""
    if deadline := _current.get():
        deadline.check()


def time_left() -> float:
    """The seconds until the running call has to stop."""
    deadline = _current.get()
    return deadline.remaining if deadline else inf


def timed_out(seconds: float) -> str:
    duration = f"{seconds:g}s" if seconds >= 1 else f"{seconds * 1000:g}ms"
    return f"timed out after {duration}"

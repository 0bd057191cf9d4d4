"""A request to stop the command counts only until its first file is put in place.

After that, the caller is better served by the finished edit and its report.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from neovain.system import STOP_SIGNALS


def stop_on_signals() -> None:
    """Make the first such signal raise KeyboardInterrupt, so that nothing is left behind."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _stop)
    sys.unraisablehook = _unraisable


def finish_despite_signals() -> None:
    """Does nothing in a program that only uses our API, nor for a server's own threads."""
    _replace(_stop, _carry_on)


@contextmanager
def deferring_signals() -> Iterator[None]:
    """For work that must not stop half way. A signal that came meanwhile counts at its end."""
    came: list[object] = []

    def defer(number: object, _: object) -> None:
        came.append(number)

    _replace(_stop, defer)
    try:
        yield
    finally:
        _replace(defer, _stop)
    if came:
        _stop()


def is_stopping() -> bool:
    """Whether a signal has already interrupted the command."""
    return _clear_up in map(signal.getsignal, STOP_SIGNALS)


def _stop(*_: object) -> None:
    _replace(_stop, _clear_up)
    raise KeyboardInterrupt


def _clear_up(*_: object) -> None:
    """A second signal must not cut short what the first has set off."""


def _carry_on(*_: object) -> None:
    """Not SIG_IGN, which child processes would inherit."""


def _replace(old: "signal._HANDLER", new: "signal._HANDLER") -> None:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is old:
            with suppress(ValueError):  # only the main thread has signals
                signal.signal(number, new)


def _unraisable(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that is raised inside a finalizer, so wait for the next signal."""
    if lost.exc_type is KeyboardInterrupt:
        _replace(_clear_up, _stop)
    else:
        sys.__unraisablehook__(lost)

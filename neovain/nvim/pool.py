"""A fresh Neovim for each transaction: state leaks through every reset."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from neovain.messages.errors import UsageError
from neovain.nvim.channel import Channel
from neovain.nvim.find import MINIMUM, candidates
from neovain.nvim.process import SET_BY_NVIM, Process
from neovain.nvim.rpc import NvimError, NvimExited
from neovain.nvim.seccomp import seccomp_filter

_START_SECONDS = 10
_HINT = "run `neovain setup` to fetch one, or set NEOVAIN_NVIM"


class Confinement(NamedTuple):
    """What steps may do. It cannot be lifted, so a spare serves only the same again."""

    shell: bool = False
    reading: bool = True


class NvimPool:
    """Lends each Neovim once, confined. Threads may share it."""

    def __init__(self, *, keep_spare: bool = False, started: Process | None = None) -> None:
        self._started = [started] if started else []
        self._spares = _SpareThread() if keep_spare else None
        if self._spares:
            from weakref import finalize

            self._stop_spares = finalize(self, self._spares.stop)  # also if nobody closes us

    @contextmanager
    def neovim(self, confinement: Confinement) -> Iterator[Channel]:
        with ExitStack() as stack:
            channel = stack.enter_context(self._spares.spare(confinement)) if self._spares else None
            if not channel:
                channel = _connect(self._started.pop() if self._started else None, confinement)
                stack.callback(channel.process.close)
            yield channel

    def close(self) -> None:
        if self._spares:
            self._spares = None
            self._stop_spares()
        while self._started:
            self._started.pop().close()


class _SpareThread:
    """A thread that clears away each used Neovim and starts the next."""

    def __init__(self) -> None:
        from queue import SimpleQueue

        self._turn, self._is_wanted = threading.Lock(), threading.Event()
        self._requests: SimpleQueue[tuple[Channel | None, Confinement | None]] = SimpleQueue()
        self._ready: SimpleQueue[tuple[Channel | None, Confinement]] = SimpleQueue()
        self._requests.put((None, Confinement()))
        self._thread = threading.Thread(target=self._run, name="neovain spare", daemon=True)
        self._thread.start()

    @contextmanager
    def spare(self, confinement: Confinement) -> Iterator[Channel | None]:
        """None if another thread has it, or it is dead or confined otherwise."""
        if not self._turn.acquire(blocking=False):
            yield None
            return
        self._is_wanted.set()
        spare, confined_as = self._ready.get()
        try:
            fits = spare and confined_as == confinement and spare.process.is_running()
            yield spare if fits else None
        finally:
            self._is_wanted.clear()
            self._requests.put((spare, confinement))
            self._turn.release()

    def stop(self) -> None:
        if threading.current_thread() is self._thread or not self._turn.acquire(timeout=1):
            return  # our exit will end it: waiting could be for ever
        self._is_wanted.set()
        self._requests.put((self._ready.get()[0], None))
        self._thread.join()

    def _run(self) -> None:
        while True:
            used, confinement = self._requests.get()
            if used:
                self._is_wanted.wait(0.005)  # let the caller deliver its result first
                used.process.close()
            if not confinement:
                return
            spare = None
            try:
                with suppress(UsageError):  # the next edit meets it again, and reports it
                    spare = _connect(None, confinement)
            finally:
                self._ready.put((spare, confinement))


def _connect(started: Process | None, confinement: Confinement) -> Channel:
    """Take the first candidate that works. `started`, if given, is the first candidate."""
    problem = _cannot_run("nvim", "not found on PATH")
    for program in candidates():
        try:
            return _handshake(started or Process(program), confinement)
        except OSError as error:
            problem = _cannot_run(program, error.strerror)
        except UsageError as error:
            problem = error
        started = None
    raise problem


def _handshake(process: Process, confinement: Confinement) -> Channel:
    channel = Channel(process)
    minimum = ".".join(map(str, MINIMUM))
    try:
        with channel.deadline(_START_SECONDS):
            if channel.call("nvim_call_function", "has", [f"nvim-{minimum}"]):
                channel.confined_by_kernel = _confine(channel, confinement)
                return channel
        problem = f"{process.program} is older than Neovim {minimum}"
    except (NvimExited, NvimError):
        status, stderr = process.exit_details()
        problem = f"nvim produced no report (exit {status}):\n{stderr}".rstrip()
    process.close()
    raise UsageError("no_nvim", problem, _hint())


def _confine(channel: Channel, confinement: Confinement) -> bool:
    settings: dict[str, object] = {
        "shell": confinement.shell,
        "watchdog": not channel.process.ends_if_we_are_killed,
    }
    if confinement.shell:  # a filter is the user's own program, and may need their variables
        settings["environment"] = {k: v for k, v in os.environ.items() if k not in SET_BY_NVIM}
    elif program := seccomp_filter(allow_reading=confinement.reading):
        settings["filter"] = program
    return bool(channel.driver("confine", settings))


def _cannot_run(program: str, cause: str | None) -> UsageError:
    return UsageError("no_nvim", f"cannot run {program}: {cause} (is Neovim installed?)", _hint())


def _hint() -> str:
    return "correct or unset NEOVAIN_NVIM" if os.environ.get("NEOVAIN_NVIM") else _HINT

"""Lend servers to calls, and keep a few warm between them.

There is one pool in a process, so that its bounds hold however many engines there are.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from neovain import system

if TYPE_CHECKING:
    from neovain.references.project import Project
    from neovain.references.servers.folders import Stamps
    from neovain.references.servers.server import Server
    from neovain.references.servers.spec import ServerSpec

MOST_IDLE = 4
MOST_IDLE_BYTES = 2 * 2**30


class _Idle(NamedTuple):
    server: "Server"
    program: str
    stamps: "Stamps"
    """Of the files on disk, as it last heard of them."""


class _Pool:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Idle] = []
        """The one that was used last comes last."""
        self._keepers = 0

    @contextmanager
    def keeping_warm(self) -> Iterator[None]:
        """Outside of this, a server ends with the call that started it."""
        with self._lock:
            self._keepers += 1
        try:
            yield
        finally:
            with self._lock:
                self._keepers -= 1
            self._trim()

    @contextmanager
    def lent(
        self, spec: "ServerSpec", program: str, project: "Project", mirrored: bool
    ) -> "Iterator[Server]":
        from neovain.references.servers.folders import stamps_of

        is_kept = bool(self._keepers) and spec.stays_warm and not mirrored
        stamps = stamps_of(spec, project.root) if is_kept else {}
        idle = self._take(spec, program, project.root, stamps) if is_kept else None
        server = idle.server if idle else spec.start(program, project, mirrored=mirrored)
        with ExitStack() as ending:
            ending.callback(server.close)
            if idle:
                server.tell_of(idle.stamps, stamps)
            try:
                yield server
            finally:
                if is_kept and server.connection.is_open:
                    server.close_files()
                    del server.project  # and with it the call's drafts
                    ending.pop_all()
                    with self._lock:
                        self._idle.append(_Idle(server, program, stamps))
                    self._trim()

    def _take(self, spec: "ServerSpec", program: str, root: str, stamps: "Stamps") -> _Idle | None:
        with self._lock:
            fitting = [e for e in self._idle if (e.program, e.server.root) == (program, root)]
            if not fitting:
                return None
            self._idle.remove(idle := fitting[-1])
        changed = {path for path, _ in idle.stamps.items() ^ stamps.items()}
        are_sources = all(os.path.splitext(path)[1][1:] in spec.language_ids for path in changed)
        if are_sources and idle.server.connection.is_open:
            return idle
        idle.server.close()
        return None

    def _trim(self) -> None:
        with self._lock:
            while self._idle and not (self._keepers and self._is_within_bounds()):
                self._idle.pop(0).server.close()

    def _is_within_bounds(self) -> bool:
        size = sum(system.memory_of(each.server.connection.pid) for each in self._idle)
        return len(self._idle) <= MOST_IDLE and size <= MOST_IDLE_BYTES


POOL = _Pool()


class _Lease(NamedTuple):
    server: "Server"
    made_or_removed: frozenset[str]
    ending: ExitStack


class CallServers:
    """The servers that one call has borrowed. They go back when `cleanup` ends."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._leases: dict[tuple[ServerSpec, str, str, bool], _Lease] = {}

    def server(self, spec: "ServerSpec", program: str, project: "Project") -> "Server":
        differing = project.differing() if spec.needs_mirror else {}
        endings = tuple(f".{suffix}" for suffix in spec.language_ids)
        made_or_removed = frozenset(
            path
            for path, document in differing.items()
            if path.endswith(endings) and bool(document) != os.path.exists(path)
        )
        key = spec, program, project.root, bool(made_or_removed)
        lease = self._leases.get(key)
        if not lease or lease.made_or_removed != made_or_removed:
            if lease:  # its mirror is out of date
                lease.ending.close()
            ending = self._cleanup.enter_context(ExitStack())
            server = ending.enter_context(POOL.lent(spec, program, project, bool(made_or_removed)))
            lease = self._leases[key] = _Lease(server, made_or_removed, ending)
        lease.server.project = project
        return lease.server

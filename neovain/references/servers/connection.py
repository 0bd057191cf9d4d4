"""JSON-RPC with one server process.

The libraries for this take from 20 to 360 ms to import, and a whole rename has about 250.
"""

import json
import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from subprocess import PIPE, Popen
from time import monotonic
from typing import IO, Any

from neovain.messages.errors import EditFailed
from neovain.messages.wording import clip
from neovain.system import ProcessGroup
from neovain.system.deadline import checkpoint, time_left

SILENT_SECONDS = 60

_POLL_SECONDS = 0.05
_STDERR_LINES = 3

Message = dict[str, Any]


class ServerFailed(EditFailed):
    """A server is too old, cannot start or has crashed."""

    def __init__(self, message: str, *hints: str) -> None:
        super().__init__("server", message, *hints)


class Connection:
    """Threads move the bytes, so that a server that hangs cannot block its caller."""

    def __init__(self, name: str, command: list[str], folder: str, env: Mapping[str, str]) -> None:
        self.name = name
        self.listeners: dict[str, Callable[[Any], None]] = {}
        """By method. The reading thread calls them with each notification's parameters."""
        self._ids, self._pending = count(1), set[int]()
        self._answers: dict[int, Message] = {}
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self._stderr: deque[bytes] = deque(maxlen=_STDERR_LINES)
        self._news = threading.Condition()
        self._is_open, self._last_heard = True, monotonic()
        self._group = ProcessGroup()
        options: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), PIPE)
        options |= self._group.popen_options
        try:
            self._child = Popen(command, cwd=folder, env=env, **options)
        except OSError as error:
            self._group.close()
            raise ServerFailed(f"cannot start {command[0]}: {error.strerror}") from None
        self.pid = self._child.pid
        self._group.attach(self.pid)
        self._threads = [
            threading.Thread(target=work, args=[pipe], daemon=True)
            for work, pipe in (
                (self._write, self._child.stdin),
                (self._read, self._child.stdout),
                (self._stderr.extend, self._child.stderr),
            )
        ]
        for thread in self._threads:
            thread.start()

    @property
    def is_open(self) -> bool:
        return self._is_open

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: object) -> int:
        """Send it without waiting. `answer` takes the result."""
        id = next(self._ids)
        with self._news:
            if not self._pending:
                self._last_heard = monotonic()
            self._pending.add(id)
        self._send({"id": id, "method": method, "params": params})
        return id

    def answer(self, id: int) -> Message:
        """It holds a `result` or an `error`."""
        self.wait(lambda: id in self._answers)
        return self._answers.pop(id)

    def wait(self, is_done: Callable[[], bool]) -> None:
        """Until a message from the server has made something true."""
        started = monotonic()
        with self._news:
            while not is_done():
                if not self._is_open:
                    raise self._crash()
                since = self._last_heard if self._pending else max(self._last_heard, started)
                if monotonic() - since > SILENT_SECONDS:
                    self._is_open = False
                if not self._is_open or time_left() < _POLL_SECONDS:
                    hint = "if it is only slow, raise --timeout"
                    raise EditFailed("slow_server", f"{self.name} did not answer in time", hint)
                checkpoint()
                self._news.wait(_POLL_SECONDS)

    def close(self) -> None:
        """It holds nothing of value, so it need not be asked to stop."""
        self._is_open = False
        self._group.kill()
        self._outbox.put(b"")
        for thread in self._threads:
            thread.join()
        with suppress(OSError), self._child:  # this closes the pipes, and waits
            pass
        self._group.close()

    def _send(self, message: Message) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._outbox.put(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError):  # it has ended, as the reading thread will tell
            while data := self._outbox.get():
                pipe.write(data)
                if self._outbox.empty():
                    pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        try:
            with suppress(ValueError, TypeError, KeyError):  # it speaks some other protocol
                while message := read_message(pipe):
                    with self._news:
                        self._take(message)
                        self._news.notify_all()
        finally:
            with self._news:
                self._is_open = False
                self._news.notify_all()

    def _take(self, message: Message) -> None:
        self._last_heard = monotonic()
        if "method" not in message:
            self._pending.discard(message["id"])
            self._answers[message["id"]] = message
        elif "id" in message:  # nothing that we offer needs more than to be acknowledged
            self._send({"id": message["id"], "result": None})
        elif listener := self.listeners.get(message["method"]):
            listener(message.get("params"))

    def _crash(self) -> ServerFailed:
        self._threads[-1].join(_POLL_SECONDS)
        said = [clip(line.decode(errors="replace").strip(), 200) for line in self._stderr.copy()]
        hint = "`neovain doctor` checks it; a step with ! after its verb needs no server"
        return ServerFailed(f"{self.name} stopped before it answered", *filter(None, said), hint)


def read_message(pipe: IO[bytes]) -> Message | None:
    """None at the end of the stream. Raises ValueError."""
    length = None
    while line := pipe.readline().strip():
        name, _, value = line.partition(b":")
        if name.lower() == b"content-length":
            length = int(value)
    return None if length is None else dict(json.loads(pipe.read(length)))

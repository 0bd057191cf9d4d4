"""The `screen` group: drive an unconfined Neovim, and read what it draws."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from time import monotonic

from neovain.messages.errors import UsageError
from neovain.messages.wording import quote
from neovain.screen import ScreenError, Session, Snapshot, attach, launch
from neovain.tools.screen import arguments, replies
from neovain.tools.tool import Call, Group, Reply, Tool

_LAUNCH = "Start a Neovim to drive. It ends with nvim_close or this server."
_ATTACH = (
    "Join a running Neovim at an address that the user gave. rows, cols: only if it has no UI."
)
_OBSERVE = (
    "The screen, then its cursor, floats and menu in cells from 0."
    " state blocked: at a prompt or a half-typed key."
)
_DIFF = "What changed since the last observe or diff. restyled: rows with only new highlights."
_INPUT = "Type keys, as in ihi<Esc>. Returns the settled screen: no wait or observe is needed."
_COMMAND = "Run an ex command. Returns its output and the settled screen."
_WAIT = "Wait for a timer, job or LSP to draw. Returns the screen. contains conditions need text."
_CLOSE = "End a launched Neovim, unsaved changes and all. release leaves an attached one running."


@contextmanager
def group() -> Iterator[Group]:
    """Give the tools, and at the end release the sessions that are still open."""
    acting = partial(Tool, open_world=True)
    looking = partial(Tool, read_only=True, destructive=False)
    with closing(_ScreenTools()) as run:
        yield Group(
            [
                acting("nvim_launch", _LAUNCH, arguments.Launch, run.launch),
                acting("nvim_attach", _ATTACH, arguments.Attach, run.attach, destructive=False),
                looking("nvim_observe", _OBSERVE, arguments.Observe, run.observe),
                looking("nvim_observe_diff", _DIFF, arguments.InSession, run.diff),
                acting("nvim_input", _INPUT, arguments.Input, run.input),
                acting("nvim_command", _COMMAND, arguments.Command, run.command),
                looking("nvim_wait", _WAIT, arguments.Wait, run.wait),
                Tool("nvim_close", _CLOSE, arguments.Close, run.end),
            ]
        )


class _ScreenTools:
    """A method for each tool, and the sessions that this server has open, by id."""

    def __init__(self) -> None:
        self._sessions: dict[str, Session] = {}
        self._numbers = count(1)

    def launch(self, given: arguments.Launch, call: Call) -> Reply:
        _refuse_if_read_only(call)
        options = given.model_dump(exclude={"nvim_path", "cwd"})
        cwd = call.workspace.absolute(given.cwd or ".")
        session = launch(program=given.nvim_path, cwd=cwd, **options)
        return self._add(session, mode="test", pid=session.pid)

    def attach(self, given: arguments.Attach, call: Call) -> Reply:
        path = call.workspace.absolute(given.address)
        address = path if os.path.exists(path) else given.address
        session = attach(address, rows=given.rows, cols=given.cols)
        return self._add(session, mode="attach", address=session.address)

    def observe(self, given: arguments.Observe, call: Call) -> Reply:
        with self._using(given.session_id) as session:
            seen = session.observe()
        more = {"highlights": replies.highlights(seen)} if given.highlights else {}
        reply = replies.screen(seen, {"sessionId": given.session_id, **more})
        return reply._replace(images=[seen.png()] if given.screenshot else [])

    def diff(self, given: arguments.InSession, call: Call) -> Reply:
        with self._using(given.session_id) as session:
            return replies.changes(session.diff(), {"sessionId": given.session_id})

    def input(self, given: arguments.Input, call: Call) -> Reply:
        _refuse_if_read_only(call)
        with self._using(given.session_id) as session:
            seen = session.input(given.keys, literal=given.literal, timeout=given.timeout_ms / 1000)
            return _outcome(given, session, seen, bytesWritten=len(given.keys.encode()))

    def command(self, given: arguments.Command, call: Call) -> Reply:
        _refuse_if_read_only(call)
        with self._using(given.session_id) as session:
            seen = session.command(given.command, timeout=given.timeout_ms / 1000)
            output = {"output": replies.clipped(seen.output)} if seen.output else {}
            return _outcome(given, session, seen, ok=True, **output)

    def wait(self, given: arguments.Wait, call: Call) -> Reply:
        began = monotonic()
        with self._using(given.session_id) as session:
            seen = session.wait(
                given.condition,
                given.text,
                idle=given.idle_ms / 1000,
                timeout=given.timeout_ms / 1000,
                cancellation=call.cancellation,
            )
            waited = round((monotonic() - began) * 1000)
            return _outcome(given, session, seen, condition=given.condition, waitedMs=waited)

    def end(self, given: arguments.Close, call: Call) -> Reply:
        with self._using(given.session_id) as session:
            if not given.release:
                session.close()
        self._release(given.session_id)
        return Reply(data={"sessionId": given.session_id, "closed": True})

    def close(self) -> None:
        for name in [*self._sessions]:
            self._release(name)

    def _add(self, session: Session, **fields: object) -> Reply:
        name = f"nvim-{next(self._numbers)}"
        self._sessions[name] = session
        with self._using(name):
            return replies.opened(session.observe(), {"sessionId": name, **fields})

    @contextmanager
    def _using(self, name: str) -> Iterator[Session]:
        """Give a session, and forget it if its Neovim turns out to have exited."""
        if not (session := self._sessions.get(name)):
            hint = f"open: {' '.join(self._sessions) or 'none'}"
            raise UsageError("usage", f"no such session: {quote(name)}", hint)
        try:
            yield session
        except ScreenError as error:
            if error.kind == "exited":
                self._release(name)
            raise

    def _release(self, name: str) -> None:
        if session := self._sessions.pop(name, None):
            session.release()


def _outcome(given: arguments.Action, session: Session, seen: Snapshot, **fields: object) -> Reply:
    fields = {"sessionId": given.session_id, **fields}
    return replies.changes(session.diff(), fields) if given.diff else replies.screen(seen, fields)


def _refuse_if_read_only(call: Call) -> None:
    if call.workspace.read_only:
        raise UsageError("read_only", "Neovim cannot be driven while the host is in read-only mode")

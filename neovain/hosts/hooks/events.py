"""What each hook has to say, in words that suit any host."""

import os
from contextlib import suppress

from neovain.hosts import host_named
from neovain.hosts.hooks.notes import MESSAGES, PAUSES
from neovain.messages.errors import NeovainError
from neovain.store.paths import is_under
from neovain.store.projects import project_of

BRIEF = (
    "Edit files with neovain: its MCP tools (edit, outline, apply, undo) or the `neovain` command. "
    "Put a whole change in one call; if a step fails, nothing is written. "
    "`neovain guide` prints the steps."
)
_MOST_FILES = 10


class HookCall:
    """What a host sent with a hook."""

    def __init__(self, host: str, payload: dict[str, object]) -> None:
        self.host, self.payload = host, payload
        workspaces = payload.get("workspacePaths")
        named = [*(workspaces if isinstance(workspaces, list) else ()), payload.get("cwd")]
        if host == "claude":  # its cwd follows a cd, which must not escape a pause
            named.append(os.environ.get("CLAUDE_PROJECT_DIR"))
        self.folders = [each for each in named if each and isinstance(each, str)] or [os.getcwd()]
        id = payload.get("session_id") or payload.get("conversationId") or self.folders[0]
        self.session = f"{host} {id}"

    def projects(self) -> list[str]:
        """None of them inside another."""
        every = {*map(project_of, self.folders)}
        return sorted(one for one in every if not any(is_under(one, p) for p in every - {one}))


def brief(call: HookCall) -> str:
    """At a session's start: how to edit."""
    from neovain.hosts.hooks import sessions

    with suppress(OSError, NeovainError):
        sessions.begin(call.session)
    return BRIEF


def gate(call: HookCall) -> str:
    """Before a tool: why it is denied, or nothing."""
    if not (pauses := PAUSES.over(*call.folders)):
        return ""
    reason = f"\nTheir reason: {pauses[-1].text}" if pauses[-1].text else ""
    return f"The user has paused work in this project. Call no more tools; end your turn.{reason}"


def nudge(call: HookCall) -> str:
    """At a turn's end: messages and broken files. Each is told once, so it cannot loop."""
    from neovain.hosts.hooks import broken_files, sessions

    if gate(call) or not host_named(call.host).hooks["nudge"].applies(call.payload):
        return ""
    stretch = sessions.advance(call.session)
    rows = [row for project in call.projects() for row in broken_files.listed(project, *stretch)]
    if len(rows) > _MOST_FILES:
        rows[_MOST_FILES:] = [f"and {len(rows) - _MOST_FILES} more"]
    said = [note.text for note in MESSAGES.over(*call.folders) if note.take()]
    paragraphs = [f"A message from the user, sent with `neovain tell`:\n{text}" for text in said]
    if rows:
        heading = "These files no longer parse after neovain edits. Fix them, or say why not:"
        paragraphs.append("\n".join([heading, *rows]))
    return "\n\n".join(paragraphs)


EVENTS = {"brief": brief, "gate": gate, "nudge": nudge}

"""What a module in agents/ says about its host, and the pieces that hosts have in common."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from neovain.hosts.formats import Setting, UnusableSettings
from neovain.hosts.formats.sections import Section, without
from neovain.hosts.program import shell_word

Json = dict[str, Any]

HOOK_SECONDS = 30


Part = Section | Setting
"""What an install puts into a file."""


class InstallPlace(NamedTuple):
    """Where one install goes."""

    folder: Path
    """The host's own folder, or the project."""
    is_project: bool
    is_moved: bool
    """Whether the host's variable chose the folder."""
    program: str
    """The `neovain` that the host is to run."""

    def config(self, in_project: str) -> Path:
        """The folder of the host's settings, given its name in a project."""
        return self.folder / in_project if self.is_project else self.folder

    @property
    def server(self) -> Json:
        return {"command": self.program, "args": ["mcp"]}

    def restart_advice(self, title: str, in_project: str = "trust the project") -> str:
        return f"restart {title}, and {in_project}" if self.is_project else f"restart {title}"

    def hook_command(self, event: str, host: str) -> str:
        return f"{shell_word(self.program)} hook {event} --host {host}"


class Hook(NamedTuple):
    """How a host calls one of our hooks, and wants its answer."""

    event: str
    """The host's name for it."""
    reply: Callable[[str], Json]
    """Wraps our text as the host wants it."""
    applies: Callable[[Json], bool] = lambda payload: True


def hook_output(event: str, **fields: object) -> Json:
    """A hook's answer in Claude Code's shape."""
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def context(text: str) -> Json:
    return hook_output("SessionStart", additionalContext=text)


def denial(text: str, event: str = "PreToolUse") -> Json:
    return hook_output(event, permissionDecision="deny", permissionDecisionReason=text)


def decision(word: str) -> Callable[[str], Json]:
    return lambda text: {"decision": word, "reason": text}


COMMON_HOOKS = {
    "brief": Hook("SessionStart", context),
    "gate": Hook("PreToolUse", denial),
    "nudge": Hook("Stop", decision("block")),
}
"""Claude Code's, which most hosts copy."""


class Host(NamedTuple):
    """An agent program, and what an install gives it."""

    name: str
    title: str
    command: str
    home: str
    """Its folder, unless one of `variables` is set."""
    variables: dict[str, str]
    """Each that moves the folder, the strongest first, with the path to add to its value."""
    parts: Callable[[InstallPlace], list[Part]]
    advice: Callable[[InstallPlace], list[str]]
    """What is left for the user to do."""
    hooks: dict[str, Hook] = COMMON_HOOKS
    """By our own names: brief, gate and nudge."""

    def folder(self) -> Path:
        """Where it keeps the user's settings."""
        moves = [Path(os.environ[v], tail) for v, tail in self.variables.items() if os.getenv(v)]
        return Path(os.path.abspath(os.path.expanduser(moves[0] if moves else self.home)))

    def place(self, program: str, project: str | None = None) -> InstallPlace:
        if project:
            return InstallPlace(Path(project), True, False, program)
        return InstallPlace(self.folder(), False, any(map(os.getenv, self.variables)), program)


def server(path: Path, entry: Json, table: str = "mcpServers") -> Setting:
    return Setting(str(path), [table, "neovain"], entry)


def hook_mark(event: str, host: str) -> str:
    return rf"neovain\S* hook {event} --host {host}\b"


def hook_groups(
    path: Path, place: InstallPlace, host: Host, timeout: int = HOOK_SECONDS
) -> list[Part]:
    """Hooks as Claude Code lays them out."""
    parts: list[Part] = []
    for name, hook in host.hooks.items():
        command, mark = place.hook_command(name, host.name), hook_mark(name, host.name)
        handler = {"type": "command", "command": command, "timeout": timeout}
        parts.append(Setting(str(path), ["hooks", hook.event], handler, mark, group="hooks"))
    return parts


def guide(path: Path) -> Section:
    return Section(str(path), packaged("guide.md"))


def is_users(path: Path) -> bool:
    """Whether a file of instructions holds more than our section."""
    try:
        return bool(without(text_of(path), guide(path)).strip())
    except UnusableSettings:  # a stray marker, which is reported if we come to write there
        return True


def hidden_by_agents_file(project: Path) -> Path | None:
    """The user's file that OpenCode would stop reading if we made an AGENTS.md, for any host."""
    if is_users(project / "AGENTS.md"):
        return None
    return next(filter(is_users, [project / "CLAUDE.md", project / "CONTEXT.md"]), None)


def packaged(name: str) -> str:
    return (Path(__file__).parent.parent / name).read_text("utf-8")


def text_of(path: Path) -> str:
    """For choosing between files. One that is missing is empty."""
    return path.read_text("utf-8", "replace") if path.is_file() else ""

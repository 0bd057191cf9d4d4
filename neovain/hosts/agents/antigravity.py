"""Antigravity CLI, from its documentation. Not a plugin, whose server would start in the plugin."""

from pathlib import Path

from neovain.hosts.formats import Setting
from neovain.hosts.host import (
    Hook,
    Host,
    InstallPlace,
    Json,
    Part,
    decision,
    guide,
    is_users,
    server,
)


def _parts(place: InstallPlace) -> list[Part]:
    config = place.config(".agents")
    hooks = {
        "SessionStart": [_handler(place, "brief")],
        "PreToolUse": [{"matcher": ".*", "hooks": [_handler(place, "gate")]}],
        "Stop": [_handler(place, "nudge")],
    }
    return [
        server(config / "mcp_config.json", place.server),
        guide(_instructions(place)),
        Setting(str(config / "hooks.json"), ["neovain"], hooks),
    ]


def _instructions(place: InstallPlace) -> Path:
    """In a project it reads both files, and a new AGENTS.md could hide the user's CLAUDE.md."""
    agents = place.folder / "AGENTS.md"
    return place.folder / "GEMINI.md" if place.is_project and not is_users(agents) else agents


def _handler(place: InstallPlace, event: str) -> Json:
    # Any failure denies the tool, even a program that is gone. Only sh and cmd run this.
    return {"type": "command", "command": f"{place.hook_command(event, HOST.name)} || exit 0"}


def _injection(text: str) -> Json:
    return {"injectSteps": [{"systemMessage": {"systemMessage": text}}]}


def _ended_normally(payload: Json) -> bool:
    return payload.get("terminationReason") in (None, "NO_TOOL_CALL")


HOST = Host(
    name="antigravity",
    title="Antigravity",
    command="agy",
    home="~/.gemini/config",
    variables={},
    hooks={
        "brief": Hook("SessionStart", _injection),
        "gate": Hook("PreToolUse", decision("deny")),
        "nudge": Hook("Stop", decision("continue"), _ended_normally),
    },
    parts=_parts,
    advice=lambda place: [place.restart_advice("Antigravity")],
)

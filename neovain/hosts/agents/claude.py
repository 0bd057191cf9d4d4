"""Claude Code."""

from pathlib import Path

from neovain.hosts.host import Host, InstallPlace, Part, guide, hook_groups, server


def _parts(place: InstallPlace) -> list[Part]:
    config = place.config(".claude")
    if place.is_project:
        servers = place.folder / ".mcp.json"
    else:
        servers = (config if place.is_moved else Path.home()) / ".claude.json"
    return [
        server(servers, {"type": "stdio", **place.server}),
        guide(config / "rules/neovain.md"),  # a new CLAUDE.md would hide the user's AGENTS.md
        *hook_groups(config / "settings.json", place, HOST),
    ]


def _advice(place: InstallPlace) -> list[str]:
    return [
        place.restart_advice("Claude Code", "approve the project's MCP server"),
        "allow the tools when asked, or add mcp__neovain to permissions.allow",
    ]


HOST = Host(
    name="claude",
    title="Claude Code",
    command="claude",
    home="~/.claude",
    variables={"CLAUDE_CONFIG_DIR": ""},
    parts=_parts,
    advice=_advice,
)

"""Codex."""

from contextlib import suppress
from pathlib import Path

from neovain.hosts.host import (
    Host,
    InstallPlace,
    Part,
    guide,
    hidden_by_agents_file,
    hook_groups,
    is_users,
    server,
    text_of,
)

# Codex gives a server almost no variables but those that are named.
_PASSED = [
    "NVIM",
    "NEOVAIN_NVIM",
    "NEOVAIN_WORKSPACE",
    "NEOVAIN_SAFE",
    "NEOVAIN_EX_ONLY",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "LOCALAPPDATA",
]
_FALLBACKS = "project_doc_fallback_filenames"


def _parts(place: InstallPlace) -> list[Part]:
    config, instructions = place.config(".codex"), _instructions(place)
    entry = {**place.server, "env_vars": _PASSED}
    parts: list[Part] = [server(config / "config.toml", entry, "mcp_servers")]
    if instructions:
        parts.append(guide(instructions))
    return parts + hook_groups(config / "hooks.json", place, HOST)


def _instructions(place: InstallPlace) -> Path | None:
    """Codex reads only the first of these that it finds, so we join the user's own."""
    names = ["AGENTS.override.md", "AGENTS.md", *(_fallbacks(place) if place.is_project else ())]
    if users := next(filter(is_users, [place.folder / name for name in names]), None):
        return users
    if place.is_project and hidden_by_agents_file(place.folder):
        return None
    return place.folder / "AGENTS.md"


def _fallbacks(project: InstallPlace) -> list[str]:
    import tomllib

    for folder in project.config(".codex"), HOST.folder():
        with suppress(tomllib.TOMLDecodeError):
            names = tomllib.loads(text_of(folder / "config.toml")).get(_FALLBACKS)
            if isinstance(names, list):
                # A project's settings must not steer the write out of its top folder.
                return [name for name in map(str, names) if name == Path(name).name]
    return []


def _advice(place: InstallPlace) -> list[str]:
    advice = [
        place.restart_advice("Codex"),
        "trust the three hooks when Codex asks to review them; it skips them until then",
        'allow the tools when asked, or add default_tools_approval_mode = "approve" to '
        "[mcp_servers.neovain]; `codex exec` cannot ask",
    ]
    if not _instructions(place) and (hidden := hidden_by_agents_file(place.folder)):
        advice.append(
            f"no AGENTS.md was made, as it would hide {hidden.name} from OpenCode; for the guide "
            f'in a file, add "{hidden.name}" to Codex\'s {_FALLBACKS} and run this again'
        )
    return advice


HOST = Host(
    name="codex",
    title="Codex",
    command="codex",
    home="~/.codex",
    variables={"CODEX_HOME": ""},
    parts=_parts,
    advice=_advice,
)

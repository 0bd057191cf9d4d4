"""DeepSeek Harness. Its settings are lists of patches, and its hooks come through a bridge."""

import shutil
from pathlib import Path

from neovain.hosts.formats import Setting
from neovain.hosts.host import (
    Host,
    InstallPlace,
    Json,
    Part,
    guide,
    hidden_by_agents_file,
    hook_groups,
)

_CLIENT = "@deepseek-ai/dsh-mcp-client"
_BRIDGE = "@deepseek-ai/dsh-hooks-claude-code"


def _parts(place: InstallPlace) -> list[Part]:
    if place.is_project:
        name = "CLAUDE.md" if hidden_by_agents_file(place.folder) else "AGENTS.md"  # it reads both
        return [guide(place.folder / name)]
    server = {"serverName": "neovain", "transport": "stdio", **place.server}
    parts = [_row(place.folder, "neovain", _CLIENT, server), guide(place.folder / "AGENTS.md")]
    hooks = place.folder / "neovain-hooks.json"
    if bridged := _bridged(place.folder):
        parts += hook_groups(hooks, place, HOST)
        parts += [_row(f, "neovain-hooks", _BRIDGE, {"configPath": str(hooks)}) for f in bridged]
    return parts


def _row(folder: Path, id: str, package: str, config: Json) -> Part:
    row = {"id": id, "name": package, "config": config}
    return Setting(str(folder / "cordis.patch.yml"), [], row, f"^{id}$", "insert")


def _bridged(home: Path) -> list[Path]:
    """The folders whose patches may name the bridge: dsh does not start if it is missing."""
    program = shutil.which(HOST.command)
    shared = [home / "profiles", *(Path(program).resolve().parents if program else ())]
    if any(map(_has_bridge, shared)):
        return [home]
    profiles = sorted(home.glob("profiles/*/"))
    return [each for each in profiles if each.name == "desktop" or _has_bridge(each)]


def _has_bridge(folder: Path) -> bool:
    return (folder / "node_modules" / _BRIDGE).is_dir()


def _advice(place: InstallPlace) -> list[str]:
    if place.is_project:
        return ["for tools and hooks, which a project cannot hold, run `neovain install deepseek`"]
    if _bridged(place.folder):
        return ["restart DeepSeek Harness"]
    return ["restart DeepSeek Harness", f"for hooks, add {_BRIDGE} to dsh and run this again"]


HOST = Host(
    name="deepseek",
    title="DeepSeek Harness",
    command="dsh",
    home="~/.dsh",
    variables={"DSH_HOME": ""},
    parts=_parts,
    advice=_advice,
)

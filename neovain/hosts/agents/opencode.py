"""OpenCode. Its hooks are JavaScript, so a plugin calls ours."""

import json
import re
from pathlib import Path

from neovain.hosts.formats import Setting
from neovain.hosts.formats.sections import Section
from neovain.hosts.host import (
    Hook,
    Host,
    InstallPlace,
    Json,
    Part,
    guide,
    packaged,
    server,
    text_of,
)


def _parts(place: InstallPlace) -> list[Part]:
    config = place.config(".opencode")
    entry = {"type": "local", "command": [place.program, "mcp"]}
    instructions = config / "neovain.md"  # a new AGENTS.md would hide the user's CLAUDE.md
    listed = ".opencode/neovain.md" if place.is_project else instructions.as_posix()
    mark = f"^{re.escape(listed)}$"
    plugin = f"const PROGRAM = {json.dumps(place.program)}\n{packaged('hosts/agents/opencode.js')}"
    return [
        server(_settings(place, "neovain"), entry, "mcp"),
        guide(instructions),
        Setting(str(_settings(place, "instructions")), ["instructions"], listed, mark),
        Section(str(config / "plugins/neovain.js"), plugin, "// {}", is_alone=True),
    ]


def _settings(place: InstallPlace, key: str) -> Path:
    """Both files are read, and a key in one would mask that key in the other."""
    plain, commented = place.folder / "opencode.json", place.folder / "opencode.jsonc"
    holding = [path for path in (commented, plain) if f'"{key}"' in text_of(path)]
    return holding[0] if holding else commented if commented.exists() else plain


def _text(text: str) -> Json:
    return {"text": text}


HOST = Host(
    name="opencode",
    title="OpenCode",
    command="opencode",
    home="~/.config/opencode",
    variables={"OPENCODE_CONFIG_DIR": "", "XDG_CONFIG_HOME": "opencode"},
    hooks={
        "brief": Hook("experimental.chat.system.transform", _text),
        "gate": Hook("tool.execute.before", _text),
        "nudge": Hook("session.idle", _text),
    },
    parts=_parts,
    advice=lambda place: ["restart OpenCode"],
)

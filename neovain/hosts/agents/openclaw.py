"""OpenClaw. The editor joins its gateway as a node, so it needs no server and no hooks."""

import os
import re
from pathlib import Path

from neovain.hosts.formats import Setting
from neovain.hosts.formats.sections import Section
from neovain.hosts.host import Host, InstallPlace, Part, packaged
from neovain.messages.errors import UsageError

_ALLOWED = ["gateway", "nodes", "commands", "allow"]


def config_file(folder: Path) -> Path:
    return Path(os.getenv("OPENCLAW_CONFIG_PATH") or folder / "openclaw.json").expanduser()


def _parts(place: InstallPlace) -> list[Part]:
    from neovain.tools.edit import guide
    from neovain.tools.editor import NVIMCLAW_TOOLS

    if place.is_project:
        raise UsageError("usage", "OpenClaw has no settings for a project", "leave out --project")
    config = str(config_file(place.folder))
    # The gateway takes no patterns here.
    allowed = [Setting(config, _ALLOWED, name, f"^{re.escape(name)}$") for name in NVIMCLAW_TOOLS]
    skill = f"{packaged('hosts/agents/openclaw.md')}\n{guide()}"
    path = place.folder / "skills/neovain/SKILL.md"
    # A skill must begin with its front matter, so our first marker opens that, as a comment in it.
    return [*allowed, Section(str(path), skill, "---\n# {}", is_alone=True)]


HOST = Host(
    name="openclaw",
    title="OpenClaw",
    command="openclaw",
    home="~/.openclaw",
    variables={"OPENCLAW_STATE_DIR": "", "OPENCLAW_HOME": ".openclaw"},
    hooks={},
    parts=_parts,
    advice=lambda place: [
        "in Neovim, with the plugin, run `:Neovain openclaw connect`",
        "run the approval that `:Neovain openclaw status` names",
    ],
)

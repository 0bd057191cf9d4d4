"""The ways of editing that are compared."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import neovain


class Arm(NamedTuple):
    instructions: str
    routes: set[str]  # the ways in which it may change a file: see routes.py
    env: Mapping[str, str] = {}


def _told(guide: Path) -> str:
    rule = "Change files only with `neovain`: no other edit tool or script."
    return f"{guide.read_text('utf-8')}\n{rule}\n"


_PLAIN = Path(__file__).with_name("instructions")

# A task's solution for any arm but the host's is its attribute of the same name.
ARMS = {
    "host": Arm(
        "Change files only with your built-in edit tools: no shell command or script.\n",
        {"host tool"},
    ),
    "shell": Arm(
        "Change files only with shell commands, such as grep, sed, git and your own scripts.\n",
        {"shell"},
    ),
    "vim": Arm(_told(_PLAIN / "vim.md"), {"ex", "keys"}),
    "ex": Arm(_told(_PLAIN / "ex.md"), {"ex"}, {"NEOVAIN_EX_ONLY": "1"}),
    "neovain": Arm(
        _told(Path(neovain.__file__).with_name("guide.md")), {"ex", "keys", "verb", "apply"}
    ),
}

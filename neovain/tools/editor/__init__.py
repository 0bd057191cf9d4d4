"""The `editor` group: the user's running Neovim."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from neovain import __version__
from neovain.tools.editor import changing, driving, looking
from neovain.tools.editor.common import ToolView, editor_tool
from neovain.tools.tool import Arguments, Data, Group, Tool

_INSTRUCTIONS = (
    "The editor_ tools work on the user's running Neovim; start with editor_context. With no path "
    "or buffer_id they mean the user's buffer. Changes are one undo step and are not saved; guard "
    "them with the changedtick, or the line_hash of the same lines, from editor_buffer_read."
)


def group() -> AbstractContextManager[Group]:
    return nullcontext(Group(TOOLS, _INSTRUCTIONS))


def _describe(_: Arguments, view: ToolView) -> Data:
    tools = NVIMCLAW_TOOLS if view.is_nvimclaw else _BY_SHORT_NAME
    return {
        "plugin_version": __version__,
        "protocol_version": 1,
        "tier": view.editor.tier,
        "tools": {
            "safe": [name for name, tool in tools.items() if tool.read_only],
            "privileged": [name for name, tool in tools.items() if not tool.read_only],
        },
        "cwd": view.editor.cwd,
        "workspace_root": view.workspace.folder,
    }


TOOLS: list[Tool[Any]] = [
    editor_tool("describe", "The editor's tier, workspace and tools.", Arguments, _describe),
    *looking.TOOLS,
    *changing.TOOLS,
    *driving.TOOLS,
]
_BY_SHORT_NAME = {t.name.removeprefix("editor_").replace("_", ".", 1): t for t in TOOLS}
NVIMCLAW_TOOLS = {f"nvim.{n}": replace(t, name=f"nvim.{n}") for n, t in _BY_SHORT_NAME.items()}
"""The same tools, under the names that OpenClaw calls, such as `nvim.buffer.replace_lines`."""

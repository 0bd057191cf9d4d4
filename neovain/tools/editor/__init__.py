"""The `editor` group: the user's running Neovim."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from neovain import __version__
from neovain.editor.connection import EditorError
from neovain.editor.view import View
from neovain.engine.edit import Engine
from neovain.tools.editor import changing, driving, looking
from neovain.tools.editor.command import Command, Data, Nothing
from neovain.tools.table import Arguments, Call, Group, Reply, Tool

_INSTRUCTIONS = (
    "The editor_ tools work on the user's running Neovim; start with editor_context. With no path "
    "or buffer_id they mean the user's buffer. Changes are one undo step and are not saved; guard "
    "them with the changedtick, or the line_hash of the same lines, from editor_buffer_read."
)
# nvimclaw's shapes say these twice, or always the same.
_REDUNDANT = ("content", "name", "buftype")


def commands(engine: Engine) -> list[Command[Any]]:
    def describe(_: Nothing, view: View) -> Data:
        return {
            "plugin_version": __version__,
            "protocol_version": 1,
            "tier": view.editor.tier,
            "tools": {
                "safe": [command.name for command in table if not command.privileged],
                "privileged": [command.name for command in table if command.privileged],
            },
            "cwd": view.editor.cwd,
            "workspace_root": view.workspace.folder,
        }

    table: list[Command[Any]] = [
        Command("describe", "The editor's tier, workspace and tools.", Nothing, describe),
        *looking.COMMANDS,
        *changing.commands(engine),
        *driving.COMMANDS,
    ]
    return table


@contextmanager
def group() -> Iterator[Group]:
    with Engine(keep_spare=False) as engine:  # no spare: most calls need no Neovim of ours
        yield Group([*map(as_tool, commands(engine))], _INSTRUCTIONS)


def as_tool(command: Command[Any]) -> Tool[Any]:
    return Tool(
        f"editor_{command.name.replace('.', '_')}",
        command.description,
        command.arguments,
        partial(_reply, command),
        read_only=not command.privileged,
        destructive=command.destructive,
        open_world=command.unconfined,
    )


def _reply(command: Command[Any], given: Arguments, call: Call) -> Reply:
    try:
        result = command(given, call)
    except EditorError as error:
        failure = {"code": error.kind, "message": "; ".join([error.message, *error.hints])}
        return Reply(_json(failure | error.facts), is_error=True)
    report = result.pop("report", None)
    return Reply(_json(_brief(result)) + (f"\n{report}" if report else ""))


def _brief(result: Data) -> Data:
    brief = {key: value for key, value in result.items() if key not in _REDUNDANT}
    return brief | ({"buffers": [*map(_brief, brief["buffers"])]} if "buffers" in brief else {})


def _json(data: Data) -> str:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace").decode()  # a stray byte becomes \udcXX

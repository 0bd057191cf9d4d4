"""The editor's commands, under nvimclaw's names and with its shapes of result."""

import os

from pydantic import ValidationError

from neovain.editor.buffer_writer import BufferWriter
from neovain.editor.connection import EditorError
from neovain.engine.edit import Engine
from neovain.errors import NeovainError
from neovain.request import Cancellation
from neovain.review.openclaw.wire import Json
from neovain.tools import editor
from neovain.tools.editor.command import bad
from neovain.tools.sandbox import Sandbox
from neovain.tools.table import Call

# These fail the invoke. Any other error is a payload, as the gateway's errors can hold no fields.
_REFUSALS = ("tier_denied", "unknown_command", "cancelled")


class Commands:
    def __init__(self, engine: Engine, folder: str, land: BufferWriter) -> None:
        self._table = {f"nvim.{command.name}": command for command in editor.commands(engine)}
        self._folder, self._land = folder, land
        self.names = tuple(self._table)

    def is_privileged(self, name: str) -> bool:
        return name in self._table and self._table[name].privileged

    def as_agent_tools(self) -> list[Json]:
        return [
            {
                "pluginId": "neovain",
                "name": name.replace(".", "_"),
                "description": f"In the user's Neovim: {command.description}",
                "parameters": editor.as_tool(command).schema(),
                "command": name,
            }
            for name, command in self._table.items()
        ]

    def run(self, name: str, params: object, cancellation: Cancellation) -> Json:
        """Blocks. Fails with a NeovainError."""
        if not (command := self._table.get(name)):
            raise EditorError("unknown_command", f"no such command: {name}")
        if not isinstance(params, dict):
            raise bad("params", "the parameters must be an object")
        try:
            given = command.arguments(**{k: v for k, v in params.items() if v is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            param = "".join(map(str, fault["loc"][:1]))
            raise bad(param, f"{param}: {fault['msg']}") from None
        result = command(
            given,
            Call(Sandbox([self._folder]), cancellation, os.environ.get("NVIM", ""), self._land),
        )
        if name == "nvim.describe":
            tiers = result["tools"].items()
            result["tools"] = {tier: [f"nvim.{each}" for each in names] for tier, names in tiers}
        return result


def success(result: Json) -> Json:
    return {"ok": True, "payload": {"ok": True, "result": result}}


def failure(error: NeovainError) -> Json:
    fields = {"code": error.kind, "message": str(error)}
    if error.kind in _REFUSALS:
        return {"ok": False, "error": fields}
    facts = error.facts if isinstance(error, EditorError) else {}
    return {"ok": True, "payload": {"ok": False, "error": fields | facts}}

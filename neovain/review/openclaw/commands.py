"""The editor tools as a node's commands, with nvimclaw's names and shapes of result."""

from neovain.editor.buffer_writer import BufferWriter
from neovain.editor.connection import EditorError
from neovain.errors import NeovainError
from neovain.request import Cancellation
from neovain.review.openclaw.connection import Json
from neovain.tools.editor import NVIMCLAW_TOOLS
from neovain.tools.sandbox import Sandbox
from neovain.tools.table import BadArguments, Call

# These fail the invoke. Any other error is a payload, as the gateway's errors can hold no fields.
_REFUSALS = ("tier_denied", "unknown_command", "cancelled")


class NodeCommands:
    """Runs the commands for one workspace, in the editor at one address."""

    def __init__(self, folder: str, editor: str, writer: BufferWriter | None) -> None:
        self.folder, self._editor, self._writer = folder, editor, writer

    def run(self, name: str, params: object, cancellation: Cancellation) -> Json:
        """Blocks. Fails with a NeovainError."""
        if not (tool := NVIMCLAW_TOOLS.get(name)):
            raise EditorError("unknown_command", f"no such command: {name}")
        if not isinstance(params, dict):
            raise BadArguments("params", "the parameters must be an object")
        workspace = Sandbox([self.folder])
        call = Call(workspace, cancellation, self._editor, self._writer, is_nvimclaw=True)
        reply = tool.run(tool.parse(params), call)
        return (reply.data or {}) | ({"report": reply.text} if reply.text else {})


def as_agent_tools() -> list[Json]:
    """The commands, as the gateway offers them to a model."""
    return [
        {
            "pluginId": "neovain",
            "name": name.replace(".", "_"),
            "description": f"In the user's Neovim: {tool.description}",
            "parameters": tool.schema(),
            "command": name,
        }
        for name, tool in NVIMCLAW_TOOLS.items()
    ]


def success(result: Json) -> Json:
    return {"ok": True, "payload": {"ok": True, "result": result}}


def failure(error: NeovainError) -> Json:
    fields = {"code": error.kind, "message": str(error)}
    if error.kind in _REFUSALS:
        return {"ok": False, "error": fields}
    facts = error.facts if isinstance(error, EditorError | BadArguments) else {}
    return {"ok": True, "payload": {"ok": False, "error": fields | facts}}

"""What a tool is: its typed arguments, what it may do, and what it answers."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from neovain.editor.buffer_writer import BufferWriter
from neovain.messages.errors import UsageError
from neovain.request import Cancellation
from neovain.tools.sandbox import Sandbox

Data = dict[str, Any]


class Arguments(BaseModel):
    """A tool's arguments are the fields of a subclass; their docstrings go to the model."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Call(NamedTuple):
    """What a tool is given beside its arguments."""

    workspace: Sandbox
    cancellation: Cancellation
    editor: str = ""
    """The address of the Neovim that the caller runs in, if any."""
    writer: BufferWriter | None = None
    """Puts changes into buffers, in place of the usual way."""
    previous: str = ""
    """The last tool before this call that may have changed something."""
    caller: str | None = None
    """Names the connection, whose edits a bare undo takes back."""
    is_nvimclaw: bool = False
    """The caller expects nvimclaw's results, whose extra fields only repeat others."""


class Reply(NamedTuple):
    """A tool's answer: text for the model, or `data` for the protocol to encode."""

    text: str = ""
    images: Sequence[bytes] = ()
    """PNG files."""
    is_error: bool = False
    data: Data | None = None


def json_line(data: Data) -> str:
    """A byte that is not UTF-8 is written as `\\udcXX`."""
    line = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return line.encode(errors="backslashreplace").decode()


class BadArguments(UsageError):
    """Arguments that do not fit a tool's schema. `facts` names the first."""

    def __init__(self, param: str, message: str, *hints: str) -> None:
        super().__init__("unknown_param", message, *hints)
        self.facts = {"param": param}


Given = TypeVar("Given", bound=Arguments)


@dataclass(frozen=True)
class Tool(Generic[Given]):
    """One thing that an agent can call, over MCP or through OpenClaw."""

    name: str
    description: str
    arguments: type[Given]
    run: Callable[[Given, Call], Reply]
    """May block, and run in several threads at once. Fails with a `NeovainError`."""
    read_only: bool = False
    destructive: bool = True
    """It can change or remove what is there, and not just add to it."""
    open_world: bool = False
    """It can reach beyond the workspace."""

    def schema(self) -> Data:
        return self.arguments.model_json_schema(schema_generator=_BriefSchema)

    def parse(self, given: Data) -> Given:
        """Some models send null for each argument that they leave out."""
        try:
            return self.arguments(**{k: v for k, v in given.items() if v is not None})
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
            param = "".join(map(str, error.errors()[0]["loc"][:1]))
            hint = f"{self.name} takes: {', '.join(self.arguments.model_fields)}"
            raise BadArguments(param, f"bad arguments: {'; '.join(faults)}", hint) from None


class Group(NamedTuple):
    """A module's `group()` is a context manager that gives one, and closes what it started."""

    tools: Sequence[Tool[Any]]
    instructions: str = ""


class _BriefSchema(GenerateJsonSchema):
    """Without titles, defaults and nulls: they cost tokens, and some hosts refuse `anyOf`."""

    def generate(self, *arguments: Any, **options: Any) -> Data:
        schema = super().generate(*arguments, **options)
        return {k: v for k, v in schema.items() if k not in ("title", "description")}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Data:
        return self.generate_inner(schema["schema"])

    def nullable_schema(self, schema: Any) -> Data:
        return self.generate_inner(schema["schema"])

"""What a tool is: its typed arguments, what it may do, and what it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from neovain.editor.buffer_writer import BufferWriter
from neovain.errors import UsageError
from neovain.request import Cancellation
from neovain.tools.sandbox import Sandbox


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


class Image(NamedTuple):
    data: bytes
    media_type: str = "image/png"


class Reply(NamedTuple):
    text: str
    images: Sequence[Image] = ()
    is_error: bool = False


Given = TypeVar("Given", bound=Arguments)


@dataclass(frozen=True)
class Tool(Generic[Given]):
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

    def schema(self) -> dict[str, Any]:
        return self.arguments.model_json_schema(schema_generator=_BriefSchema)

    def parse(self, given: dict[str, Any]) -> Given:
        """Some models send null for each argument that they leave out."""
        try:
            return self.arguments(**{k: v for k, v in given.items() if v is not None})
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
            hint = f"{self.name} takes: {', '.join(self.arguments.model_fields)}"
            raise UsageError("usage", f"bad arguments: {'; '.join(faults)}", hint) from None


class Group(NamedTuple):
    """A module's `group()` is a context manager that gives one, and closes what it started."""

    tools: Sequence[Tool[Any]]
    instructions: str = ""


class _BriefSchema(GenerateJsonSchema):
    """Without titles, defaults and nulls: they cost tokens, and some hosts refuse `anyOf`."""

    def generate(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        return {k: v for k, v in super().generate(*arguments, **options).items() if k != "title"}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

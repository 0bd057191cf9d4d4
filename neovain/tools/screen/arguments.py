"""A class for each `screen` tool's arguments, named as in nvim-ui-mcp, so its callers work here.

The classes have no docstrings, as those would go into the schemas that a model pays to read.
"""

from typing import Annotated

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from neovain.screen.opening import MOST_COLS, MOST_ROWS
from neovain.screen.session import Condition
from neovain.tools.tool import Arguments

_Rows = Annotated[int, Field(ge=1, le=MOST_ROWS)]
_Cols = Annotated[int, Field(ge=1, le=MOST_COLS)]
_Milliseconds = Annotated[int, Field(ge=1, le=600_000)]
_Text = Annotated[str, Field(min_length=1)]


class _CamelCase(Arguments):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class Launch(_CamelCase):
    file: str | None = None
    cwd: str | None = None
    rows: _Rows = 24
    cols: _Cols = 80
    clean: bool = False
    """Skip the user's config and plugins"""
    init: str | None = None
    """Config file to load"""
    args: list[str] = Field(default_factory=list)
    nvim_path: str | None = None


class Attach(_CamelCase):
    address: _Text
    """Socket, pipe or host:port"""
    rows: _Rows | None = None
    cols: _Cols | None = None


class InSession(_CamelCase):
    session_id: str


class Observe(InSession):
    highlights: bool = False
    """Add {group: [[row, col, width, text]]}"""
    screenshot: bool = False


class Action(InSession):
    diff: bool = False
    """Answer as nvim_observe_diff does"""
    timeout_ms: _Milliseconds = 5000


class Input(Action):
    keys: _Text
    literal: bool = False
    """Read no <Key> notation"""


class Command(Action):
    command: _Text


class Wait(Action):
    condition: Condition
    text: str | None = None
    idle_ms: _Milliseconds = 100


class Close(InSession):
    release: bool = False

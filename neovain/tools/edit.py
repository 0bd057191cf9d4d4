"""The `edit` group: the command's edit, outline, apply and undo."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from neovain.engine.apply import apply
from neovain.engine.edit import Engine, probe
from neovain.engine.history import undo
from neovain.engine.outline import outline
from neovain.engine.result import Result
from neovain.errors import EditFailed, NeovainError, UsageError
from neovain.request import Options
from neovain.tools.guide import guide
from neovain.tools.table import Arguments, Call, Group, Reply, Tool

_UNCONFINED_HINT = "this server uses that profile, as the kernel does not confine Neovim here"


def _path(name: str) -> str:
    if not name or "\0" in name:
        raise ValueError("not a path")
    return name


_Files = Annotated[
    list[Annotated[str, AfterValidator(_path)]],
    Field(min_length=1, description="Files or folders, from the project's root"),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]


class EditArguments(Arguments):
    files: _Files
    script: str | None = None
    """One step a line"""
    steps: list[str] | None = None
    """In place of script; a step's text follows it in the same string"""
    dry_run: bool = False
    expect: str | None = None
    """Fail unless the files have these hashes from outline, joined by commas"""
    strict: bool = False
    """Fail on any warning"""
    force: bool = False
    """Write even a result that does not parse"""
    encoding: str | None = None


class OutlineArguments(Arguments):
    files: _Files
    depth: Annotated[int, Field(ge=1)] | None = None


class ApplyArguments(Arguments):
    patch: str
    dry_run: bool = False
    strict: bool = False


class UndoArguments(Arguments):
    id: str | None = None
    dry_run: bool = False


@contextmanager
def group() -> Iterator[Group]:
    outlining = "List each definition's lines, name and signature. Each name is a target for edit."
    applying = "Apply a unified, git or Codex patch: all of it, or none."
    undoing = "Take back your last edit or patch, or the one with this id."
    with Engine() as engine:
        yield Group(
            [
                Tool("edit", guide(), EditArguments, _EditTool(engine)),
                Tool(
                    "outline",
                    outlining,
                    OutlineArguments,
                    _outline,
                    read_only=True,
                    destructive=False,
                ),
                Tool("apply", applying, ApplyArguments, _apply),
                Tool("undo", undoing, UndoArguments, _undo),
            ],
            instructions=guide(),
        )


class _EditTool:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._is_confined: bool | None = None

    def __call__(self, given: EditArguments, call: Call) -> Reply:
        steps = given.steps or given.script
        if not steps or (given.steps and given.script):
            raise UsageError("usage", "give either script or steps")
        if self._is_confined is None:  # not at the start: Neovim may be installed later
            with suppress(UsageError):  # verbs work without one, and other steps say what is wrong
                self._is_confined = probe(workspace=call.workspace).confined_by_kernel
        options = _options(call, given.dry_run, given.strict)
        # Without the kernel, only an allow list holds: refusing by name just stops accidents.
        options |= {
            "expect": given.expect,
            "encoding": given.encoding,
            "force": given.force,
            "safe": self._is_confined is False,
        }
        try:
            return _reply(self._engine.edit(given.files, steps, **options))
        except NeovainError as error:
            if error.kind == "timeout":  # a tool call has no such option
                error.hints = [
                    re.sub("raise --timeout(, or )?(split the call)?", "split the call", hint)
                    for hint in error.hints
                ]
            if error.kind == "unsafe" and not self._is_confined:
                error.hints.append(_UNCONFINED_HINT)
            raise


def _outline(given: OutlineArguments, call: Call) -> Reply:
    outlines = outline(given.files, depth=given.depth, **_options(call, dry_run=False))
    return Reply("".join(map(str, outlines)))


def _apply(given: ApplyArguments, call: Call) -> Reply:
    return _reply(apply(given.patch, **_options(call, given.dry_run, given.strict)))


def _undo(given: UndoArguments, call: Call) -> Reply:
    if not given.id and call.previous not in ("", "edit", "apply", "undo"):
        message = f"the last change was by {call.previous}, which only `u` in the editor takes back"
        raise EditFailed("no_entry", message, "call undo again for the edit or patch before it")
    return _reply(undo(given.id, **_options(call, given.dry_run)))


def _options(call: Call, dry_run: bool, strict: bool = False) -> Options:
    return Options(
        workspace=call.workspace,
        cancellation=call.cancellation,
        caller=call.caller,
        editor=call.editor,
        dry_run=dry_run,
        strict=strict,
    )


def _reply(result: Result) -> Reply:
    return Reply(result.stderr + str(result))

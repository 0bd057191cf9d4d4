"""The `edit` group: the command's edit, outline, apply and undo."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from neovain.engine.apply import apply
from neovain.engine.edit import Engine
from neovain.engine.history import undo
from neovain.engine.outline import as_text, outline
from neovain.engine.result import Result
from neovain.messages.errors import EditFailed, NeovainError, UsageError
from neovain.request import Options
from neovain.tools.sandbox import needs_safe_steps
from neovain.tools.tool import Arguments, Call, Group, Reply, Tool

_UNCONFINED_HINT = "this server uses that profile, as the kernel does not confine Neovim here"
_REWORDINGS = {
    r"\A## .*\n": "",
    r"`neovain FILE\.\.\.`": "neovain's `edit` tool: `files`",
    r"in a quoted heredoc": "in `script`",
    r"```sh\n.*<<'E'\n((?s:.*?))E\n```": r"```\n\1```",
    r"`neovain (\w+)[^`]*`": r"`\1`",
    r"`-n`": "`dry_run`",
}


def _path(name: str) -> str:
    if not name or "\0" in name:
        raise ValueError("not a path")
    return name


_Files = Annotated[
    list[Annotated[str, AfterValidator(_path)]],
    Field(min_length=1, description="Files or folders, from the project's root"),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]


class _EditArguments(Arguments):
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
    full_diff: bool = False
    encoding: str | None = None


class _OutlineArguments(Arguments):
    files: _Files
    target: str | None = None
    """List only this block"""
    depth: Annotated[int, Field(ge=1)] | None = None


class _ApplyArguments(Arguments):
    patch: str
    dry_run: bool = False
    strict: bool = False


class _UndoArguments(Arguments):
    id: str | None = None
    dry_run: bool = False


def guide() -> str:
    """The command's guide, reworded for an agent that calls tools."""
    text = files("neovain").joinpath("guide.md").read_text("utf-8")
    for pattern, wording in _REWORDINGS.items():
        text = re.sub(pattern, wording, text)
    return text.strip()


@contextmanager
def group() -> Iterator[Group]:
    outlining = "List each definition's lines, name and signature. Each name is a target for edit."
    applying = "Apply a diff, a Codex patch or SEARCH/REPLACE blocks: all, or none."
    undoing = "Take back your last edit or patch, or the one with this id."
    with Engine() as engine:
        tools: list[Tool[Any]] = [
            Tool("edit", guide(), _EditArguments, partial(_edit, engine)),
            Tool(
                "outline", outlining, _OutlineArguments, _outline, read_only=True, destructive=False
            ),
            Tool("apply", applying, _ApplyArguments, _apply),
            Tool("undo", undoing, _UndoArguments, _undo),
        ]
        yield Group(tools, instructions=guide())


def _edit(engine: Engine, given: _EditArguments, call: Call) -> Reply:
    steps = given.steps or given.script
    if not steps or (given.steps and given.script):
        raise UsageError("usage", "give either script or steps")
    options, safe = _options(call, given.dry_run, given.strict), needs_safe_steps()
    options |= Options(expect=given.expect, encoding=given.encoding, force=given.force, safe=safe)
    options["diff"] = "full" if given.full_diff else "auto"
    try:
        return _reply(engine.edit(given.files, steps, **options))
    except NeovainError as error:
        error.hints = [*map(_without_options, error.hints)]
        if error.kind == "unsafe" and safe:
            error.hints.append(_UNCONFINED_HINT)
        raise


def _without_options(hint: str) -> str:
    hint = re.sub(r"raise --timeout.*", "split the call", hint)
    return re.sub(r"^--force\b", "`force`", hint)


def _outline(given: _OutlineArguments, call: Call) -> Reply:
    outlines = outline(
        given.files, target=given.target, depth=given.depth, **_options(call, dry_run=False)
    )
    return Reply(as_text(outlines, is_bounded=not given.depth))


def _apply(given: _ApplyArguments, call: Call) -> Reply:
    return _reply(apply(given.patch, **_options(call, given.dry_run, given.strict)))


def _undo(given: _UndoArguments, call: Call) -> Reply:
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

"""The privileged tools that change a buffer's text. None of them saves it."""

from functools import partial
from typing import Annotated, Any

from pydantic import Field

from neovain.editor.buffer_writer import BufferChange
from neovain.editor.connection import EditorError
from neovain.engine.apply import apply_to_text
from neovain.engine.edit import Engine
from neovain.engine.result import Result
from neovain.request import Options
from neovain.syntax.languages import language_of_filetype
from neovain.text import Text
from neovain.text.diff import diff_lines
from neovain.tools.editor.common import (
    InBuffer,
    ToolView,
    bad,
    editor_tool,
    excerpt,
    line_hash,
    span,
)
from neovain.tools.sandbox import needs_safe_steps
from neovain.tools.tool import Data, Tool

_SAMPLE_LINES = 10
_DELIMITERS = "/#@;,!+%:=~"


class _GuardedArguments(InBuffer):
    expected_changedtick: int | None = None
    expected_line_hash: str | None = None


class _WriteArguments(_GuardedArguments):
    content: str | None = None
    lines: list[str] | None = None


class _ReplaceLinesArguments(_GuardedArguments):
    start: int
    """From 0"""
    end: int
    """Excluded; -1 is the end"""
    lines: list[str]


class _SubstituteArguments(_GuardedArguments):
    pattern: Annotated[str, Field(min_length=1)]
    replacement: str = ""
    flags: Annotated[str, Field(pattern="^[giI]*$")] = ""
    dry_run: bool = False


class _EditArguments(_GuardedArguments):
    steps: list[str] | None = None
    patch: str | None = None
    dry_run: bool = False
    force: bool = False
    """Write even a result that does not parse"""


def _snapshot(
    given: _GuardedArguments, view: ToolView, start: int = 0, end: int = -1
) -> BufferChange:
    """The lines to be changed, if they are as the caller expects."""
    buffer = view.get(given.path, given.buffer_id)
    view.workspace.check_writes(filter(None, (buffer.name, buffer.path)))
    if buffer.readonly:
        raise EditorError("read_only", f"{buffer.label} is read-only")
    if given.expected_changedtick not in (None, buffer.changedtick):
        raise _conflict(view, buffer.id, start, end)  # before the range, which it may explain
    start, _ = span(start, end, buffer.line_count)
    buffer, lines = view.editor.read(buffer, start, end)
    is_stale = given.expected_changedtick not in (None, buffer.changedtick)
    if is_stale or (given.expected_line_hash and given.expected_line_hash != line_hash(lines)):
        raise _conflict(view, buffer.id, start, end)
    return BufferChange(view.editor, buffer, lines, lines, start)


def _conflict(view: ToolView, id: int, start: int, end: int) -> EditorError:
    buffer, lines = view.editor.read(view.refreshed(id), start, end)
    return EditorError(
        "conflict",
        f"{buffer.label} has changed",
        current_changedtick=buffer.changedtick,
        current_line_hash=line_hash(lines),
        line_count=buffer.line_count,
        sample_lines=[excerpt(line) for line in lines[: 2 * _SAMPLE_LINES]],
    )


def _put(view: ToolView, change: BufferChange, new: list[str], end: int = -1) -> Data:
    try:
        change.buffer.to_bytes(new)
    except UnicodeError:
        encoding = change.buffer.fileencoding or "utf-8"
        raise bad("content", f"the buffer is saved as {encoding}, which cannot hold it") from None
    except LookupError:
        pass  # an encoding that only Neovim knows
    try:
        written = view.write(change._replace(new=new))
    except EditorError as error:
        if error.kind == "conflict":
            raise _conflict(view, change.buffer.id, change.start, end) from None
        raise
    note = {} if written.new == new else {"note": "the user changed your edit; read it again"}
    return {"changedtick": written.buffer.changedtick, "line_hash": line_hash(written.new)} | note


def _single(lines: list[str]) -> list[str]:
    if any("\n" in line for line in lines):
        raise bad("lines", "a line cannot hold a line break")
    return lines


def _write(given: _WriteArguments, view: ToolView) -> Data:
    if not given.is_named:
        raise bad("path", "give path or buffer_id")
    if (given.content is None) == (given.lines is None):
        raise bad("content", "give either content or lines")
    lines = _single(given.lines or []) or Text.split(given.content or "").lines or [""]
    return _put(view, _snapshot(given, view), lines) | {"line_count": len(lines)}


def _replace_lines(given: _ReplaceLinesArguments, view: ToolView) -> Data:
    if not given.is_named:
        raise bad("path", "give path or buffer_id")
    change = _snapshot(given, view, given.start, given.end)
    return _put(view, change, _single(given.lines), given.end) | {"line_count": len(given.lines)}


def _edit(given: _EditArguments, view: ToolView) -> Data:
    if bool(given.steps) == bool(given.patch):
        raise bad("steps", "give either steps or patch")
    change = _snapshot(given, view)
    result, new = _dry_run(view, change, given.patch or given.steps or [], given.force)
    report = result.stderr + str(result._replace(dry_run=given.dry_run))
    return _put(view, change, change.old if given.dry_run else new) | {"report": report}


def _substitute(given: _SubstituteArguments, view: ToolView) -> Data:
    """Its callers have no `force`, so it writes even what does not parse, and warns."""
    change = _snapshot(given, view)
    case = r"\c" if given.flags.replace("g", "").endswith("i") else r"\C"
    pattern = given.pattern.replace("\n", r"\n")
    found = view.call("look.search", buffer=change.buffer.id, pattern=rf"\m{case}{pattern}", most=0)
    matches = found["count" if "g" in given.flags else "line_count"]
    new, errors = change.old, []
    if matches:
        result, new = _dry_run(view, change, [_as_step(pattern, given)], force=True)
        errors = [each.message for each in result.diagnostics if each.severity == "error"]
    data = {"matches": matches, "report": "".join(f"WARNING: {error}\n" for error in errors)}
    if given.dry_run:
        samples = _samples(change.old, new)
        return data | {"line_hash": line_hash(change.old), "sample_lines": samples}
    return data | {"replaced": matches} | _put(view, change, new)


def _dry_run(
    view: ToolView, change: BufferChange, edit: str | list[str], force: bool
) -> tuple[Result, list[str]]:
    """Try a patch or steps on a copy of the lines. The user's Neovim never runs a step."""
    buffer = change.buffer._replace(fileformat="unix", fileencoding="", bom=False)
    language = language_of_filetype(buffer.filetype)  # an unnamed buffer has no suffix to go by
    suffix = language.suffixes[0] if language else "txt"
    name, data = view.name_of(buffer) or f"{buffer.id}.{suffix}", buffer.to_bytes(change.old)
    if isinstance(edit, str):
        result = apply_to_text(name, data, edit)
    else:
        options = Options(workspace=view.workspace, safe=needs_safe_steps(), force=force)
        options["cancellation"] = view.editor.connection.cancellation
        result = Engine(keep_spare=False).edit_text(name, data, edit, **options)
    if (after := result.files[0].after) is None:
        raise bad("patch", "a buffer cannot be removed")
    return result, buffer.to_lines(after)


def _as_step(pattern: str, given: _SubstituteArguments) -> str:
    replacement = given.replacement.replace("\n", r"\r")
    for param, text in (("pattern", pattern), ("replacement", replacement)):
        if text.replace("\\\\", "").endswith("\\"):
            raise bad(param, f"the {param} ends in a lone backslash")
    for delimiter in _DELIMITERS:
        if delimiter not in pattern + replacement:
            return delimiter.join([":%s", pattern, replacement, given.flags])
    raise bad("pattern", f"one of {_DELIMITERS} must be left over, to delimit the pattern")


def _samples(old: list[str], new: list[str]) -> list[Data]:
    samples: list[Data] = []
    for a, b, c, d in diff_lines(old, new).edits[:_SAMPLE_LINES]:
        pairs = [("\n".join(old[a:b]), "\n".join(new[c:d]))]
        if b - a == d - c:
            pairs = [*zip(old[a:b], new[c:d], strict=True)][:_SAMPLE_LINES]
        samples += [
            {"line": line, "before": excerpt(before), "after": excerpt(after)}
            for line, (before, after) in enumerate(pairs, a + 1)
        ]
    return samples[:_SAMPLE_LINES]


_tool = partial(editor_tool, read_only=False, destructive=True)
TOOLS: list[Tool[Any]] = [
    _tool(
        "edit", "Apply neovain steps or a patch to one buffer: all, or none.", _EditArguments, _edit
    ),
    _tool("buffer_write", "Set a buffer's whole text.", _WriteArguments, _write),
    _tool(
        "buffer_replace_lines", "Replace a range of lines.", _ReplaceLinesArguments, _replace_lines
    ),
    _tool("ex_substitute", "Run :%s on a buffer.", _SubstituteArguments, _substitute),
]

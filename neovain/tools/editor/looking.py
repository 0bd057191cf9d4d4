"""The tools of the safe tier."""

from collections import Counter
from typing import Annotated, Any

from pydantic import Field

from neovain.text import codec
from neovain.tools.editor.common import (
    InBuffer,
    Positive,
    ToolView,
    bad,
    editor_tool,
    excerpt,
    line_hash,
    span,
)
from neovain.tools.tool import Arguments, Data, Tool

_MOST_SELECTED = 100
_SEVERITIES = {1: "error", 2: "warning", 3: "info", 4: "hint"}
_SELECTION = "The selection, or the last one if not active."
_DIAGNOSTICS = "Of one buffer, or of all. lnum is from 0."
_HIGHLIGHT = "Point the user at lines, from 1, with notes. Replaces earlier highlights; [] clears."


class _CurrentArguments(Arguments):
    include_content: bool = False
    max_lines: Positive | None = None


class _ReadArguments(InBuffer):
    start: int = 0
    """From 0"""
    end: int = -1
    """Excluded"""


class _SearchArguments(InBuffer):
    pattern: Annotated[str, Field(min_length=1)]
    max_matches: Positive = 100


class Highlight(InBuffer):  # a docstring would be sent in the schema
    line: Positive
    end_line: Positive | None = None
    note: str | None = None


class _HighlightsArguments(Arguments):
    highlights: list[Highlight]


def _context(_: Arguments, view: ToolView) -> Data:
    buffers, current = view.buffers, view.editor.current
    listed = [(view.name_of(b) or b.label, b.modified) for b in buffers if b.is_listed]
    names = [f"{name} [+]" if modified else name for name, modified in listed]
    context: Data = {"tier": view.editor.tier, "mode": view.editor.mode, "open": names}
    if not current or current not in buffers:
        return context
    context |= view.facts(current)
    line = current.cursor["line"]
    first = max(line - 6, 0)
    nearby = view.editor.read(current, first, line + 5)[1]
    context["nearby"] = [f"{n}:{excerpt(text)}" for n, text in enumerate(nearby, first + 1)]
    if current.window:
        context["visible_lines"] = view.call("look.viewport", window=current.window)
    if selection := view.call("look.selection", buffer=current.id):
        context["selection"] = selection | {"lines": selection["lines"][:_MOST_SELECTED]}
    if diagnostics := view.call("look.diagnostics", buffers=[current.id]):
        context["diagnostics"] = Counter(_SEVERITIES.get(d["severity"]) for d in diagnostics)
    return context


def _current(given: _CurrentArguments, view: ToolView) -> Data:
    buffer = view.get()
    source = {"target_source": "current" if buffer.id == view.editor.focused else "last_file"}
    if not given.include_content:
        return view.facts(buffer) | source
    buffer, lines = view.editor.read(buffer, 0, given.max_lines or -1)
    is_cut = bool(given.max_lines) and len(lines) < buffer.line_count
    return view.facts(buffer) | source | view.text(lines) | {"truncated": is_cut}


def _list(_: Arguments, view: ToolView) -> Data:
    buffers = [
        view.facts(b) | {"visible": bool(b.window), "current": b == view.editor.current}
        for b in view.buffers
        if b.is_listed or b.window or b.modified
    ]
    return {"buffers": buffers, "count": len(buffers)}


def _read(given: _ReadArguments, view: ToolView) -> Data:
    if view.editor.tier == "privileged" or view.find(given.path, given.buffer_id):
        buffer = view.get(given.path, given.buffer_id)
        buffer, lines = view.editor.read(buffer, *span(given.start, given.end, buffer.line_count))
        found = {
            "buffer_id": buffer.id,
            "path": view.name_of(buffer),
            "line_count": buffer.line_count,
            "changedtick": buffer.changedtick,
            "language": buffer.filetype,
        }
    else:
        whole = _on_disk(given, view)
        lines = whole[slice(*span(given.start, given.end, len(whole)))]
        found = {"path": given.path, "line_count": len(whole)}
    return found | {"line_hash": line_hash(lines)} | view.text(lines)


def _search(given: _SearchArguments, view: ToolView) -> Data:
    buffer = view.find(given.path, given.buffer_id)
    where: Data = {"buffer": buffer.id} if buffer else {"lines": _on_disk(given, view)}
    pattern = rf"\m\C{given.pattern}"  # whatever the user's options are
    found = view.call("look.search", pattern=pattern, most=given.max_matches, **where)
    matches = [match | {"text": excerpt(match["text"])} for match in found["matches"]]
    return {"matches": matches, "count": found["count"]}


def _cursor(given: InBuffer, view: ToolView) -> Data:
    buffer = view.get(given.path, given.buffer_id)
    return buffer.cursor | {"buffer_id": buffer.id}


def _selection(_: Arguments, view: ToolView) -> Data:
    nowhere = {"line": 0, "col": 0}
    empty = {"start": nowhere, "finish": nowhere, "lines": [], "mode": "none"}
    return view.call("look.selection", buffer=view.get().id) or empty


def _diagnostics(given: InBuffer, view: ToolView) -> Data:
    buffers = [view.get(given.path, given.buffer_id)] if given.is_named else view.buffers
    items = view.call("look.diagnostics", buffers=[buffer.id for buffer in buffers])
    if not given.is_named:
        for item in items:
            item["path"] = view.name_of(view.editor.buffers[item["bufnr"]])
    return {"diagnostics": items}


def _highlight(given: _HighlightsArguments, view: ToolView) -> Data:
    highlights = []
    for each in given.highlights:
        buffer, last = view.get(each.path, each.buffer_id), each.end_line or each.line
        if not each.line <= last <= buffer.line_count:
            raise bad("line", f"{buffer.label} has no lines {each.line} to {last}")
        note = {"note": each.note} if each.note else {}
        highlights.append({"buffer": buffer.id, "line": each.line, "end_line": last, **note})
    view.call("point.show", highlights=highlights)
    return {"count": len(highlights)}


def _on_disk(given: InBuffer, view: ToolView) -> list[str]:
    path = view.existing(given.path or "")
    return codec.decode(given.path or "", view.workspace.read(path), None).lines


TOOLS: list[Tool[Any]] = [
    editor_tool("context", "What the user is looking at, and the tier.", Arguments, _context),
    editor_tool("buffer_current", "The buffer that the user is in.", _CurrentArguments, _current),
    editor_tool("buffer_list", "The open buffers.", Arguments, _list),
    editor_tool("buffer_read", "A buffer's text, with unsaved changes.", _ReadArguments, _read),
    editor_tool("search", "Find a Vim pattern in a buffer.", _SearchArguments, _search),
    editor_tool("cursor_get", "The cursor's line and byte column, from 1.", InBuffer, _cursor),
    editor_tool("selection_get", _SELECTION, Arguments, _selection),
    editor_tool("diagnostics_get", _DIAGNOSTICS, InBuffer, _diagnostics),
    editor_tool("highlight", _HIGHLIGHT, _HighlightsArguments, _highlight),
]

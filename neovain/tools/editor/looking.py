"""The commands of the safe tier."""

from collections import Counter
from typing import Annotated, Any

from pydantic import Field

from neovain.editor.view import View
from neovain.text import codec
from neovain.tools.editor.command import (
    Command,
    Data,
    Nothing,
    Positive,
    Target,
    bad,
    excerpt,
    facts,
    line_hash,
    span,
)
from neovain.tools.table import Arguments

_MOST_SELECTED = 100
_SEVERITIES = {1: "error", 2: "warning", 3: "info", 4: "hint"}


class Current(Arguments):
    include_content: bool = False
    max_lines: Positive | None = None


class Read(Target):
    start: int = 0
    """From 0"""
    end: int = -1
    """Excluded"""


class Search(Target):
    pattern: Annotated[str, Field(min_length=1)]
    max_matches: Positive = 100


class Highlight(Target):
    line: Positive
    end_line: Positive | None = None
    note: str | None = None


class Highlights(Arguments):
    highlights: list[Highlight]


def _context(_: Nothing, view: View) -> Data:
    buffers, current = view.buffers, view.editor.current
    context: Data = {
        "tier": view.editor.tier,
        "mode": view.editor.mode,
        "open": [
            (view.name_of(b) or b.label) + " [+]" * b.modified for b in buffers if b.is_listed
        ],
    }
    if not current or current not in buffers:
        return context
    context |= facts(view, current)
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


def _current(given: Current, view: View) -> Data:
    buffer = view.get()
    source = {"target_source": "current" if buffer.id == view.editor.focused else "last_file"}
    if not given.include_content:
        return facts(view, buffer) | source
    buffer, lines = view.editor.read(buffer, 0, given.max_lines or -1)
    is_cut = bool(given.max_lines) and len(lines) < buffer.line_count
    return facts(view, buffer) | source | _text(lines) | {"truncated": is_cut}


def _list(_: Nothing, view: View) -> Data:
    buffers = [
        facts(view, b) | {"visible": bool(b.window), "current": b == view.editor.current}
        for b in view.buffers
        if b.is_listed or b.window or b.modified
    ]
    return {"buffers": buffers, "count": len(buffers)}


def _read(given: Read, view: View) -> Data:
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
    return found | {"line_hash": line_hash(lines)} | _text(lines)


def _search(given: Search, view: View) -> Data:
    buffer = view.find(given.path, given.buffer_id)
    where: Data = {"buffer": buffer.id} if buffer else {"lines": _on_disk(given, view)}
    pattern = rf"\m\C{given.pattern}"  # whatever the user's options are
    found = view.call("look.search", pattern=pattern, most=given.max_matches, **where)
    matches = [match | {"text": excerpt(match["text"])} for match in found["matches"]]
    return {"matches": matches, "count": found["count"]}


def _cursor(given: Target, view: View) -> Data:
    buffer = view.get(given.path, given.buffer_id)
    return buffer.cursor | {"buffer_id": buffer.id}


def _selection(_: Nothing, view: View) -> Data:
    nowhere = {"line": 0, "col": 0}
    empty = {"start": nowhere, "finish": nowhere, "lines": [], "mode": "none"}
    return view.call("look.selection", buffer=view.get().id) or empty


def _diagnostics(given: Target, view: View) -> Data:
    buffers = [view.get(given.path, given.buffer_id)] if given.is_named else view.buffers
    items = view.call("look.diagnostics", buffers=[buffer.id for buffer in buffers])
    for item in () if given.is_named else items:
        item["path"] = view.name_of(view.editor.buffers[item["bufnr"]])
    return {"diagnostics": items}


def _highlight(given: Highlights, view: View) -> Data:
    highlights = []
    for each in given.highlights:
        buffer, last = view.get(each.path, each.buffer_id), each.end_line or each.line
        if not each.line <= last <= buffer.line_count:
            raise bad("line", f"{buffer.label} has no lines {each.line} to {last}")
        note = {"note": each.note} if each.note else {}
        highlights.append({"buffer": buffer.id, "line": each.line, "end_line": last, **note})
    view.call("point.show", highlights=highlights)
    return {"count": len(highlights)}


def _on_disk(given: Target, view: View) -> list[str]:
    path = view.existing(given.path or "")
    return codec.decode(given.path or "", view.workspace.read(path), None).lines


def _text(lines: list[str]) -> Data:
    return {"content": "\n".join(lines), "lines": lines}


COMMANDS: list[Command[Any]] = [
    Command("context", "What the user is looking at, and the tier.", Nothing, _context),
    Command("buffer.current", "The buffer that the user is in.", Current, _current),
    Command("buffer.list", "The open buffers.", Nothing, _list),
    Command("buffer.read", "A buffer's text, with unsaved changes.", Read, _read),
    Command("search", "Find a Vim pattern in a buffer.", Search, _search),
    Command("cursor.get", "The cursor's line and byte column, from 1.", Target, _cursor),
    Command("selection.get", "The selection, or the last one if not active.", Nothing, _selection),
    Command("diagnostics.get", "Of one buffer, or of all. lnum is from 0.", Target, _diagnostics),
    Command(
        "highlight",
        "Point the user at lines, from 1, with notes. Replaces earlier highlights; [] clears.",
        Highlights,
        _highlight,
    ),
]

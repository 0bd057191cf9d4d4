"""Python, as `ruff format` and Black lay it out. ruff itself is asked."""

import os
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from neovain.edits.formatting import Changed
from neovain.store.paths import Workspace
from neovain.syntax.formatter_settings import RUFF, formatter_line_lengths, setting, settings_text
from neovain.text.diff import diff_lines
from neovain.text.lines import LineEdit, Region

_MOST_LINES = 10_000
_MOST_UNFORMATTED = 0.02  # of a file's lines: Black and ruff differ a little


class _Formatted(NamedTuple):
    file: Changed
    lines: list[str]
    old_size: int
    unformatted: set[str]
    """The lines that ruff would have changed before the edit."""


def reflow(files: list[Changed], workspace: Workspace) -> None:
    settings = cache(lambda folder: settings_text(folder, RUFF, workspace.base))
    by_settings: dict[str, list[Changed]] = {}
    for file in files:
        text = settings(os.path.dirname(file.document.path))
        width = min(formatter_line_lengths(text))
        if len(file.document.lines) <= _MOST_LINES and _may_need_it(file, width):
            by_settings.setdefault(text, []).append(file)
    models = [file for file in files if file.original][:1]
    for text, own in by_settings.items():
        tries = [_format(own, _options(text, n), models) for n in formatter_line_lengths(text)]
        # The length that the files already follow best. In a tie, the shorter breaks no limit.
        for result in min(tries, key=lambda results: sum(len(r.unformatted) for r in results)):
            if len(result.unformatted) <= _MOST_UNFORMATTED * result.old_size:
                _take_changed_statements(result)


def _options(settings: str, length: int) -> tuple[str, ...]:
    options = [f"line-length={min(length, 320)}", "format.quote-style='preserve'"]
    if width := setting(settings, "indent-width", "[1-8]"):
        options.append(f"indent-width={width}")
    if setting(settings, "indent-style", "tab"):
        options.append("format.indent-style='tab'")
    if setting(settings, "skip[-_]magic[-_]trailing[-_]comma", "true"):
        options.append("format.skip-magic-trailing-comma=true")
    return (*(word for option in options for word in ("--config", option)),)


def _may_need_it(file: Changed, width: int) -> bool:
    """Whether a line is too long, or is one of several in brackets. Starting ruff takes 10 ms."""
    lines, known = file.document.lines, {*file.original}
    for _, _, start, stop in file.edits:
        if start < stop and known.issuperset(lines[start:stop]):
            continue
        if any(len(line.expandtabs(4)) > width for line in lines[start:stop]):
            return True
        for line in map(str.strip, lines[max(start - 1, 0) : stop + 1]):
            is_piece = line.startswith((")", "]", "}", ".", "and ", "or ", "+ ", "for ", "else "))
            if line.endswith(("(", "[", "{", ",")) or (is_piece and not line.startswith("for ")):
                return True
    return False


def _format(
    files: list[Changed], options: tuple[str, ...], models: list[Changed]
) -> list[_Formatted]:
    """A new file counts as formatted if its model, a file that was there, does."""
    from neovain.references.languages.python.ruff import formatted

    olds = [file.original or [*models, file][0].original for file in files]
    texts = [
        (f.document.path, lines)
        for f, old in zip(files, olds, strict=True)
        for lines in (old, f.document.lines)
    ]
    results = formatted(texts, options)
    return [
        _Formatted(file, now, len(old), _changed_lines(old, was))
        for file, old, was, now in zip(files, olds, results[::2], results[1::2], strict=True)
    ]


def _changed_lines(old: list[str], new: list[str]) -> set[str]:
    return {line for start, stop, _, _ in diff_lines(old, new).edits for line in old[start:stop]}


def _take_changed_statements(result: _Formatted) -> None:
    file, now, _, unformatted = result
    lines = file.document.lines
    rows = {row for _, _, c, d in file.edits for row in range(c - (c == d), max(d, c + 1))}
    edits = [
        LineEdit(a, b, now[c:d])
        for a, b, c, d in _whole(diff_lines(lines, now).edits, lines, now)
        if not rows.isdisjoint(range(a - 1, b + 1)) and unformatted.isdisjoint(lines[a:b])
        if not rows.isdisjoint(range(a, b)) or _is_within_brackets(lines, a, b)
    ]
    file.document.edit(edits)


def _is_within_brackets(lines: list[str], start: int, stop: int) -> bool:
    return start == stop or lines[stop - 1].rstrip().endswith(("(", "[", "{", ","))


def _whole(edits: list[Region], old: list[str], new: list[str]) -> Iterator[Region]:
    """Join the edits of one statement, such as the two that put it in parentheses."""
    pending: Region | None = None
    for a, b, c, d in edits:
        is_first = not pending
        pending = (pending[0], b, pending[2], d) if pending else (a, b, c, d)
        went, came = "".join(old[pending[0] : b]), "".join(new[pending[2] : d])
        if _depth(went) == _depth(came) and (is_first or _size(went) == _size(came)):
            yield pending
            pending = None


def _depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _size(text: str) -> int:
    """Without what a formatter may add or take away."""
    return len(text) - sum(map(text.count, " \t,()"))

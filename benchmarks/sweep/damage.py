"""Edit a file that has a syntax error somewhere else: the same must happen, or nothing."""

from collections import Counter
from contextlib import suppress
from functools import partial

from neovain.messages.errors import EditFailed
from sweep import editing
from sweep.file import is_position
from sweep.oracle import Wrong, check_same_lines

_SLIPS = (
    lambda line: line[:-1] if line[-1] in ")]}:{(" else f"{line})",
    lambda line: f"{line} (",
    lambda line: f'{line} "',
    lambda line: f"{line} = = 1",
)


def with_an_error(file, name):
    other = file.pick(file.siblings(name), name)
    if not (other and file.source.parses) or is_position(f"{name} {other}"):
        return
    counts = Counter(file.lines)
    edited = [file.source.rows(file.spans[each]) for each in (name, other)]
    rows = [
        row
        for row in file.source.code_rows
        if counts[file.lines[row]] == 1 and not any(a <= row + 1 <= b for a, b in edited)
    ]
    # Errors mislead a parser most about what stands near them.
    rows = sorted(rows, key=lambda row: abs(row - edited[0][0]))[:40]
    for step in (f":Delete! {name}", f":Swap {name} {other}") if rows else ():
        line = file.lines[file.pick(rows, step)]
        slipped = {line: file.pick(_SLIPS, step, line)(line.rstrip())}
        with suppress(EditFailed):  # which is counted by name
            clean = editing.edited(file.path, file.lines, step)
            before, after = ([slipped.get(x, x) for x in each] for each in (file.lines, clean))
            judge = partial(_check, after, f"line {file.lines.index(line) + 1}: {slipped[line]}")
            file.attempt("with an error", step, judge, on=before, edit=editing.checked)


def _check(expected, slip, lines):
    try:
        check_same_lines(expected, lines)
    except Wrong as wrong:
        raise Wrong(f"{wrong}, with {slip}") from None

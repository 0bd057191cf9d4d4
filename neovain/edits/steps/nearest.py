"""Say why an exact passage of several lines was not found."""

from collections import Counter
from collections.abc import Iterator

from neovain.edits.steps.hints import differences, nearest_lines, visible
from neovain.messages.wording import counted, numbered, quote
from neovain.text.lines import indent_of

_VOTES = 4
"""How many copies of one line may vote, which keeps the work linear."""


def explain_absence(old: list[str], lines: list[str], *, whole: bool) -> list[str]:
    if not (nearest := nearest_passage([lines], old)):
        return []
    rows, notes = compare(old, lines, nearest[1], whole=whole)
    return ["nearest:", *numbered(lines, [row + 1 for row in rows]), *notes]


def nearest_passage(files: list[list[str]], old: list[str]) -> tuple[int, int] | None:
    """The file and the row where `old` would start: each line like one of its own has a vote."""
    indexes: dict[str, list[int]] = {}
    for index, line in enumerate(old):
        indexes.setdefault(line.strip(), []).append(index)
    indexes.pop("", None)
    votes: Counter[tuple[int, int]] = Counter()
    for file, lines in enumerate(files):
        for row, line in enumerate(map(str.strip, lines)):
            for index in indexes.get(line, ())[:_VOTES]:
                votes[file, row - index] += len(line)
    longest = max(old, key=lambda line: len(line.strip()))
    # A lone `}` in common is no likeness.
    if votes and max(votes.values()) * 2 >= len(longest.strip()):
        return votes.most_common(1)[0][0]
    starts = [(file, row - old.index(longest)) for file, row in nearest_rows(files, longest)]
    return max(starts, key=votes.__getitem__, default=None)


def nearest_rows(files: list[list[str]], wanted: str) -> Iterator[tuple[int, int]]:
    """The file and the row of up to three lines like `wanted`, the best first."""
    for number in nearest_lines(wanted, [line for lines in files for line in lines]):
        for file, lines in enumerate(files):
            if number <= len(lines):
                yield file, number - 1
                break
            number -= len(lines)


def compare(
    old: list[str], lines: list[str], first: int, *, whole: bool
) -> tuple[range, list[str]]:
    """Give the rows around the first difference, and words for it.

    Unless it is of `whole` lines, the old text may start and end within a line.
    """

    def agrees(index: int) -> bool:
        if not 0 <= first + index < len(lines):
            return False
        line = lines[first + index]
        if whole or 0 < index < len(old) - 1:
            return line == old[index]
        return line.startswith(old[index]) if index else line.endswith(old[0])

    index = next((index for index in range(len(old)) if not agrees(index)), 0)
    row = first + index
    rows = range(max(first, row - 2, 0), min(first + len(old), row + 3, len(lines)))
    if not 0 <= row < len(lines):
        return rows, [f"the old text runs past the {'start' if row < 0 else 'end'} of the file"]
    note = f"line {row + 1} is the first to differ; the old text has {quote(old[index])}"
    return rows, ([note] if len(old) > 1 else []) + list(_invisible(old[index], row + 1, lines))


def _invisible(wanted: str, number: int, lines: list[str]) -> Iterator[str]:
    line = lines[number - 1]
    if visible(wanted) == visible(line):
        if wanted.strip() and _indent(line) != _indent(wanted):
            yield f"line {number} is indented by {_indent(line)}, the old text by {_indent(wanted)}"
            return
        if wanted.strip() != line.strip() and wanted.split() == line.split():
            yield "the spacing within the line differs"
    if wanted != wanted.rstrip() and line == line.rstrip():
        yield "the old text's line ends in whitespace"
    yield from differences(wanted, number, lines, "the old text")


def _indent(line: str) -> str:
    indent = indent_of(line)
    counts = [(indent.count("\t"), "tab"), (indent.count(" "), "space")]
    return " and ".join(counted(n, noun) for n, noun in counts if n) or "nothing"

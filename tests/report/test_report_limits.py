"""The choice between diff and summary, the budgets, and very large input."""

import pytest
from reporting import describe

from neovain.messages.diagnostics import Diagnostic
from neovain.text import Text
from neovain.text.drafts import Revision


def numbered(count: int, word: str = "line") -> list[str]:
    return [f"{word} {n}" for n in range(count)]


def is_diff(before: list[str], after: list[str], context: int = 2) -> bool:
    return describe([Revision("f", Text(before), Text(after))], context=context).text.startswith(
        "--- f\n"
    )


def test_sixty_changed_lines_are_the_most_in_a_diff() -> None:
    assert is_diff(["a"], ["a", *numbered(60)])
    assert not is_diff(["a"], ["a", *numbered(61)])


@pytest.mark.parametrize("context", [0, 2, 9])
def test_eighty_rows_at_the_usual_context_are_the_most_in_a_diff(context: int) -> None:
    old = numbered(200)
    for edits, expected in ((11, True), (12, False)):
        new = [f"{n}!" if n % 10 == 5 and n < 10 * edits else line for n, line in enumerate(old)]
        assert is_diff(old, new, context) == expected


def test_a_long_line_gives_a_clipped_summary() -> None:
    line = "word " * 1_000_000
    report = describe([Revision("f", Text([line + "a"]), Text([line + "b"]))]).text
    assert "  +1:...word word word word b\n" in report
    assert len(report) < 600
    assert not is_diff(["x" * 2001, "a"], ["x" * 2001, "b"])


def test_the_callers_warnings_come_first() -> None:
    mine = Diagnostic("warning", "test", "mine: too")
    change = describe([Revision("f", Text(["a"]), Text(["b", ""]))], diagnostics=[mine])
    ending = "file ends with 2 newlines, was 1 (1 blank line at the end)"
    assert change.warnings == ["mine: too", ending]
    assert change.text.endswith(f"+\n\nWARNING: mine: too\nWARNING: {ending}\n")


def test_text_that_looks_like_a_warning_is_none() -> None:
    assert (
        describe(
            [Revision("WARNING: f", Text(["a"]), Text([" WARNING: b"]))], mode="summary"
        ).warnings
        == []
    )


def test_a_created_file_draws_no_warning() -> None:
    change = describe([Revision("f", None, Text(numbered(100)))])
    assert change.text.startswith("f: +100 -0 lines in 1 hunk; 0 -> 100 lines\n")
    assert change.warnings == []


@pytest.mark.parametrize(
    ("before", "after", "row"),
    [
        (b"a\r\nb\r\n", b"a\nb\n", "line endings: CRLF -> LF on 2 lines"),
        (b"a\r\nb\nc\n", b"new\na\nb\nc\n", "line endings: CRLF -> LF on 1 line"),
        (b"a\rb\r", b"a\nb\n", "line endings: CR -> LF on 2 lines"),
        (b"\xef\xbb\xbfa\n", b"a\n", "byte order mark removed"),
        (b"a\n", b"a", "WARNING: file ends with 0 newlines, was 1"),
        (b"\n", b"\n\n", "the lines that changed are not described here; --diff full prints them"),
    ],
)
def test_invisible_changes(before: bytes, after: bytes, row: str) -> None:
    report = describe([Revision("f", Text.decode(before), Text.decode(after))], mode="summary").text
    assert report.splitlines()[2] == row


def test_running_out_of_time() -> None:
    before, after = Text(numbered(3000)), Text(numbered(3000)[::-1])
    rows = describe([Revision("f", before, after)], seconds=-1).text.splitlines()
    assert rows[0] == "f: about +3000 -3000 lines, counted roughly; 3000 -> 3000 lines"
    note = "note: the time ran out before the change was analysed and its layout checked"
    assert rows[2] == note

    change = describe([Revision("f", before, after)], mode="full", seconds=-1)
    assert change.text.count("\n+") == 3000  # with the header
    assert change.text.endswith(f"\n\n{note}\n")


def test_counts_are_exact_in_a_large_file() -> None:
    old = [f"{'rare' if n % 100 == 0 else 'x'}_ = rare{n}" for n in range(200_000)]
    new = [line.replace("rare_", "new_") for line in old]
    new = new[:20_000] + new[60_000:] + new[20_000:60_000]
    change = describe([Revision("f", Text(old), Text(new))], seconds=60)
    assert change.text.startswith("f: +41600 -41600 lines")
    assert "\nreplaced on 2000 lines: rare_ -> new_ (none left)\n" in change.text
    assert "\nmoved 40000 lines: 20001-60000 -> 160001-200000  (" in change.text


@pytest.mark.parametrize("edits", [5, 200])
def test_counts_are_exact_among_identical_lines(edits: int) -> None:
    old = ["same"] * 50_000
    new = old.copy()
    for n in range(edits):
        new.insert(n * 50_000 // edits + 7, f"other {n}")
    change = describe([Revision("f", Text(old), Text(new))], "summary", seconds=60)
    assert change.text.startswith(f"f: +{edits} -0 lines")
    assert not change.warnings

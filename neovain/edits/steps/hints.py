"""Say why a pattern found nothing, so that the next call can be right."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from heapq import nlargest

from neovain.edits.steps.patterns import as_literal, from_perl, plain_text
from neovain.messages.wording import numbered

Finder = Callable[[str], list[int]]
"""Gives the first few lines that match a pattern; none if the pattern is invalid."""

_LOOKALIKES = {"\t": " ", "\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": "", "\r": ""}
_LOOKALIKES |= {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "−": "-", "\0": ""}
_PLAIN = str.maketrans(_LOOKALIKES)
_NAMES = {"\t": "a tab", "\r": "a carriage return", "\0": "a NUL (UTF-16? pass --encoding)"}
_NAMES |= {char: f"a curly quote ({char})" for char in "‘’“”"}
_WIDTH = 300


def explain_miss(pattern: str, lines: list[str], find: Finder) -> list[str]:
    for reading, respelled in _other_readings(pattern):
        if respelled != pattern and (found := find(respelled)):
            return [f"it would match {reading}: {respelled}", *numbered(lines, found[:3])]
    wanted = plain_text(pattern)
    nearest = nearest_lines(wanted, lines)
    if not nearest:
        return []
    return ["nearest:", *numbered(lines, nearest), *differences(wanted, nearest[0], lines)]


def nearest_lines(wanted: str, lines: list[str]) -> list[int]:
    """Number up to three lines that hold something like `wanted`, the best first."""
    wanted = visible(wanted)[:_WIDTH]
    if not wanted:
        return []
    # Counting shared pieces is cheap, and leaves few lines for the careful comparison.
    starts = range(0, max(len(wanted) - 2, 1), max(len(wanted) // 12, 1))
    pieces = {wanted[start : start + 3] for start in starts}
    shared = [0] * len(lines)
    for piece in pieces:
        for index in [i for i, line in enumerate(lines) if piece in line]:
            shared[index] += 1
    shortlist = nlargest(50, range(len(lines)), key=shared.__getitem__)
    scores = {index: _likeness(wanted, visible(lines[index][:_WIDTH])) for index in shortlist}
    best = nlargest(3, scores, key=scores.__getitem__)
    return [index + 1 for index in best if scores[index] >= max(0.6, scores[best[0]] - 0.1)]


def _likeness(wanted: str, line: str) -> float:
    blocks = SequenceMatcher(None, wanted, line, autojunk=False).get_matching_blocks()
    shared = sum(block.size for block in blocks if block.size > 1 or len(wanted) < 5)
    return shared / len(wanted) - len(line) / 5000


def visible(text: str) -> str:
    """The same for all texts that look alike."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN).split())


def _other_readings(pattern: str) -> Iterator[tuple[str, str]]:
    single = pattern.replace("\\\\", "\\")
    yield "without its doubled backslashes", single
    yield "as a literal", as_literal(pattern)
    if not pattern.startswith("\\v"):
        yield "as a Perl-style regex, which in Vim is", from_perl(pattern)
        yield "as a Perl-style regex without doubled backslashes, in Vim", from_perl(single)
    yield "if case were ignored", "\\c" + pattern
    if pattern.startswith("^"):
        yield "with an indent", "^\\s*" + pattern[1:].lstrip(" ")


def differences(
    wanted: str, number: int, lines: list[str], called: str = "the pattern"
) -> Iterator[str]:
    """Name what the eye cannot see."""
    line = lines[number - 1][:_WIDTH]
    if re.search("[\udc80-\udcff]", line) and not wanted.isascii():
        yield f"line {number} is not UTF-8; name the file's encoding with --encoding"
    if visible(wanted) not in visible(line):
        return
    for owner, one, other in ((f"line {number}", line, wanted), (called, wanted, line)):
        for char in _LOOKALIKES:
            if char in one and char not in other:
                name = _NAMES.get(char) or f"U+{ord(char):04X} {unicodedata.name(char)}"
                yield f"{owner} has {name}"
        if not unicodedata.is_normalized("NFC", one):
            yield f"{owner} has an accent written as a separate character"
    if line != line.rstrip(" \t"):
        yield f"line {number} ends in whitespace"

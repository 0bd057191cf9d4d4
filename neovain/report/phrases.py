"""Put replacements into words: `OLD -> NEW`, on how many lines, and how many still have OLD."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import NamedTuple

from neovain.messages.wording import clip, counted
from neovain.report.replacements import Swap, Swaps, is_word, split_pair, tokens, whole_tokens

_MOST_ROWS = 5
_EXAMPLES = 24
_HOLE = "\n"  # stands for text that varies from line to line; no line can hold it


class ReplacedLine(NamedTuple):
    """A line that replacements explain. `file` tells the lines of different files apart."""

    file: int
    number: int
    swaps: Swaps
    before: str
    after: str


def replacement_rows(replaced: list[ReplacedLine], texts: list[list[str]]) -> list[str]:
    """`texts` are the new lines of each file, where what is left of OLD is counted."""

    def extent(lines: Collection[ReplacedLine]) -> str:
        files = f" in {counted(len({line.file for line in lines}), 'file')}"
        return counted(len(lines), "line") + (files if len(texts) > 1 else "")

    found = sorted(_replacements(replaced), key=lambda each: (-len(each[2]), each[2][0]))
    rows = [
        f"replaced on {extent(lines)}: {_shown(went)} -> {_shown(came)}"
        + _remainder(went, came, texts)
        for went, came, lines in found[:_MOST_ROWS]
    ]
    if rest := found[_MOST_ROWS:]:
        others = {line for _, _, lines in rest for line in lines}
        rows.append(f"... {counted(len(rest), 'more replacement')} on {extent(others)}")
    return rows


def _replacements(replaced: list[ReplacedLine]) -> Iterator[tuple[str, str, list[ReplacedLine]]]:
    """Swaps that always come together are one replacement."""
    lines_with: defaultdict[Swaps, list[ReplacedLine]] = defaultdict(list)
    for line in replaced:
        lines_with[line.swaps].append(line)
    patterns_with: defaultdict[Swap, list[Swaps]] = defaultdict(list)
    for pattern in lines_with:
        for swap in pattern:
            patterns_with[swap].append(pattern)
    together: defaultdict[tuple[Swaps, ...], list[Swap]] = defaultdict(list)
    for swap, patterns in patterns_with.items():
        together[tuple(patterns)].append(swap)

    for key, swaps in together.items():
        lines = sorted([line for pattern in key for line in lines_with[pattern]])
        for went, came in _phrases(swaps, lines):
            yield went, came, lines


def _phrases(swaps: list[Swap], lines: list[ReplacedLine]) -> list[Swap]:
    if len(swaps) == 1 and all(part.strip() for part in swaps[0]):
        return swaps
    sample = lines[:: len(lines) // _EXAMPLES + 1]
    pairs = [(line.before.strip()[:1000], line.after.strip()[:1000]) for line in sample]
    examples = [found for pair in pairs if (found := _surroundings(swaps, *pair))]
    if not examples:
        return swaps
    head, *middles, tail = zip(*examples, strict=True)
    joints = [_shared(texts) for texts in middles]
    renames = all(is_word(went) and is_word(came) for went, came in swaps)
    if renames and any(_HOLE in joint or _has_word(joint) for joint in joints):
        return swaps

    went, came = (
        "".join(map(str.__add__, side, [*joints, ""])) for side in zip(*swaps, strict=True)
    )
    # What was only added or only removed means little without its neighbours.
    bare = not (went.strip() and came.strip())
    before = _context(head, -1) if bare else ""
    after = _context(tail, 1) if bare else _closing(went, came, tail)
    if _has_word(before) != _has_word(after) and bare:
        before, after = (text if _has_word(text) else "" for text in (before, after))
    return [(before + went + after, before + came + after)]


def _surroundings(swaps: list[Swap], before: str, after: str) -> list[str] | None:
    """Give the text before, between and after the first place where a line has `swaps`."""
    shared, found = split_pair(before, after)
    for start in range(len(found)):
        if found[start : start + len(swaps)] == swaps:
            return shared[start : start + len(swaps) + 1]
    return None


def _common(texts: tuple[str, ...], step: int) -> list[str]:
    """List the tokens that all texts begin with, or (last first) end with if `step` is -1."""
    columns = zip(*(tokens(text)[::step] for text in texts), strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def _shared(texts: tuple[str, ...]) -> str:
    if len(set(texts)) == 1:
        return texts[0]
    start = "".join(_common(texts, 1))
    rests = tuple(text[len(start) :] for text in texts)
    return start + _HOLE + "".join(_common(rests, -1)[::-1])


def _context(texts: tuple[str, ...], step: int) -> str:
    near = _common(texts, step)[:3]
    if not near:
        return _HOLE if any(texts) else ""
    words = [n for n, token in enumerate(near) if is_word(token)]
    return "".join(near[: words[0] + 1 if words else 1][::step])


def _closing(went: str, came: str, tails: tuple[str, ...]) -> str:
    """Complete `f(x` to `f(x)` where every line goes on that way."""
    for opener, closer in ("()", "[]", "{}"):
        unclosed = all(text.count(opener) > text.count(closer) for text in (went, came))
        if unclosed and all(tail.startswith(closer) for tail in tails):
            return closer
    return ""


def _has_word(text: str) -> bool:
    return any(map(is_word, text))


def _shown(text: str) -> str:
    shown = clip(text.replace(_HOLE, "..."), 60)
    return shown if shown and shown == shown.strip() else f'"{shown}"'


def _remainder(went: str, came: str, texts: list[list[str]]) -> str:
    pieces = [piece for piece in went.split(_HOLE) if piece]
    if not pieces or (_HOLE in went and not _has_word(went)):
        return ""
    longest = max(pieces, key=len)
    left = [line for lines in texts for line in lines if longest in line]
    if left and all(piece in came for piece in pieces):  # NEW holds OLD, and does not count
        done = [piece for piece in came.split(_HOLE) if piece]
        left = [line for line in left if not all(piece in line for piece in done)]
    for piece in pieces:
        left = list(filter(whole_tokens(piece).search, left))
    if not left:
        return " (none left)"
    verb = "has" if len(left) == 1 else "have"
    return f" ({counted(len(left), 'line')} still {verb} {_shown(went)})"

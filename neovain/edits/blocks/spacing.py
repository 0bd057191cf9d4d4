"""How many blank lines stand between two blocks: as many as between their like nearby."""

import re
from collections import Counter
from itertools import pairwise

from neovain.syntax.blocks import Block, Body
from neovain.syntax.language import Language
from neovain.syntax.nodes import COMMENT
from neovain.text.lines import blanks_above, blanks_below, indent_of

HEADER, SMALL, BIG = "header", "small", "big"
_COMMENT = rf"{COMMENT}|\s*---"
_LEAD = r"\s*#\[.*\]|(?:static |unsigned |struct )*(?:void|int|char|long|\w+_t)[ *]*"
"""An attribute, or a return type in C, on a line of its own."""
_REACH = 8  # members on each side that set the example


def weight(language: Language, lines: list[str]) -> str:
    """`lines` are those of one block, without the comments above it."""
    head = lines[0].strip()
    if language.header and re.match(language.header, head):
        return HEADER
    if language.docstring and re.match(language.docstring, head) and head[-1] != ",":
        return HEADER
    if language.spaced:
        return BIG if re.match(language.spaced, head) else SMALL
    return BIG if len(lines) > 1 or re.search(r"\).*\{.*\}$", head[:200]) else SMALL


def block_weight(block: Block) -> str:
    return weight(block.language, block.document.lines[block.start[0] : block.code_end[0] + 1])


def edge_weights(language: Language, lines: list[str]) -> tuple[str, str]:
    """For the first and the last block of some text, judged by indent alone."""
    code = [line for line in lines if line.strip() and not re.match(_COMMENT, line)]
    if not code or language.is_prose:
        return weight(language, lines), weight(language, lines[-1:])
    outer = indent_of(code[0])
    starts = [i for i, line in enumerate(code) if re.match(rf"{outer}(?!end\b)[^\s)\]}}{{]", line)]
    starts = [i for i in starts if not (i and re.fullmatch(_LEAD, code[i - 1]))]
    second = starts[1] if len(starts) > 1 and not code[0].lstrip().startswith("@") else len(code)
    return weight(language, code[:second]), weight(language, code[starts[-1] if starts else 0 :])


def even_gap(one: Block, other: Block) -> int | None:
    """The gap on every side of two siblings, if it is the same. Reordering them keeps it."""
    if one.document is not other.document or one.body.node != other.body.node:
        return None
    pairs = [pair for b in (one, other) for pair in pairwise((b.neighbour(-1), b, b.neighbour(1)))]
    lines, gaps = one.document.lines, set()
    for upper, lower in pairs:
        if upper and lower:  # a comment that stands alone between them has a gap on each side
            gaps |= {blanks_below(lines, upper.last), blanks_above(lines, lower.first)}
    needs_room = one.language.spaced and block_weight(one) != block_weight(other)
    return gaps.pop() if len(gaps) == 1 and not (needs_room and 0 in gaps) else None


class Spacing:
    """The gaps that are usual around the member at `index`."""

    def __init__(self, body: Body, index: int, origin: "Spacing | None" = None) -> None:
        """`origin` is where a block came from: it may have been the only example."""
        self._body = body
        indexes = range(max(index - _REACH, 0), min(index + _REACH + 1, len(body.members)))
        body.need(index - _REACH - 1, index + _REACH + 1)
        nearby = [(block, block_weight(block)) for block in (Block(body, i) for i in indexes)]
        self._seen: dict[str, Counter[int]] = {}
        self._indent = nearby[0][0].indent
        for (upper, above), (lower, below) in pairwise(nearby):
            if body.language.spaced and (above, below) == (SMALL, HEADER):
                continue  # an import needs room below it, whatever it has above
            if lower.first > upper.last and not (upper.name and upper.name == lower.name):
                gap = blanks_below(body.document.lines, upper.last)
                self._seen.setdefault(_pairing(above, below), Counter())[gap] += 1
        if origin and origin._indent == self._indent and origin._body.document is body.document:
            for pairing, seen in origin._seen.items():  # no sum: the two may see the same gaps
                self._seen[pairing] = seen | self._seen.get(pairing, Counter())

    def between(self, above: str, below: str) -> int:
        body, pairing = self._body, _pairing(above, below)
        top, nested = body.language.gaps
        gaps = {BIG: nested if body.owner else top, HEADER: int(not body.is_local), SMALL: 0}
        holds_statements = body.is_local and not (body.owner and body.owner.role == "type")
        is_tight = body.is_list or body.node.type in body.language.tight
        usual = 0 if is_tight or (holds_statements and not body.language.spaced) else gaps[pairing]
        seen = self._seen.get(pairing) or Counter([usual])
        return max(seen, key=lambda gap: (seen[gap], gap == usual, -gap))


def _pairing(above: str, below: str) -> str:
    return BIG if BIG in (above, below) else SMALL if above == below else HEADER

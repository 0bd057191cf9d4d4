"""Which of a match's line breaks, comments and trailing commas go where in its result."""

import re
from difflib import SequenceMatcher
from functools import cache

from neovain.edits.verbs.rewrite.pattern import CLOSERS, OPENERS, MatchedToken, Token, outermost

ByteSpan = tuple[int, int]


class GapCarrier:
    """Hands what stood between the pattern's tokens on to their counterparts in the result."""

    def __init__(
        self, source: bytes, pieces: tuple[MatchedToken, ...], result: list[Token]
    ) -> None:
        self.source, self.pieces, self.result = source, pieces, result
        self.pattern = [piece.token for piece in pieces]
        self.counterparts = _counterparts(tuple(self.pattern), tuple(result))
        self.comments: dict[bytes, list[ByteSpan]] = {}
        """The comment that ends a capture's line goes where the capture goes."""
        self._with_comment: set[int] = set()
        for index in range(1, len(pieces)):
            owner = self.pattern[index - 1 - (self.pattern[index - 1].text == b",")]
            start, end = self._gap(index)
            found = re.match(rb"(\s*?[,;])?([ \t]*[^\s,;].*)\n", source[start:end])
            if found and owner.is_variable:
                span = start + found.start(2), start + found.end(2)
                self.comments.setdefault(owner.text, []).append(span)
                self._with_comment.add(index)

    def before(self, index: int) -> list[bytes | ByteSpan]:
        """New text and stretches of the source. A line break starts a stretch."""
        token = self.result[index]
        at = self._gap_for(index) if index else None
        if at is None or not self._is_carried(at, index):
            return [token.space if index else b""]
        start, end = self._gap(at)
        text = self.source[start:end]
        if not text.strip(b" \t"):
            return [text if token.space == self.pattern[at].space else token.space]
        cut = start + text.index(b"\n") if b"\n" in text else end
        has_comma = text.lstrip(b" \t").startswith((b",", b";"))
        sign = text.lstrip()[:1]
        comma = start + text.index(sign) + 1 if has_comma else start
        parts: list[bytes | ByteSpan] = []
        if has_comma and self.result[index - 1].text not in (sign, *OPENERS):
            parts.append(sign)
        # Any other comment speaks of what follows, so it stays only ahead of the same capture.
        if _next_variable(self.pattern[at:]) == _next_variable(self.result[index:]):
            return [*parts, *([] if at in self._with_comment else [(comma, cut)]), (cut, end)]
        return [*parts, (start + text.rindex(b"\n"), end) if cut < end else token.space]

    def _is_carried(self, at: int, index: int) -> bool:
        """A line break that was typed, or that parts statements, stays only in the same shape."""
        old, new = self.pattern[at], self.result[index]
        if b"\n" in old.space + new.space:
            return old.space == new.space and b"\n" in self.source[slice(*self._gap(at))]
        is_outer = at in outermost(self.pattern) and (old.is_variable or old.text.isalpha())
        is_after_word = self.pattern[at - 1].is_variable or self.pattern[at - 1].text == b":"
        return not (is_outer and is_after_word) or self.counterparts.get(index - 1) == at - 1

    def _gap_for(self, index: int) -> int | None:
        """Space belongs to the opener or comma before it, else to the token after it."""
        here, before = self.counterparts.get(index), self.counterparts.get(index - 1)
        if self.result[index].text in CLOSERS:
            return None if self.result[index - 1].text in OPENERS else here
        if self.result[index - 1].text in (b",", *OPENERS):
            if before is None or before + 1 == len(self.pattern):
                return None
            is_new_item = self.pattern[before].text != self.result[index - 1].text
            if is_new_item and not self._is_exploded(before):
                return None
            return None if self.pattern[before + 1].text in CLOSERS else before + 1
        return here if here and self.pattern[here - 1].text not in (b",", *OPENERS) else None

    def _is_exploded(self, opener: int) -> bool:
        return b"\n" in self.source[slice(*self._gap(opener + 1))]

    def _gap(self, index: int) -> ByteSpan:
        return self.pieces[index - 1].end, self.pieces[index].start


@cache
def _counterparts(pattern: tuple[Token, ...], result: tuple[Token, ...]) -> dict[int, int]:
    """For tokens of the result, the token of the pattern that plays the same part."""
    matcher = SequenceMatcher(None, _spellings(result), _spellings(pattern), autojunk=False)
    pairs = {
        new + n: old + n for new, old, size in matcher.get_matching_blocks() for n in range(size)
    }
    pairs = {new: old for new, old in pairs.items() if result[new].text not in (b",", *CLOSERS)}
    old_lists = _lists(pattern)
    for opener, (*commas, closer) in _lists(result).items():
        if opener in pairs and pairs[opener] in old_lists:
            *old_commas, pairs[closer] = old_lists[pairs[opener]]
            breaks = old_commas or [pairs[opener]]
            pairs |= {comma: breaks[min(n, len(breaks) - 1)] for n, comma in enumerate(commas)}
    return pairs


def _spellings(tokens: tuple[Token, ...]) -> list[tuple[bytes, bool]]:
    """A call's parenthesis differs from a grouping one, in which a trailing comma makes a tuple."""
    spellings = []
    for index, token in enumerate(tokens):
        follows_name = (
            index and not token.space and re.search(rb"[\w)\]>!]$", tokens[index - 1].text)
        )
        spellings.append((token.text, token.text in OPENERS and bool(follows_name)))
    return spellings


def _lists(tokens: tuple[Token, ...]) -> dict[int, list[int]]:
    """For each opener, the indexes of its commas and its closer."""
    lists, stack = {}, []
    for index, token in enumerate(tokens):
        if token.text in OPENERS:
            stack.append([index])
        elif stack and token.text == b",":
            stack[-1].append(index)
        elif stack and token.text in CLOSERS:
            opener, *commas = stack.pop()
            lists[opener] = [*commas, index]
    return lists


def _next_variable(tokens: list[Token]) -> bytes:
    return next((token.text for token in tokens if token.is_variable), b"")

"""Write a rewrite's result in the layout of the code that it replaces."""

import re
from bisect import bisect_left
from typing import NamedTuple

from neovain.edits.verbs.rewrite.gaps import ByteSpan, GapCarrier
from neovain.edits.verbs.rewrite.pattern import (
    MatchedToken,
    PatternMatch,
    Token,
    indent_at,
    line_starts,
    outermost,
)
from neovain.syntax.document import Document
from neovain.system.deadline import checkpoint

SpanKey = tuple[int, int]
"""A match's number, and the index of a token in its result, or WHOLE."""
WHOLE = -1


class WrittenSpan(NamedTuple):
    """Where code that should stay in one piece has landed."""

    key: SpanKey
    start: int
    end: int
    is_run: bool
    """It is several nodes side by side."""
    kind: str
    """Of the node that it stands for: the capture that it starts with, or else the match."""


class ResultWriter:
    """Copies a source into `out`, with the result in place of each match."""

    def __init__(
        self,
        document: Document,
        source: bytes,
        matches: list[PatternMatch],
        result: list[Token],
        wrap: set[SpanKey],
    ) -> None:
        self.document, self.source, self.matches, self.result = document, source, matches, result
        self.wrap = wrap
        """What gets parentheses."""
        self.out = bytearray()
        self.placed: list[WrittenSpan] = []
        self.copied: list[ByteSpan] = []
        self._starts = [match.start for match in matches]

    def write(self, start: int, end: int, after: int = -1) -> None:
        """Rewrite a stretch of the source, using the matches that follow number `after`."""
        indents = indent_at(self.source, start), indent_at(self.out, len(self.out))
        number = max(bisect_left(self._starts, start), after + 1)
        while number < len(self.matches) and self._starts[number] < end:
            if start <= self._starts[number] and self.matches[number].end <= end:
                self._copy((start, self._starts[number]), *indents)
                self._write_result(number)
                start = self.matches[number].end
            number += 1
        self._copy((start, end), *indents)

    def _copy(self, span: ByteSpan, old_indent: bytes, new_indent: bytes) -> None:
        self.copied.append(span)
        done, end = span
        if old_indent != new_indent:
            for found in re.compile(b"\n%b(?!\n)" % old_indent).finditer(self.source, done, end):
                if not self._is_in_string(found.start()):
                    self.out += self.source[done : found.start() + 1] + new_indent
                    done = found.end()
        self.out += self.source[done:end]

    def _is_in_string(self, offset: int) -> bool:
        assert self.document.language
        node = self.document.root.descendant_for_byte_range(offset, offset + 1)
        while node and not self.document.language.is_string(node):
            node = node.parent
        return node is not None

    def _write_result(self, number: int) -> None:
        checkpoint()
        node, pieces = self.matches[number]
        captures = {piece.token.name: piece for piece in reversed(pieces)}
        tokens = _without_empty(self.result, captures)
        gaps = GapCarrier(self.source, pieces, tokens)
        indents = indent_at(self.source, pieces[0].start), indent_at(self.out, len(self.out))
        start = self._open((number, WHOLE))
        comments: list[ByteSpan] = []
        for index, token in enumerate(tokens):
            for part in gaps.before(index):
                if isinstance(part, bytes):
                    self.out += re.sub(rb"\n(?!\n)", b"\n" + indents[1], part)
                    continue
                while comments and self.source.startswith(b"\n", part[0]):
                    self._copy(comments.pop(0), *indents)
                self._copy(part, *indents)
            if not token.is_variable:
                self.out += token.text
                continue
            piece, key = captures[token.name], (number, index)
            inner = self._open(key)
            self.write(piece.start, piece.end, number)
            if not _is_spliced(tokens, index):
                self._close(key, inner, not piece.kind, piece.kind)
            comments += gaps.comments.pop(token.name, [])
        outer = [tokens[index] for index in outermost(tokens)]
        is_run = any(token.text in (b",", b";") for token in outer) or bool(line_starts(tokens))
        is_run |= len(outer) == 1 and outer[0].is_many and not captures[outer[0].name].kind
        kind = captures[tokens[0].name].kind if tokens and tokens[0].is_variable else node.type
        self._close((number, WHOLE), start, is_run, kind)

    def _open(self, key: SpanKey) -> int:
        if key in self.wrap:
            self.out += b"("
        return len(self.out)

    def _close(self, key: SpanKey, start: int, is_run: bool, kind: str) -> None:
        if start < len(self.out) or key[1] == WHOLE:
            self.placed.append(WrittenSpan(key, start, len(self.out), is_run, kind))
        if key in self.wrap:
            self.out += b")"


def _without_empty(result: list[Token], captures: dict[bytes, MatchedToken]) -> list[Token]:
    """Drop each `$$$REST` that captured nothing, and one comma beside it."""
    tokens = list(result)
    for index in reversed(range(len(result))):
        if index < len(tokens) and tokens[index].is_many and tokens[index].name not in captures:
            space = tokens.pop(index).space
            if index and tokens[index - 1].text == b",":
                del tokens[index - 1]
            elif index < len(tokens) and tokens[index].text == b",":
                del tokens[index]
                tokens[index : index + 1] = [t._replace(space=space) for t in tokens[index:][:1]]
    return tokens


def _is_spliced(tokens: list[Token], index: int) -> bool:
    """The capture becomes part of a string, a symbol or a longer name, as in `get_$X`."""
    token = tokens[index]
    before = b"".join(each.space + each.text for each in tokens[max(index - 2, 0) : index])
    is_glued = not token.space and re.search(rb"(?:\w|(?:^|[\s(,&])[:@])\Z", before)
    return token.is_quoted or bool(is_glued)

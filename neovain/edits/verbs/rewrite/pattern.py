"""Code patterns, and where they match.

A pattern is never parsed: it is a row of tokens, which must spell one whole node of the file's
tree or some statements in a row, while each variable covers whole nodes. So a fragment works in
every grammar, and a match knows where each token stands, which is what keeping its layout takes.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from neovain.messages.wording import as_bytes
from neovain.syntax.language import Language
from neovain.syntax.nodes import QUOTED, Node, is_comment, is_tuple
from neovain.system.deadline import checkpoint

OPENERS = (b"(", b"[", b"{")
CLOSERS = (b")", b"]", b"}")

_VARIABLE = rb"\$\$\$[A-Z0-9_]*|\$[A-Z_][A-Z0-9_]*(?![a-z0-9_A-Z])"
_WORD = rb"[\w\x80-\xff]"


class Token(NamedTuple):
    """A word, a sign or a variable of a pattern or a result."""

    text: bytes
    space: bytes
    """What was typed before it."""
    is_variable: bool = False
    is_quoted: bool = False
    """A variable inside a string."""

    @property
    def is_many(self) -> bool:
        return self.is_variable and self.text.startswith(b"$$$")

    @property
    def name(self) -> bytes:
        """Empty for a literal, and for `$_` and `$$$`, which capture nothing."""
        return self.text if self.is_variable and self.text.strip(b"$_") else b""


class MatchedToken(NamedTuple):
    """A token of the pattern, and the bytes that it matched."""

    token: Token
    start: int
    end: int
    kind: str = ""
    """Of the node, if it is a variable that covers just one."""


class PatternMatch(NamedTuple):
    """A node that a pattern spells, or a body of which it spells some statements in a row."""

    node: Node
    pieces: tuple[MatchedToken, ...]
    """An empty `$$$REST` has none, nor has its comma."""

    @property
    def start(self) -> int:
        """Later than the node's, if that is a misread call."""
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end

    @property
    def last_row(self) -> int:
        last = self.node.descendant_for_byte_range(self.end - 1, self.end) or self.node
        return last.end_point.row

    @property
    def row(self) -> int:
        first = self.node.descendant_for_byte_range(self.start, self.start + 1) or self.node
        return first.start_point.row


def tokenize(code: str) -> list[Token]:
    tokens = []
    scanner = rb"(\s*)(?:(%b)|(%b)|(\\\$|%b+|\S))" % (_VARIABLE, QUOTED.encode(), _WORD)
    for space, variable, string, other in re.findall(scanner, as_bytes(code)):
        if not string:
            tokens.append(Token(variable or other.replace(b"\\$", b"$"), space, bool(variable)))
            continue
        for index, part in enumerate(re.split(rb"(?<![\\$])(%b)" % _VARIABLE, string)):
            if text := part.replace(b"\\$", b"$"):
                tokens.append(Token(text, b"" if index else space, index % 2 == 1, True))
    return tokens


def outermost(tokens: list[Token]) -> Iterator[int]:
    """The indexes of the tokens that are outside all brackets, which includes the outer ones."""
    depth = 0
    for index, token in enumerate(tokens):
        depth -= token.text in CLOSERS
        if not depth:
            yield index
        depth += token.text in OPENERS


def line_starts(tokens: list[Token]) -> list[int]:
    """The indexes of those that start a later line, outside all brackets."""
    return [index for index in outermost(tokens) if index and b"\n" in tokens[index].space]


def literals(pattern: list[Token]) -> list[bytes]:
    """What every match holds, the likely rarest first."""
    texts = [token.text for token in pattern if not token.is_variable]
    if any(token.is_many for token in pattern):
        texts = [text for text in texts if text != b","]
    return sorted(dict.fromkeys(texts), key=len, reverse=True)


class PatternMatcher:
    """Finds the matches of one pattern in one tree."""

    def __init__(self, pattern: list[Token], root: Node, source: bytes, language: Language) -> None:
        self.pattern, self.root, self.source, self.language = pattern, root, source, language
        self.candidates: list[Node] = []
        """The nodes that start and end as the pattern does, whether they match or not."""
        self._ends = [b"" if each.is_variable else each.text for each in (pattern[0], pattern[-1])]
        self._line_starts = line_starts(pattern)
        is_ended = any(pattern[index].text == b";" for index in outermost(pattern[:-1]))
        self._may_be_run = bool(self._line_starts) or is_ended
        self._trailing = (b",", b";") if language.is_data else (b",",)
        self._blank = re.compile(rb"(?:\s|\\\n)*")
        self._mid_word = re.compile(rb"(?<=%b)%b" % (_WORD, _WORD))

    def matches(self) -> list[PatternMatch]:
        """In order of their starts, a match ahead of those inside it."""
        found: dict[tuple[int, int], PatternMatch | None] = {}
        seen = set()
        for hit in re.finditer(re.escape(literals(self.pattern)[0]), self.source):
            node = self.root.descendant_for_byte_range(*hit.span())
            while node and node.id not in seen:
                seen.add(node.id)
                for first in (true_callee(node, self.language), node):
                    if first and (span := (first.start_byte, -node.end_byte)) not in found:
                        found[span] = self._match(node, first.start_byte)
                        if found[span]:
                            break
                if (
                    self._may_be_run
                    and node.type in self.language.bodies | self.language.transparent
                ):
                    found |= {(run.start, -run.end): run for run in self._runs(node)}
                node = node.parent
        return [match for _, match in sorted(found.items()) if match]

    def _match(self, node: Node, start: int) -> PatternMatch | None:
        first, last = self._ends
        source = self.source
        if not (source.startswith(first, start) and source.endswith(last, 0, node.end_byte)):
            return None
        self.candidates.append(node)
        pieces = self._pieces(node, start, {node.end_byte})
        return PatternMatch(node, pieces) if pieces and not self._is_lookalike(node) else None

    def _runs(self, body: Node) -> Iterator[PatternMatch]:
        self.candidates.append(body)
        members = [child for child in body.named_children if not is_comment(child)]
        ends, done = {member.end_byte for member in members}, 0
        for member in members:
            ends.discard(member.end_byte)
            if member.start_byte >= done and (
                pieces := self._pieces(body, member.start_byte, ends)
            ):
                yield PatternMatch(body, pieces)
                done = pieces[-1].end

    def _pieces(self, node: Node, start: int, ends: set[int]) -> tuple[MatchedToken, ...] | None:
        for pieces in self._continue(node, 0, start, ()):
            is_whole = pieces and pieces[-1].end in ends and self._repeats_are_whole(pieces)
            if is_whole and (not self.language.filler or self._is_nested_alike(pieces)):
                return pieces
        return None

    def _is_nested_alike(self, pieces: tuple[MatchedToken, ...]) -> bool:
        """Where indent has meaning, its lines must nest as those of the pattern do."""
        starts = [self.pattern[index] for index in self._line_starts]
        typed, found = [0], [len(indent_at(self.source, pieces[0].start))]
        for piece in [each for each in pieces if any(each.token is token for token in starts)]:
            margin = self.source[self.source.rfind(b"\n", 0, piece.start) + 1 : piece.start]
            typed.append(len(piece.token.space.rpartition(b"\n")[2]))
            # `if a: b` has its body on the same line.
            found.append(found[-1] + 1 if margin.strip() else len(margin))
        return [*map(sorted({*typed}).index, typed)] == [*map(sorted({*found}).index, found)]

    def _is_lookalike(self, node: Node) -> bool:
        if node.type in self.language.keyword_assignments:
            return any(token.text == b"=" and token.space for token in self.pattern)
        if self.language.is_string(node) and any(token.is_quoted for token in self.pattern):
            return False
        return node.type in self.language.signatures or self.language.is_text(node)

    def _continue(
        self, node: Node, index: int, offset: int, pieces: tuple[MatchedToken, ...]
    ) -> Iterator[tuple[MatchedToken, ...]]:
        """Each way in which the tokens from `index` on go on within `node`."""
        # A loop over plain tokens, so that only variables deepen the recursion.
        checkpoint()
        while index < len(self.pattern):
            token = self.pattern[index]
            if skipped := self._may_be_empty(index):
                yield from self._continue(node, index + skipped, offset, pieces)
            start = self._start_of(index, node, offset)
            if token.is_variable:
                for piece in self._captures(token, node, start):
                    if self._agrees(piece, pieces):
                        yield from self._continue(node, index + 1, piece.end, (*pieces, piece))
                return
            offset = start + len(token.text)
            if not self.source.startswith(token.text, start, node.end_byte):
                return
            if not token.is_quoted and self._mid_word.match(self.source, offset):
                return
            index, pieces = index + 1, (*pieces, MatchedToken(token, start, offset))
        yield pieces

    def _may_be_empty(self, index: int) -> int:
        """How many tokens an empty `$$$REST` here would take along."""
        token, *rest = self.pattern[index : index + 2]
        if token.is_many:
            opens_list = not index or self.pattern[index - 1].text != b","
            return 2 if rest and rest[0].text == b"," and opens_list else 1
        return 2 if token.text == b"," and rest and rest[0].is_many else 0

    def _start_of(self, index: int, node: Node, offset: int) -> int:
        token = self.pattern[index]
        if index and token.is_quoted and self.pattern[index - 1].is_quoted and not token.space:
            return offset
        start = self._skip_layout(node, offset)
        is_trailing = token.text in CLOSERS and self.source.startswith(self._trailing, start)
        if is_trailing and not (is_tuple(node) and node.named_child_count == 1):
            return self._skip_layout(node, start + 1)
        return start

    def _skip_layout(self, node: Node, offset: int) -> int:
        while True:
            blank = self._blank.match(self.source, offset)
            offset = blank.end() if blank else offset
            if self.source[offset : offset + 1] not in b"#/-<":
                return offset
            comment = next(filter(is_comment, _starting_at(node, offset)), None)
            if not comment:
                return offset
            offset = comment.end_byte

    def _captures(self, token: Token, node: Node, start: int) -> Iterator[MatchedToken]:
        for first in _starting_at(node, start):
            if first.is_named:
                yield MatchedToken(token, start, first.end_byte, first.type)
            outer = first.parent or first
            if outer.type in self.language.bare_arguments and first == outer.named_child(0):
                yield MatchedToken(token, start, outer.named_children[-1].end_byte, outer.type)
            last = first.next_sibling if token.is_many and first.type not in ")]}," else None
            while last:
                if last.is_named and not is_comment(last):
                    yield MatchedToken(token, start, last.end_byte)
                last = last.next_sibling

    def _agrees(self, piece: MatchedToken, earlier: tuple[MatchedToken, ...]) -> bool:
        """A variable that is used twice stands for the same text."""
        name, text = piece.token.name, self.source[piece.start : piece.end]
        twins = (each for each in earlier if name and each.token.name == name)
        return all(self.source[twin.start : twin.end] == text for twin in twins)

    def _repeats_are_whole(self, pieces: tuple[MatchedToken, ...]) -> bool:
        """Nor is it empty in one place only."""
        names = [piece.token.name for piece in pieces]
        wanted = [token.name for token in self.pattern]
        return all(names.count(name) == wanted.count(name) for name in names if name)


def _starting_at(node: Node, offset: int) -> Iterator[Node]:
    """The nodes below `node` that start there, the smallest first."""
    inner = node.descendant_for_byte_range(offset, offset + 1) if offset < node.end_byte else None
    while inner and inner != node and inner.start_byte == offset:
        yield inner
        inner = inner.parent


def true_callee(node: Node, language: Language) -> Node | None:
    """Some grammars read `!ok(y)` as a call of `!ok`. Give the `ok` of those."""
    callee = first = node.child(0) if node.type == "call_expression" else None
    while callee and is_operation(callee, language):
        callee = callee.children[-1]
    return callee if callee != first else None


def is_operation(node: Node, language: Language) -> bool:
    """`.some` and `x!!` are operands themselves."""
    is_listed = node.type in language.operations
    return is_listed and node.children[0].type != "." and node.children[-1].is_named


def indent_at(text: bytes | bytearray, offset: int) -> bytes:
    line = bytes(text[text.rfind(b"\n", 0, offset) + 1 : offset])
    return line[: len(line) - len(line.lstrip(b" \t"))]

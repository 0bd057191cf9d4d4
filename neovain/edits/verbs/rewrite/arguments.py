"""Arguments such as `key=1` and `*rest`, which are no values and cannot go just anywhere."""

import re

from neovain.edits.verbs.rewrite.pattern import CLOSERS, OPENERS, MatchedToken, PatternMatch, Token
from neovain.syntax.language import Language
from neovain.syntax.nodes import Node


def fits(
    match: PatternMatch, pattern: list[Token], result: list[Token], language: Language
) -> bool:
    """Whether each of them stays the argument that it was."""
    for piece in match.pieces:
        token = piece.token
        last = _last_node(match.node, piece) if token.is_variable else None
        if not last or not _is_no_value(last, language):
            continue
        if not token.is_many and _positions(token, pattern) != _positions(token, result):
            return False
        allowed = language.special_arguments.get(last.type, b"") if token.name else b""
        tails = _tails(token, result) - _tails(token, pattern)
        if not all(re.match(allowed, tail) for tail in tails):
            return False
    return True


def _last_node(within: Node, piece: MatchedToken) -> Node | None:
    node = within.descendant_for_byte_range(piece.start, piece.end)
    if not node or piece.kind:
        return node
    return next((child for child in node.children if child.end_byte == piece.end), None)


def _is_no_value(node: Node, language: Language) -> bool:
    if node.type == "pair":
        return bool(node.parent and node.parent.type == "argument_list")
    if node.type in ("argument", "value_argument"):
        return any(child.type in (":", "=", "*") for child in node.children)
    return node.type in language.special_arguments


def _positions(variable: Token, tokens: list[Token]) -> list[tuple[int, bool]]:
    """For each use, how many variables come before it and whether it is a whole argument."""
    texts = [b"", *(token.text for token in tokens), b""]
    return [
        (
            sum(each.is_variable for each in tokens[:index]),
            texts[index] in (b",", *OPENERS) and texts[index + 2] in (b",", *CLOSERS),
        )
        for index, token in enumerate(tokens)
        if token.text == variable.text
    ]


def _tails(variable: Token, tokens: list[Token]) -> set[bytes]:
    """For each use, the next argument of its list, with the comma."""
    tails = set()
    for index, token in enumerate(tokens):
        if token.text == variable.text:
            rest = b"".join(each.text for each in tokens[index + 1 :])
            found = re.match(rb",?[^,)\]}]*", rest)
            tails.add(found[0] if found else b"")
    return tails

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


def repeats_effect(match: PatternMatch, result: list[Token], language: Language) -> bool:
    """Whether the result has a capture that calls something more often than the match had."""
    had, has = (
        [each.name for each in tokens] for tokens in ([p.token for p in match.pieces], result)
    )
    repeated = [p for p in match.pieces if has.count(p.token.name) > had.count(p.token.name)]
    kinds = (*language.calls, "await", "yield", "update_expression", "assignment_expression")
    for piece in [each for each in repeated if each.token.name and not each.token.is_quoted]:
        pending = [match.node.descendant_for_byte_range(piece.start, piece.end) or match.node]
        while pending:
            node = pending.pop()
            is_inside = node.start_byte >= piece.start and node.end_byte <= piece.end
            if is_inside and not language.is_data and any(kind in node.type for kind in kinds):
                return True
            if node.start_byte < piece.end and node.end_byte > piece.start:
                pending += node.named_children
    return False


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

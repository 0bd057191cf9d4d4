"""Unbalanced brackets: the evidence that holds where a grammar does not know all valid code."""

from collections.abc import Iterable, Iterator

from neovain.syntax.checkers import Fault
from neovain.syntax.nodes import BRACKETS, Node, text_of


def unbalanced(tokens: Iterable[tuple[int, str]], pairs: dict[str, str] = BRACKETS) -> Fault | None:
    """Tokens come with their rows. `pairs` gives each opener's closer; other tokens are ignored."""
    closers = set(pairs.values())
    opened: list[tuple[int, str]] = []
    for row, token in tokens:
        if token in pairs:
            opened.append((row, token))
        elif token in closers:
            if opened and pairs[opened[-1][1]] == token:
                opened.pop()
            elif any(pairs[opener] == token for _, opener in opened):
                break
            else:
                return row, f"unmatched '{token}'"
    return (opened[-1][0], f"'{opened[-1][1]}' was never closed") if opened else None


def loose_tokens(root: Node) -> Iterator[tuple[int, str]]:
    """The tokens around errors. What parsed is balanced within itself."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.child_count:
            if node.has_error:
                pending += reversed(node.children)
        elif not node.is_missing and (node.is_error or not node.is_named):
            text = text_of(node)
            for token in [text] if text.isalpha() else text:  # `${` opens as `{` does
                yield node.start_point[0], token

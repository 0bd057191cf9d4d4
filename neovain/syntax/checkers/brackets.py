"""Unbalanced brackets: the evidence that holds where a grammar does not know all valid code."""

from collections.abc import Iterable, Iterator

from neovain.syntax.checkers import Fault
from neovain.syntax.nodes import BRACKETS, Node, text_of
from neovain.text.lines import Region, indent_of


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


def brace_left_open(lines: list[str], edits: list[Region]) -> int | None:
    """Counting blames the outermost brace. The indentation tells which one lost its closer."""
    opened: list[tuple[int, int]] = []
    for row, line in enumerate(lines):
        code = line.strip()
        if not code or code.startswith("#") or code.endswith(":"):  # these keep no indent
            continue
        depth = len(indent_of(line))
        while opened and depth <= opened[-1][1]:
            first, own_depth = opened.pop()
            is_closed = depth == own_depth and code.startswith("}")
            if not is_closed and any(c <= row and first <= d for _, _, c, d in edits):
                return first
        if code.endswith("{"):
            opened.append((row, depth))
    return None

"""Check that a rewrite's outcome means what its result says, and has kept its comments.

Whether the file still parses is for the engine's check stage to say, as after any other step.
"""

from neovain.edits.blocks.locations import listed
from neovain.edits.verb import VerbContext
from neovain.edits.verbs.rewrite.pattern import PatternMatch, Token, is_operation, true_callee
from neovain.edits.verbs.rewrite.template import WHOLE, ResultWriter, SpanKey, WrittenSpan
from neovain.messages.errors import EditFailed
from neovain.messages.wording import clip
from neovain.syntax.document import Document
from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, is_comment


def write_checked(
    context: VerbContext,
    document: Document,
    source: bytes,
    matches: list[PatternMatch],
    result: list[Token],
) -> ResultWriter:
    """Parse the outcome, and put parentheses around whatever its neighbours have pulled apart."""
    language = document.language
    assert language
    has_parentheses = not language.is_data and language.has_parentheses
    wrap: set[SpanKey] = set()
    while True:
        writer = ResultWriter(document, source, matches, result, wrap)
        writer.write(0, len(source))
        out = bytes(writer.out)
        root = language.tree_to_match(out, language.parse(out).root_node)
        # Of those that start together, the outermost: `({a} = b)` is valid, `({a}) = b` is not.
        misread: dict[int, SpanKey] = {}
        for key, start, end, is_run, kind in writer.placed:
            if key in wrap and language.calls_line_above(root, start, end):
                problem = "needs parentheses, which would call what is before it; add a ; there"
                raise _refusal(writer, start, problem, context)
            written = start, end, kind, key[1] != WHOLE
            if kind and not is_run and language.needs_parentheses(root, out, written):
                misread[start] = key
        if not wrap.issuperset(misread.values()):
            wrap.update(misread.values())
            continue
        split = [placed for placed in writer.placed if not _is_intact(root, placed, language)]
        if not split:
            return writer
        for placed in split:
            if placed.key in wrap or placed.is_run or not has_parentheses:
                raise _refusal(writer, placed.start, "would not parse as written", context)
        # Parentheses around a capture often mend the result around it too.
        keys = {placed.key for placed in split}
        wrap |= {key for key in keys if key[1] != WHOLE} or keys


def _is_intact(root: Node, placed: WrittenSpan, language: Language) -> bool:
    node = root.descendant_for_byte_range(placed.start, placed.end) or root
    callee = true_callee(node, language)
    if placed.start == placed.end:
        return True
    if node.byte_range == (placed.start, placed.end):
        return not node.is_error and not (callee and _is_split(node, language))
    if callee and (callee.start_byte, node.end_byte) == (placed.start, placed.end):
        return True
    return (
        (placed.is_run or node.type in language.bare_arguments)
        and any(child.start_byte == placed.start for child in node.children)
        and any(child.end_byte == placed.end for child in node.children)
    )


def _is_split(call: Node, language: Language) -> bool:
    """A misread `1 + f(x)` is one node even in `1 + f(x) * 2`, and so is `-f(x)` in `-f(x).y`."""
    outer = call.parent or call
    is_binary = call.children[0].child_count > 2
    return outer.type == "navigation_expression" or (is_binary and is_operation(outer, language))


def _refusal(writer: ResultWriter, offset: int, problem: str, context: VerbContext) -> EditFailed:
    """Blame the last result that starts by this offset of the outcome."""
    results = [placed for placed in writer.placed if placed.key[1] == WHOLE]
    earlier = [placed for placed in results if placed.start <= offset] or results[:1]
    blamed = max(earlier, key=lambda placed: placed.start)
    location = writer.document, writer.matches[blamed.key[0]].row
    text = " ".join(writer.out[blamed.start : blamed.end].decode(errors="replace").split())
    hints = *listed(context, [location]), f"would become: {clip(text, 100)}"
    return EditFailed("bad_step", f"the result {problem}", *hints)


def lost_comments(writer: ResultWriter) -> list[int]:
    """Their rows."""
    rows = set()
    nodes = [n for m in writer.matches for n in m.node.children if m.start <= n.start_byte < m.end]
    while nodes:
        node = nodes.pop()
        if not is_comment(node):
            nodes += node.children
        elif not any(start <= node.start_byte < end for start, end in writer.copied):
            rows.add(node.start_point.row)
    return sorted(rows)

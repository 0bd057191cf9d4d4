"""`:Rewrite`: code of one shape takes another.

The patterns are those of ast-grep, which we do not use: it fills in the result as plain text. Ours
keeps a match's line breaks and comments, and adds the parentheses that keep its meaning.
"""

from collections.abc import Iterator

from neovain.edits.blocks.locations import Location, listed, listed_under, nearest_locations, total
from neovain.edits.sought import SearchTerms, sought_words
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.edits.verbs.rewrite.arguments import fits
from neovain.edits.verbs.rewrite.calls import callee_of, calls
from neovain.edits.verbs.rewrite.pattern import PatternMatcher, Token, literals, outermost, tokenize
from neovain.edits.verbs.rewrite.template import WHOLE, ResultWriter
from neovain.edits.verbs.rewrite.validate import lost_comments, write_checked
from neovain.messages.errors import EditFailed
from neovain.messages.wording import counted
from neovain.syntax.document import Document
from neovain.system.deadline import checkpoint
from neovain.text.lines import LineEdit, Region

_STATEMENTS = (b"throw", b"return", b"var", b"let", b"const", b"import", b"use")


def rewrite(context: VerbContext, step: VerbStep) -> str:
    pattern, result = _parse(step)
    writers: dict[Document, ResultWriter] = {}
    left: list[Location] = []
    missed: list[Location] = []
    callee, needed = callee_of(pattern), literals(pattern)
    sought = [needed[0], callee.name] if callee else needed[:1]
    words = [word.decode(errors="surrogateescape") for word in sought]
    for document in context.documents:
        checkpoint()
        if not (any(map(document.holds, words)) and document.language):
            continue
        if document.folds:
            document.need_rows(row for word in words for row in document.rows_with(word))
        excerpt = document.excerpt()
        rows = document.shown_rows
        source = "\n".join([*excerpt.lines, ""]).encode(errors="surrogateescape")
        may_match = all(text in source for text in needed)
        if not (may_match or (callee and callee.name in source)):
            continue
        root = document.language.tree_to_match(source, excerpt.root)
        matches = []
        spelled: set[int] = set()
        matcher = PatternMatcher(pattern, root, source, document.language)
        found = matcher.matches() if may_match else []
        for node in matcher.candidates:
            last = min(node.end_point.row, len(rows) - 1)
            document.need(rows[node.start_point.row], rows[last] + 1)
        for match in found:
            spelled.update(piece.start for piece in match.pieces if not piece.token.is_variable)
            if fits(match, pattern, result, document.language):
                matches.append(match)
            else:
                left.append((document, rows[match.row]))
        row = done = 0
        for start in calls(callee, root, source, document.language):
            if start not in spelled:
                row, done = row + source.count(b"\n", done, start), start
                missed.append((document, rows[row]))
        if matches:
            writers[document] = write_checked(context, excerpt, source, matches, result)
    notes = listed_under(context, f"left {len(left)} with a keyword or unpacked argument:", left)
    if not writers:
        hints = notes or _explain(context, pattern)
        raise EditFailed("no_match", "no code matches the pattern", *hints)

    if callee:
        heading = f"left {counted(len(missed), 'other call')} of {callee.name.decode()}:"
        notes += listed_under(context, heading, missed)
    lost = [
        (each, each.shown_rows[row])
        for each, writer in writers.items()
        for row in lost_comments(writer)
    ]
    if lost and not step.bang:
        hints = [*listed(context, lost), "move them first, or let :Rewrite! drop them"]
        raise EditFailed("bad_step", "the result has no place for these comments", *hints)
    notes += listed_under(context, "dropped the comments on:", lost)
    count = sum(len(writer.matches) for writer in writers.values())
    report = f"rewrote {total(count, 'place', len(writers))}"
    if wrapped := sum(len(writer.wrap) for writer in writers.values()):
        report += f"; added parentheses to keep the meaning: {wrapped}"
    first = next(iter(writers))
    row = first.shown_rows[writers[first].matches[0].row]
    for document, writer in writers.items():
        document.edit(list(_edits(document, writer)))
    context.go(first, row)
    return "\n".join([report, *notes])


def _parse(step: VerbStep) -> tuple[list[Token], list[Token]]:
    """Give the pattern and the result."""
    tokens = tokenize(step.argument)
    arrows = list(_arrows(tokens, "==>")) or list(_arrows(tokens, "=>"))
    if not arrows:
        raise step.misuse("no => outside brackets and strings")
    if len(arrows) > 1:
        hint = "write the one between PATTERN and RESULT as ==>"
        raise EditFailed("ambiguous", f"{len(arrows)} arrows could end the pattern", hint)
    pattern, result = tokens[: arrows[0].start], tokens[arrows[0].stop :]
    if not literals(pattern):
        raise step.misuse("the pattern needs some code besides variables")
    if not result:
        raise step.misuse("the result is empty")
    names = dict.fromkeys(token.name for token in pattern if token.name)
    for token in result:
        if token.is_variable and token.name not in names:
            hint = f"it captures {b', '.join(names).decode() or 'nothing'}; a plain $ is \\$"
            raise EditFailed(
                "bad_step", f"the pattern does not capture {token.text.decode()}", hint
            )
    return pattern, result


def _arrows(tokens: list[Token], arrow: str) -> Iterator[range]:
    for index in outermost(tokens):
        token, *rest = tokens[index : index + len(arrow)]
        spelled = token.text + b"".join(each.space + each.text for each in rest)
        is_comparison = index and not token.space and tokens[index - 1].text == b"<"
        if spelled == arrow.encode() and not is_comparison:
            yield range(index, index + len(arrow))


def _edits(document: Document, writer: ResultWriter) -> Iterator[LineEdit]:
    """Only the rows that hold a match, so that all others keep their marks and line endings."""
    lines = writer.out.decode(errors="surrogateescape").split("\n")
    results = {placed.key[0]: placed for placed in writer.placed if placed.key[1] == WHOLE}
    edits: list[Region] = []
    row = offset = done = 0
    for number, match in enumerate(writer.matches):
        node = match.node
        if match.start < done or number not in results:
            continue
        placed, done = results[number], node.end_byte
        first = row + writer.out.count(b"\n", offset, placed.start)
        row, offset = first + writer.out.count(b"\n", placed.start, placed.end), placed.end
        start = match.row
        if edits and start < edits[-1][1]:
            start, _, first, _ = edits.pop()
        edits.append((start, node.end_point.row + 1, first, row + 1))
    rows = document.shown_rows
    for start, stop, first, last in edits:
        yield LineEdit(rows[start], rows[start] + stop - start, lines[first:last])


def _explain(context: VerbContext, pattern: list[Token]) -> list[str]:
    documents = [document for document in context.documents if document.language]
    if not documents:
        return [f"there is no grammar for {context.current.name}; use :Replace or :s"]
    text = b"".join(b"\0" if token.is_variable else token.space + token.text for token in pattern)
    wanted = max(text.decode(errors="replace").split("\0"), key=len)
    hints = listed_under(context, "nearest:", nearest_locations(documents, wanted))
    if pattern[0].text in _STATEMENTS and pattern[-1].text != b";":
        return [*hints, "a statement includes its ;: end the pattern and the result with one"]
    return [*hints, "a pattern spells a whole node; $X is one node, $$$X any number, in capitals"]


def _sought(step: VerbStep, has_missed: bool) -> SearchTerms:
    return sought_words(step.argument.partition("=>")[0])


VERB = Verb("PATTERN => RESULT", rewrite, sought=_sought)

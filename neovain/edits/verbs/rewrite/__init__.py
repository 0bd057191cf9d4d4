"""`:Rewrite`: code of one shape takes another.

The patterns are those of ast-grep, which we do not use: it fills in the result as plain text. Ours
keeps a match's line breaks and comments, and adds the parentheses that keep its meaning.
"""

from collections.abc import Iterator

from neovain.edits.blocks.locations import Location, listed, listed_under, nearest_locations, total
from neovain.edits.sought import SearchTerms, sought_words
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.edits.verbs.rewrite.arguments import fits, repeats_effect
from neovain.edits.verbs.rewrite.calls import callee_of, calls
from neovain.edits.verbs.rewrite.pattern import PatternMatcher, Token, literals
from neovain.edits.verbs.rewrite.rule import is_whole, read_rule
from neovain.edits.verbs.rewrite.template import WHOLE, ResultWriter
from neovain.edits.verbs.rewrite.validate import lost_comments, write_checked
from neovain.messages.errors import EditFailed
from neovain.messages.wording import counted
from neovain.syntax.document import Document
from neovain.syntax.parts import parts_of
from neovain.system.deadline import checkpoint
from neovain.text.lines import LineEdit, Region

_STATEMENTS = (b"throw", b"return", b"var", b"let", b"const", b"import", b"use")


def rewrite(context: VerbContext, step: VerbStep) -> str:
    rule = read_rule(context, step)
    pattern = rule.pattern
    writers: dict[Document, ResultWriter] = {}
    left: list[Location] = []
    missed: list[Location] = []
    callee, needed = callee_of(pattern), literals(pattern)
    sought = [needed[0], callee.name] if callee else needed[:1]
    words = [word.decode(errors="surrogateescape") for word in sought]
    repeated: list[Location] = []
    for document in _with_parts(context.in_scope()):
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
        matches, result = [], rule.result_for(document)
        spelled: set[int] = set()
        matcher = PatternMatcher(pattern, root, source, document.language)
        found = matcher.matches() if may_match else []
        for node in matcher.candidates:
            last = min(node.end_point.row, len(rows) - 1)
            document.need(rows[node.start_point.row], rows[last] + 1)
        for match in [each for each in found if context.is_in_scope(document, rows[each.row])]:
            spelled.update(piece.start for piece in match.pieces if not piece.token.is_variable)
            if fits(match, pattern, result, document.language):
                matches.append(match)
                if repeats_effect(match, result, document.language):
                    repeated.append((document, rows[match.row]))
            else:
                left.append((document, rows[match.row]))
        row = done = 0
        for start in calls(callee, root, source, document.language):
            if start not in spelled:
                row, done = row + source.count(b"\n", done, start), start
                if context.is_in_scope(document, rows[row]):
                    missed.append((document, rows[row]))
        if matches:
            writers[document] = write_checked(context, excerpt, source, matches, result)
    notes = listed_under(context, f"left {len(left)} with a keyword or unpacked argument:", left)
    if not writers:
        hints = notes or _explain(context, pattern)
        raise EditFailed("no_match", "no code matches the pattern", *hints)

    if repeated and not step.bang:
        hints = [*listed(context, repeated), "change those first, or let :Rewrite! repeat them"]
        raise EditFailed("bad_step", "the result would run a captured call twice", *hints)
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
    report = f"rewrote {total(count, 'place', len({each.whole for each in writers}))}"
    if wrapped := sum(len(writer.wrap) for writer in writers.values()):
        report += f"; added parentheses to keep the meaning: {wrapped}"
    first = next(iter(writers))
    row = first.shown_rows[writers[first].matches[0].row]
    edits: dict[Document, list[LineEdit]] = {}
    for document, writer in writers.items():
        edits.setdefault(document.whole, []).extend(_edits(document, writer))
    for document, own in edits.items():
        document.edit(sorted(own))
    context.go(first, row)
    return "\n".join([report, *notes])


def _with_parts(documents: list[Document]) -> list[Document]:
    return [each for document in documents for each in (document, *parts_of(document))]


def _edits(document: Document, writer: ResultWriter) -> Iterator[LineEdit]:
    """Only the rows that hold a match, so that all others keep their marks and line endings."""
    lines = writer.out.decode(errors="surrogateescape").split("\n")
    results = {placed.key[0]: placed for placed in writer.placed if placed.key[1] == WHOLE}
    edits: list[Region] = []
    row = offset = done = 0
    for number, match in enumerate(writer.matches):
        if match.start < done or number not in results:
            continue
        placed, done = results[number], match.end
        first = row + writer.out.count(b"\n", offset, placed.start)
        row, offset = first + writer.out.count(b"\n", placed.start, placed.end), placed.end
        start = match.row
        if edits and start < edits[-1][1]:
            start, _, first, _ = edits.pop()
        edits.append((start, match.last_row + 1, first, row + 1))
    rows = document.shown_rows
    for start, stop, first, last in edits:
        new = lines[first:last] if "".join(lines[first:last]).strip() else []
        yield LineEdit(rows[start], rows[start] + stop - start, new)


def _explain(context: VerbContext, pattern: list[Token]) -> list[str]:
    documents = [document for document in _with_parts(context.in_scope()) if document.language]
    if not documents:
        return [f"there is no grammar for {context.current.name}; use :Replace or :s"]
    text = b"".join(b"\0" if token.is_variable else token.space + token.text for token in pattern)
    wanted = max(text.decode(errors="replace").split("\0"), key=len)
    hints = listed_under(context, "nearest:", nearest_locations(documents, wanted))
    if pattern[0].text in _STATEMENTS and pattern[-1].text != b";":
        return [*hints, "a statement includes its ;: end the pattern and the result with one"]
    return [*hints, "a pattern spells a whole node; $X is one node, $$$X any number, in capitals"]


def _sought(step: VerbStep, has_missed: bool) -> SearchTerms:
    whole = "\n".join([step.argument, *(step.text or [])])
    return sought_words(whole.partition("\n:With")[0].partition("=>")[0])


VERB = Verb(
    "PATTERN => RESULT [in T]; or [in T], then the pattern, a line :With, the result",
    rewrite,
    takes="text",
    is_whole=is_whole,
    sought=_sought,
    edits_words=True,
    reflows=True,
)

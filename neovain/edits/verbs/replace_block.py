"""`:ReplaceBlock`: a block gives way to text.

Without `!`, its comments, attributes and other parts stay, unless the text brings its own.
"""

import re

from neovain.edits.blocks import guards, insertion
from neovain.edits.blocks.destinations import is_implementation, several_parts
from neovain.edits.blocks.snippet import Snippet, reindented
from neovain.edits.blocks.targets import find_block, label, span
from neovain.edits.blocks.typed import only_target, put, sibling_text
from neovain.edits.blocks.variables import by_itself
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.messages.wording import clip
from neovain.syntax.attributes import head_of
from neovain.syntax.blocks import Block
from neovain.syntax.positions import comment_rows
from neovain.text.lines import indent_of

_ATTRIBUTE = r"\s*(?:@(?!interface)|#\[|\[[A-Z\[])"


def replace_block(context: VerbContext, step: VerbStep) -> str:
    block = find_block(context, by_itself(context, only_target(step)))
    snippet = sibling_text(step, block)
    if not step.bang:
        block = _part_meant(block, snippet)
    guards.check_whole_block(context, block)
    parts = block.stop - block.index
    extent = span(block.first, block.last) + (f", {parts} parts" if parts > 1 else "")
    what = f"replaced {label(block)} ({extent})"
    comments, attributes = _leading(block)
    kept: list[str] = []
    if not (step.bang or block.is_inline):
        snippet, kept = _with_leading(block, snippet, comments, attributes)
    present = {*map(str.strip, snippet.lines)}
    dropped = [line for line in attributes if line.strip() not in present]
    if block.node.type in block.language.exports and "export" not in "".join(snippet.lines):
        message = f"{label(block)} was exported, and its replacement is not"
        context.warn("export", message, block.document, block.start[0])
    report = put(context, block.document, insertion.replacement(block, snippet), what)
    for verb, lines in (("kept above it", kept), ("dropped from above it", dropped)):
        report += f"; {verb}: {clip(' '.join(map(str.strip, lines)), 60)}" if lines else ""
    return report


def _leading(block: Block) -> tuple[list[str], list[str]]:
    """The lines of its comments, and those of its attributes."""
    lines, head = block.document.lines, head_of(block)
    attributes = (block.indent + block.document.text(block.start, head)).rstrip()
    return lines[block.first : block.start[0]], attributes.split("\n") if attributes else []


def _with_leading(
    block: Block, snippet: Snippet, comments: list[str], attributes: list[str]
) -> tuple[Snippet, list[str]]:
    """Give the text whichever of the two it lacks. Also tell what it got."""
    text, row = block.document.with_lines(snippet.lines), 0
    while rows := comment_rows(text, row):
        row = rows[1] + 1
    code = "".join(snippet.lines[row : row + 1])
    comments = [] if row else comments
    attributes = [] if re.match(_ATTRIBUTE, code) or not code else attributes
    added = reindented(comments + attributes, block.indent, snippet.indent, set())
    return snippet.with_rows(row, added), attributes or comments


def _part_meant(block: Block, snippet: Snippet) -> Block:
    """Among overloads and accessors, the one that the text is a new version of."""
    parts, name = block.parts(), re.escape(block.path[-1] if block.path else "")
    outer = [line.strip() for line in snippet.lines if indent_of(line) == snippet.indent]
    heads = [line for line in outer if re.match(rf"(?![@#/*]).*(?<![\w$]){name}\s*[(<\[]", line)]
    if len(parts) == 1 or len(heads) > 1:
        return block

    def lead(lines: list[str]) -> str:
        """The attributes, and the words before the name."""
        code = " ".join(line.strip() for line in lines if not line.strip().startswith(("# ", "/")))
        return re.split(rf"(?<![\w$@]){name}\s*[(<\[]", code)[0]

    lines = block.document.lines
    for alike in (
        [part for part in parts if lead(lines[part.start[0] : part.last + 1]) == lead(outer)],
        [part for part in parts if lines[head_of(part)[0]].strip() in heads],
        [part for part in parts if is_implementation(part) and len(snippet.lines) > 1],
    ):
        if len(alike) == 1 and heads:
            return alike[0]
    failure = several_parts(block)
    failure.hints.append(":ReplaceBlock! replaces them all")
    raise failure


VERB = Verb("T, then text", replace_block, takes="text")

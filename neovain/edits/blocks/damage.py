"""Signs that a syntax error elsewhere has misled the parser about a block."""

import re

from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.syntax.nodes import COMMENT, Node
from neovain.syntax.positions import comment_at
from neovain.syntax.synthetic import SyntheticNode
from neovain.text.lines import indent_of, text_above

_NOT_CODE = r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`"""
_RETURN_TYPE = r"(?:\w+ )*[a-z]\w*[ *]*"
_COMMENT = rf"\s*--|{COMMENT}"
_DEFINES = r"\s*(?:\w+ )*(?:class|def|fn|func|function|struct|enum|interface) "


def is_cut(block: Block) -> bool:
    """Whether it seems to be only a part of what the file's author would call that block."""
    document, start, lines = block.document, block.start, block.document.lines
    if not _is_damaged(document):
        return False
    if block.language.has_macros:
        if start[0] and re.fullmatch(_RETURN_TYPE, lines[start[0] - 1]):
            return not comment_at(document, start[0] - 1, 0)
    elif _lacks_its_start(block):
        return True
    # A block may hold the file's one unpaired brace or quote, but then the rest has none.
    rest = document.text((0, 0), start) + document.text(block.end, (len(lines) - 1, len(lines[-1])))
    return bool(_unpaired(document.text(start, block.end)) & _unpaired(rest))


def hides_namesake(block: Block, name: str) -> bool:
    """Whether a name found an inner block only because the definition at the top went unseen."""
    document = block.document
    is_inner = block.start[1] or len(block.path) > 1
    if is_inner and block.path[-1:] == (name,) and _is_damaged(document):
        pattern = rf"(?=\S){_DEFINES}{re.escape(name)}\b"
        rows = [row for row in document.rows_with(name) if not block.first <= row <= block.last]
        return any(re.match(pattern, document.lines[row]) for row in rows)
    return False


def first_error_row(node: Node) -> int:
    """Of a tree that has one. An error node may span the file, so its innermost error counts."""
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point[0]


def _is_damaged(document: Document) -> bool:
    language = document.language
    return bool(
        language and not (language.is_data or language.is_prose) and document.root.has_error
    )


def _follows_error(block: Block) -> bool:
    """The parser picks up again at whatever it can read, which may be the middle of a block."""
    if isinstance(block.node, SyntheticNode) or block.node.has_error:
        return True
    above = block.node.prev_sibling
    while above and above.is_extra and not above.has_error:
        above = above.prev_sibling
    return bool(above and above.has_error) or block.body.node.type == "ERROR"


def _lacks_its_start(block: Block) -> bool:
    """A modifier, a decorator, a comment or an overload stands directly before it."""
    lines, row = block.document.lines, block.first - 1
    if not block.starts_line:
        before = lines[block.start[0]][: block.start[1]]
        return bool(re.search(r"[\w)]\s+$", before)) and _follows_error(block)
    if row < 0 or not lines[row].strip():
        return False
    depth = len(block.indent)
    while row > 0 and (len(indent_of(lines[row])) > depth or lines[row].lstrip()[:1] in ")]"):
        row = text_above(lines, row)
    if row < 0 or len(indent_of(lines[row])) != depth:
        return False
    is_overload = block.function_name and re.search(
        rf"\b{re.escape(block.path[-1])}[(<]", lines[row]
    )
    if is_overload or (block.name and re.match(r"\s*(?:@\w|#\[)[^;=]*(?:\(|$)", lines[row])):
        return True
    return bool(re.match(_COMMENT, lines[row])) and _follows_error(block)


def _unpaired(text: str) -> set[str]:
    code = re.sub(_NOT_CODE, "", text)
    found = {"{": code.count("{") != code.count("}"), "`": "`" in code}
    return {sign for sign, is_unpaired in found.items() if is_unpaired}

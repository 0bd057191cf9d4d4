"""Labels such as `private:`, which decide who may use the members below them."""

import re

from neovain.edits.verb import VerbContext
from neovain.syntax.document import Document
from neovain.text.lines import depth, is_blank


def visibility_at(document: Document, row: int) -> str:
    """The label that holds for the member on a row; nothing if it is public."""
    language, lines = document.language, document.lines
    if not (language and language.visibility and row < len(lines) and (own := depth(lines[row]))):
        return ""
    for line in reversed(lines[:row]):
        if is_blank(line) or depth(line) > own or line.lstrip().startswith(("#", "{")):
            continue
        if label := re.match(language.visibility, line.strip()):
            return "" if label[1] == "public" else label[1]
        if depth(line) < own:
            return "private" if re.match(language.private_types, line.strip()) else ""
    return ""


def check_visibility(
    context: VerbContext, name: str, was: str, document: Document, row: int
) -> None:
    """Warn if a block has landed under another label."""
    if (now := visibility_at(document, row)) != was:
        message = f"{name} was {was or 'public'}, and is now {now or 'public'}"
        context.warn("visibility", message, document, row)

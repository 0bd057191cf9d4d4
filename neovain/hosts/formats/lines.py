"""What the formats share: working with whole lines, in the file's own line ending."""

from neovain.text.lines import indent_of


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def line_end(text: str, at: int) -> int:
    """Past the line's ending."""
    return text.find("\n", at) + 1 or len(text)


def indent_at(text: str, at: int) -> str:
    return indent_of(text[line_start(text, at) : at])


def with_paragraph(text: str, paragraph: str) -> str:
    """Add it at the end, after a blank line."""
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + (gap + paragraph).replace("\n", newline_of(text))


def cut(text: str, start: int, end: int, *, blank_above: bool = False) -> str:
    """Remove a span, with its lines if nothing else is on them."""
    above, below = text[: line_start(text, start)], text[line_end(text, end) :]
    if text[len(above) : start].strip() or text[end : len(text) - len(below)].strip():
        return text[:start] + text[end:]
    last = line_start(above, max(len(above) - 1, 0))
    return (above[:last] if blank_above and not above[last:].strip() else above) + below

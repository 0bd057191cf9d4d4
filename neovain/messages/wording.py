"""Counts, ranges, lists and quoted text, as every message writes them."""

_NAMED_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r"}
_ESCAPES = {code: _NAMED_ESCAPES.get(chr(code), f"\\u{{{code:x}}}") for code in [*range(32), 127]}
_C_ESCAPES = dict(zip('\a\b\t\n\v\f\r"\\', 'abtnvfr"\\', strict=True))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def line_range(lines: range) -> str:
    """Write indexes from 0 as line numbers from 1."""
    return f"{lines.start + 1}-{lines.stop}" if len(lines) > 1 else f"{lines.stop}"


def plus_minus(added: int, removed: int, rough: bool) -> str:
    counts = f"+{added} -{removed} lines"
    return f"about {counts}, counted roughly" if rough else counts


def a_few(names: list[str]) -> str:
    """Name up to four, or three and count the rest."""
    if len(names) <= 4:
        return ", ".join(names)
    return f"{', '.join(names[:3])} and {len(names) - 3} more"


def quote(step: str) -> str:
    """Echo a step as typed, on one line. Doubled backslashes would be copied into the retry."""
    return f'"{clip(step, 120).translate(_ESCAPES)}"'


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def numbered(lines: list[str], numbers: list[int]) -> list[str]:
    """Show lines, counted from 1, as the rows of a hint."""
    return [f"  {number}:{clip(lines[number - 1], 100)}" for number in numbers]


def as_bytes(text: str) -> bytes:
    """UTF-8, with a file's invalid bytes as they were."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # half a surrogate pair, from UTF-16
        return text.encode("utf-8", "backslashreplace")


def quote_name(name: str) -> str:
    """Write a file's name as git does with `core.quotePath` off."""
    if name.isprintable() and '"' not in name and "\\" not in name:
        return name
    escaped = "".join(map(_escape, name))
    return name if escaped == name else f'"{escaped}"'


def _escape(char: str) -> str:
    if char in _C_ESCAPES:
        return "\\" + _C_ESCAPES[char]
    if char < " " or char == "\x7f" or "\udc80" <= char <= "\udcff":
        return f"\\{ord(char) & 0xFF:03o}"
    return char

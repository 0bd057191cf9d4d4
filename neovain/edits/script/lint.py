"""Steps that Vim reads one way and their author probably another. The error spells both."""

import re
from collections.abc import Iterator

from neovain.edits.steps.ex import ExCommand
from neovain.edits.steps.keys import Keys
from neovain.edits.steps.patterns import atoms
from neovain.edits.steps.step import AnchorStep, Step
from neovain.messages.errors import EditFailed
from neovain.messages.wording import clip

# A command after a bar, where the bar is not a separator.
_SWALLOWED = r"\|\s*:?(?:[%\d.$][\d,.$+-]*\s*[a-z<>]|[sgv]/)"
_NEAR_KEYS = r"""(?i)<(?:(?:ctrl|control|alt|shift)[-+]\w+|c\+\w|ecs|escape|backspace|newline|ret
    |lf)>|\\<(?:esc|cr)>"""
_CODE_AMPERSAND = r"&&| & |\$&|>&\d|[\w ]&\w*=|&(?:\w+;|mut |self\b|str\b)|[\s(,=]&[a-z(]"
_WINDOWS_PATH = r"\\[uUlL][A-Za-z]|\b[A-Z]:\\[A-Za-z]"


def refuse_ambiguous(step: Step) -> None:
    """Call this once the step has run: a miss has better hints than these."""
    ambiguity = next(_ambiguities(step), None)
    if ambiguity:
        raise EditFailed("bad_step", *ambiguity)


def _ambiguities(step: Step) -> Iterator[tuple[str, ...]]:
    """Each is a message and its hints."""
    if isinstance(step, AnchorStep):
        yield from _in_pattern(step.pattern, "")
    for command in step.all_commands():
        yield from _in_command(command)
    for keys, _ in step.all_keys():
        yield from _in_keys(keys)


def _in_keys(keys: Keys) -> Iterator[tuple[str, ...]]:
    for found in re.finditer(r"\\\x1b", keys.chars):
        if found.start() not in keys.names:
            yield "\\<Esc> types a backslash", "the key is <Esc>; a backslash is <Bslash>"
    if "<" not in keys.chars:  # which saves compiling the pattern
        return
    for found in re.finditer(_NEAR_KEYS, keys.chars, re.VERBOSE):
        if found.start() not in keys.names:
            hint = "keys are like <Esc>, <CR> and <C-v>; for the text, type < as <lt>"
            yield f"{found[0]} is not a key", hint


def _in_command(command: ExCommand) -> Iterator[tuple[str, ...]]:
    replacement = command.replacement or ""
    if command.pattern:
        yield from _in_pattern(command.pattern, None if command.name == "sort" else replacement)
    if replacement and not replacement.startswith("\\="):
        yield from _in_replacement(command, replacement)
    if command.name == "normal" and re.search(_SWALLOWED, command.argument):
        yield "a | does not end :normal", "make what follows its own step, or type | as <Bar>"
    if command.in_global and command.chained and command.range[:1] in tuple("%123456789"):
        yield "what follows | would run once for each match of :g", "make it its own step"


def _in_replacement(command: ExCommand, replacement: str) -> Iterator[tuple[str, ...]]:
    def respelled(pattern: str, spelling: str) -> str:
        """Leave alone what is escaped already."""
        text = re.sub(
            rf"{pattern}|(?P<kept>\\.)", lambda m: m["kept"] or m.expand(spelling), replacement
        )
        return clip(text, 100)

    def both(pattern: str, literal: str, other: str, special: str) -> tuple[str, str]:
        return (
            f"for the text itself, write {respelled(pattern, literal)}",
            f"for {other}, write {respelled(pattern, special)}",
        )

    unescaped = re.sub(r"\\[\\&~$]", "_", replacement)
    if command.name != "snomagic":
        if re.search(_CODE_AMPERSAND, unescaped):
            yield "& in a replacement is the match", *both("&", r"\\&", "the match", r"\\0")
        if "~" in unescaped:
            literal = respelled("~", r"\\~")
            hint = f"for the text itself, write {literal}; otherwise spell the replacement out"
            yield "~ in a replacement is the previous replacement", hint
    if re.search(r"\$\{?\d", unescaped):
        group = r"\$(?:\{(\d)\}|(\d))"
        yield "$1 in a replacement is no group", *both(group, r"\\\g<0>", "a group", r"\\\1\2")
    if "\\g<" in unescaped:
        group = r"\\g<(\d)>"
        yield "\\g<1> in a replacement is no group", *both(group, r"\\\g<0>", "a group", r"\\\1")
    if re.search(_WINDOWS_PATH, unescaped):
        literal = respelled(r"\\([A-Za-z])", r"\\\\\1")
        hint = f"for the text itself, write {literal}; to change a letter's case, type it so"
        yield "a backslash before a letter is special in a replacement", hint
    if command.pattern and "\\1" in unescaped and not _has_group(command.pattern):
        yield "\\1 is empty, as the pattern has no group", "a group is \\(...\\); the text is \\\\1"
    if command.flags is None and re.search(rf'{_SWALLOWED}|\s"\s[^"]*$|<CR>$', replacement):
        yield "the replacement runs to the end of the step", "close it with its delimiter"


def _has_group(pattern: str) -> bool:
    return "\\(" in pattern or ("\\v" in pattern and "(" in pattern)


def _in_pattern(pattern: str, replacement: str | None) -> Iterator[tuple[str, ...]]:
    if (
        "\\V" in pattern
        or "\\M" in pattern
        or not any(sign in pattern for sign in ("[", "\\(", "+"))
    ):
        return
    parts = atoms(pattern)
    for before, part in zip(["", *parts], parts, strict=False):
        if part.startswith("[") and (found := re.search(r"\\[sSwWdD](?!\d)", _unpaired(part))):
            hint = "use [:space:], [:alnum:] or 0-9 there; a backslash is \\\\"
            yield f"{found[0]} is not a class inside []", hint
        elif re.fullmatch(r"\[\w\]", part) and before.isalnum():
            yield f"{part} matches just {part[1]}", f"write \\{part} for brackets, else {part[1]}"
        elif part == "+" and before in (r"\w", r"\d", r"\s", r"\S") and "\\v" not in pattern:
            hint = f"write {before}\\+ for one or more, or {before}[+] for the sign"
            yield f"{before}+ matches a literal +", hint
    call = re.search(r"\w\\\([\w, ]*\\\)(?![*\\])", pattern)
    if (
        call
        and replacement is not None
        and not re.search(r"\\[\dv]|submatch", pattern + replacement)
    ):
        hint = "write ( ) for parentheses, or \\%( \\) for a group that nothing refers to"
        yield "\\( \\) is a group and matches no parentheses", hint


def _unpaired(collection: str) -> str:
    return collection.replace("\\\\", "")

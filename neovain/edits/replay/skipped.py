"""Find out whether a file that a folder passed over holds what a step looks for."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from neovain.edits.steps.arguments import take_target
from neovain.edits.steps.ex import GLOBALS, SUBSTITUTES
from neovain.edits.steps.patterns import required_text, with_literal_bracket
from neovain.edits.steps.step import AnchorStep, ExStep, Step, VerbStep
from neovain.messages.wording import a_few, as_bytes
from neovain.store.folders import REPOSITORY, Found, contents
from neovain.store.kinds import BINARY
from neovain.system.deadline import checkpoint, time_left

_CHUNK_BYTES = 2**16
_PIECE, _STRIDE = 1000, 800
_SECONDS = 2
_WORD = r"(?<![$\w])\w+"  # not a variable of :Rewrite

Matcher = Callable[[str, list[str]], bool]
"""Tells whether a Vim pattern matches any of some lines."""


class Sought(NamedTuple):
    texts: tuple[bytes, ...]
    """A match holds all of these."""
    are_words: bool = False
    pattern: str = ""
    """Vim's, where there is one."""


def sought_by(step: Step, *, has_missed: bool) -> Sought | None:
    """What a step looks for in every file. One that wants a single match counts if it has none."""
    if isinstance(step, AnchorStep):
        return _by_pattern(step.pattern) if has_missed else None
    if isinstance(step, VerbStep):
        return _by_verb(step, has_missed)
    for command in step.commands[:1] if isinstance(step, ExStep) else ():
        is_inverted = command.name == "vglobal" or command.bang
        is_spread = command.name in GLOBALS or (
            command.name in SUBSTITUTES and command.range == "%"
        )
        if command.pattern and is_spread and not is_inverted:
            return _by_pattern(command.pattern + ("\\c" if "i" in (command.flags or "") else ""))
    return None


def _by_verb(step: VerbStep, has_missed: bool) -> Sought | None:
    target, rest = take_target(step.argument)
    if step.every:
        return _by_pattern(step.every.value)
    if step.verb == "Rename":
        return None if " in " in rest else _by_words(target.value)
    if step.verb == "Rewrite":
        return _by_words(step.argument.partition("=>")[0])
    if step.verb == "Replace" and (has_missed or step.argument == "all"):
        old = "\n".join(step.text or []).partition("\n:With")[0]
        return Sought(tuple(map(as_bytes, old.split("\n"))))
    if target.form == "glob":
        return Sought(tuple(map(as_bytes, re.findall(r"\w+", target.value))))
    if has_missed and target.form == "regex":
        return _by_pattern(target.value)
    return _by_words(target.value) if has_missed and target.form == "name" else None


def _by_pattern(pattern: str) -> Sought:
    pattern = with_literal_bracket(pattern)
    return Sought((as_bytes(required_text(pattern)),), pattern=pattern)


def _by_words(text: str) -> Sought:
    return Sought(tuple(map(as_bytes, re.findall(_WORD, text))), are_words=True)


def skipped_matches(wanted: dict[Found, set[Sought]], matches: Matcher) -> str | None:
    """A sentence that names the skipped files which hold what was sought in them, if any do."""
    end = monotonic() + min(_SECONDS, time_left() / 4)
    holding, unread = [], []
    for found, sought in wanted.items():
        label = f"{found.name} ({found.skipped})"
        for chunk in _chunks(found):
            checkpoint()
            if monotonic() > end:
                unread.append(label)
                break
            if any(_holds(chunk, each, matches) for each in sought):
                holding.append(label)
                break
    parts = [f"skipped, but with a match: {a_few(holding)}"] if holding else []
    if unread:
        parts.append(f"skipped, and too large to search: {a_few(unread)}")
    return "; ".join([*parts, "name one as a FILE to edit it"]) if parts else None


def _chunks(found: Found) -> Iterator[bytes]:
    """Whole lines, where those are of a usual length."""
    with suppress(OSError):
        if found.skipped == REPOSITORY:
            for inner in contents(found.path):
                yield from _chunks(inner)
        elif found.skipped != BINARY:
            with open(found.path, "rb") as file:
                while chunk := file.read(_CHUNK_BYTES):
                    yield chunk + file.readline(_CHUNK_BYTES)


def _holds(chunk: bytes, sought: Sought, matches: Matcher) -> bool:
    if not sought.texts or not all(text in chunk for text in sought.texts):
        return False
    if sought.are_words:
        words = map(re.escape, sought.texts)
        return all(re.search(rb"%b(?<!\w%b)(?!\w)" % (word, word), chunk) for word in words)
    if not sought.pattern:
        return True
    # A pattern can take time with the square of a line's length, so a long one is cut up.
    lines = [line for line in chunk.splitlines() if sought.texts[0] in line]
    pieces = [line[at : at + _PIECE] for line in lines for at in range(0, len(line) or 1, _STRIDE)]
    return matches(sought.pattern, [piece.decode(errors="replace") for piece in pieces])

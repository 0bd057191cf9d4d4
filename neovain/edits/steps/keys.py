"""Key notation, and where one Normal-mode command ends and the next begins."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SPECIAL = "\ue000"
"""Stands for a key that has no character, such as an arrow."""

# Our own table, because Neovim's differs by version and takes in tags such as <select>.
_CHARACTERS = {"esc": "\x1b", "cr": "\r", "enter": "\r", "return": "\r", "nl": "\n", "tab": "\t"}
_CHARACTERS |= {"space": " ", "lt": "<", "bar": "|", "bslash": "\\"}
_ARROWS = [held + key for held in ("", "s-", "c-") for key in ("up", "down", "left", "right")]
_SPECIALS = {"bs", "del", "home", "end", "insert", "s-tab", "c-home", "c-end", *_ARROWS}

_OPERATORS = {*"cdy<>=!", "gu", "gU", "g~", "g?", "gq", "gw", "g@", "zf"}
_INSERTS = {*"aAiIoOsSCR", "gi", "gI", "gR"}
_VISUAL_INSERTS = {*"cCsSRIA"}
_VISUAL_STARTS = {*"vV\x16", "gv", "gn", "gN"}
_VISUAL_ENDS = {*_OPERATORS, *"xXDYJpPuU~r:\x1b\x03\x01\x18", "gJ", "g\x01", "g\x18"}
_TWO_KEY_NAMES = "gzZ[]\x17"
_TAKES_CHARACTER = {*"fFtTrm'`@q", "gr"}


class Keys(NamedTuple):
    """Keys, with their notation resolved."""

    chars: str
    """One character for each key."""
    names: dict[int, str]
    """The notation of each key that was written in angle brackets, by its place in `chars`."""


class KeyCommand(NamedTuple):
    """One Normal-mode command."""

    start: int
    times: int
    """Its count; 0 if it has none."""
    name: str
    motion: str
    """What follows an operator."""
    typed: str
    """Inserted text, or a command line that was entered."""


def parse_keys(source: str) -> Keys:
    """Anything in angle brackets that is not in our table is literal text."""
    chars: list[str] = []
    names = {}
    pieces = re.split(r"(<[\w-]+>|<[Cc]-[\[\]\\^@]>)", source) if "<" in source else [source]
    for piece in pieces:
        char = _key(piece[1:-1].lower()) if piece[:1] + piece[-1:] == "<>" else None
        if char:
            names[len(chars)] = piece
        chars.extend(char or piece)
    return Keys("".join(chars), names)


def _key(name: str) -> str | None:
    if len(name) == 3 and name.startswith("c-") and name[2] in "abcdefghijklmnopqrstuvwxyz[]\\^_":
        return chr(ord(name[2].upper()) - 64)
    return SPECIAL if name in _SPECIALS else _CHARACTERS.get(name)


def actions(keys: Keys) -> list[KeyCommand]:
    """Read keys as Neovim will, as far as that can be known without the text."""
    return list(_Scanner(keys.chars).actions())


class _Scanner:
    def __init__(self, chars: str) -> None:
        self.chars = chars
        self.index = 0

    def actions(self) -> Iterator[KeyCommand]:
        visual = False
        while self.index < len(self.chars):
            start, count = self.index, self._count()
            while self.chars.startswith('"', self.index):
                if self._next(2) == '"=':
                    self._typed("\r\n")
                count = self._count(count)
            name, motion = self._name(objects=visual), ""
            if name in _OPERATORS and not visual:
                count = self._count(count)
                self.index += self.chars.startswith(("v", "V", "\x16"), self.index)
                motion = self._name(objects=True)
            typed = self._typed("\r\n") if (motion or name) in ("/", "?", ":") else ""
            if name == "c" or name in (_VISUAL_INSERTS if visual else _INSERTS):
                typed, visual = self._typed("\x1b\x03"), False
            elif name == "!":
                typed = self._typed("\r\n")
            yield KeyCommand(start, count, name, motion, typed)
            visual = name in _VISUAL_STARTS or (visual and name not in _VISUAL_ENDS)

    def _count(self, so_far: int = 0) -> int:
        start = self.index
        while self._peek() in tuple("123456789" if self.index == start else "0123456789"):
            self.index += 1
        digits = self.chars[start : self.index][:10]
        return min(int(digits) * (so_far or 1), 10**9) if digits else so_far

    def _name(self, objects: bool) -> str:
        first = self._peek()
        name = self._next(2 if first in _TWO_KEY_NAMES or (objects and first in "ia") else 1)
        self._next(name in _TAKES_CHARACTER)
        return name

    def _typed(self, accepting: str) -> str:
        """Read through the key that ends the typing. Empty if it was cancelled or left open."""
        start = self.index
        while char := self._next(1):
            if char in accepting:
                return self.chars[start : self.index - 1]
            if char in "\x1b\x03":
                break
            self._next(char in "\x16\x12")  # <C-v> and <C-r> take the next key
        return ""

    def _peek(self) -> str:
        return self.chars[self.index : self.index + 1]

    def _next(self, count: int) -> str:
        self.index += count
        return self.chars[self.index - count : self.index]

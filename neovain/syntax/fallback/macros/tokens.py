"""The tokens of a C or C++ file, with brackets and conditionals paired up."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from neovain.syntax.nodes import BRACKETS

COMMENT = r"//(?:\\\n|.)*+|/\*(?s:.*?)(?:\*/|\Z)"
STRING = r""""(?:\\(?s:.)|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
RAW_STRING = r'R"(?P<mark>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=mark)"|\Z)'
NUMBER = r"\b\d(?:'?\w)*+"
DIRECTIVE = rf"#[ \t]*(?P<directive>\w*)(?:{COMMENT}|{STRING}|\\\n|.)*+"

_TOKEN = (
    rf"{COMMENT}|{DIRECTIVE}|(?P<literal>(?:u8|[uUL])?(?:{RAW_STRING}|{STRING})|{NUMBER})"
    r"|(?P<other>[\w$\x80-\xff]+|::|->|<<|[<>=!]=|[^\s\\])"
)


class Tokens:
    """The words of a source, without its comments. Each is known by its index."""

    def __init__(self, source: bytes) -> None:
        self.text = source.decode("latin-1")  # so that an offset counts bytes, as the tree's do
        self.words: list[str] = []
        """A literal is `0`, and a directive is `#if`, `#else`, `#endif`, `#define` or the like."""
        self.spans: list[tuple[int, int]] = []
        for match in re.finditer(_TOKEN, self.text):
            if word := _word(match):
                self.words.append(word)
                self.spans.append(match.span())
        self._starts = list(accumulate((len(row) + 1 for row in source.split(b"\n")), initial=0))
        self.closer: dict[int, int] = {}
        """For an opening bracket. For the start of a conditional's arm, the directive after it."""
        self.is_balanced = self._pair()

    def endif(self, index: int) -> int:
        while self.words[index] != "#endif":
            index = self.closer[index]
        return index

    def outermost(self, start: int, stop: int) -> Iterator[int]:
        """Skips what is inside brackets, and any that do not close before `stop`."""
        while start < stop:
            last = self.closer.get(start, stop) if self.words[start] in BRACKETS else start
            if last < stop:
                yield start
            start = last + 1 if last < stop else start + 1

    def start(self, index: int) -> tuple[int, int]:
        return self._point(self.spans[index][0])

    def end(self, index: int) -> tuple[int, int]:
        return self._point(self.spans[index][1])

    def spelling(self, index: int) -> str:
        return self.text[slice(*self.spans[index])]

    def _point(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._starts, offset) - 1
        return row, offset - self._starts[row]

    def _pair(self) -> bool:
        """Each arm starts from the brackets open at its `#if`; the first live arm's carry on."""
        opened: list[int] = []
        arms: list[tuple[int, list[int], list[int] | None]] = []
        for index, word in enumerate(self.words):
            if word in BRACKETS:
                opened.append(index)
            elif word in (")", "]", "}"):
                if not opened or BRACKETS[self.words[opened[-1]]] != word:
                    return False
                self.closer[opened.pop()] = index
            elif word == "#if":
                arms.append((index, opened.copy(), None))
            elif word in ("#else", "#endif"):
                if not arms:
                    return False
                start, before, after = arms.pop()
                self.closer[start] = index
                if after is None and not re.match(r"#\s*if\s+0\b", self.spelling(start)):
                    after = opened
                if word == "#else":
                    arms.append((index, before, after))
                opened = before.copy() if word == "#else" or after is None else after
        self._flatten_guarded_braces()
        return not (opened or arms)

    def _flatten_guarded_braces(self) -> None:
        """What stands in `#ifdef __cplusplus extern "C" { #endif` is not nested."""
        words = self.words
        for opener, closer in self.closer.items():
            is_guarded = words[closer - 1 : closer + 2] == ["#if", "}", "#endif"]
            if is_guarded and words[opener + 1] == "#endif":
                words[opener] = words[closer] = ";"


def _word(match: re.Match[str]) -> str | None:
    if (name := match["directive"]) is not None:
        return "#if" if name.startswith("if") else "#else" if name.startswith("el") else f"#{name}"
    return "0" if match["literal"] else match["other"]

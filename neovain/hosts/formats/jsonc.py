"""JSON, with comments and trailing commas. Its editor also serves JSON5.

Comments are blanked out in a copy of the same length, in which each span is found by its tokens.
"""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from neovain.hosts.formats import Keys, UnusableSettings, cut, indent_at, newline_of, terminated

_STRING = r"""(?:"(?:[^"\\\n]|\\\r\n|\\(?s:.))*+"|'(?:[^'\\\n]|\\\r\n|\\(?s:.))*+')"""
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*(?s:.*?)\*/)")
_LAST_COMMA = re.compile(rf"{_STRING}|[{{\[]\s*,|(,)(?=\s*[}}\]])")
_TOKEN = re.compile(rf"{_STRING}|[][{{}}]|[^][{{}}\s,:]+")
_FIRST_KEY_IS_BARE = re.compile(r"\s*{\s*[\w$]")
_DEPTHS = {"{": 1, "[": 1, "}": -1, "]": -1}


class _Span(NamedTuple):
    key: str | int
    start: int
    """Of the key, where there is one."""
    value: int
    end: int


def parse(text: str) -> Any:
    bare = _blanked(_LAST_COMMA, _blanked(_COMMENT, text))
    try:
        return json.loads(bare) if bare.strip() else {}
    except json.JSONDecodeError as error:
        raise UnusableSettings(f"line {error.lineno}: not valid JSON: {error.msg}") from None


def parse_object(text: str) -> dict[str, Any]:
    if not isinstance(data := parse(text), dict):
        raise UnusableSettings("its top level is not an object")
    return data


def is_empty(text: str) -> bool:
    return not _blanked(_COMMENT, text).strip()


def put(text: str, keys: Keys, value: Any) -> str:
    newline = newline_of(text)
    if is_empty(text):
        text = terminated(text) + "{}" + newline
    bare = _blanked(_COMMENT, text)
    opening, spans, closing = _container(bare, keys[:-1])
    if old := _last(spans, keys[-1]):
        new = _in_style(json.dumps(value, ensure_ascii=False), bare)
        return text[: old.value] + new + text[old.end :]

    unit = found[1] if (found := re.search(r"""\n([ \t]+)["'\w$]""", bare)) else "  "
    around = bare[opening : spans[-1].start] if spans else bare.strip()
    is_tall = "\n" in around or around == "{}" or "\n" in bare[opening:closing]
    entry = json.dumps(value, ensure_ascii=False, indent=unit if is_tall else None)
    if isinstance(keys[-1], str):
        entry = f"{json.dumps(keys[-1])}: {entry}"
    at = len(text[:closing].rstrip())  # after any comment, which stays with its own line
    has_comma = bool(spans) and "," in bare[spans[-1].end : closing]
    entry = _in_style(f"{entry}," if has_comma else entry, bare)
    if is_tall:
        outer = indent_at(text, opening)
        indent = indent_at(text, spans[-1].start) if spans and "\n" in around else outer + unit
        entry = f"\n{entry}".replace("\n", newline + indent)
        if "\n" not in text[at:closing]:
            entry += newline + outer
    elif spans:
        entry = " " + entry
    after = spans[-1].end if spans and not has_comma else None
    head = text[:at] if after is None else f"{text[:after]},{text[after:at]}"
    return head + entry + text[at:]


def delete(text: str, keys: Keys) -> str:
    bare = _blanked(_COMMENT, text)
    _, spans, closing = _container(bare, keys[:-1])
    span = _last(spans, keys[-1])
    assert span
    comma = bare.find(",", span.end, closing)
    if comma >= 0:
        text = text[:comma] + text[comma + 1 :]
    if comments := [found for found in _COMMENT.findall(text, span.start, span.end) if found]:
        gap = newline_of(text) + indent_at(text, span.start)
        text = text[: span.start] + gap.join([*comments, ""]) + text[span.end :]
    elif span is spans[0] and comma >= 0:  # the next takes its place, spaces and all
        text = cut(text, span.start, len(text) - len(text[span.end :].lstrip(" ")))
    else:
        text = cut(text, len(text[: span.start].rstrip(" ")), span.end)
    if comma < 0 and len(spans) > 1:
        comma = bare.index(",", spans[-2].end)
        text = text[:comma] + text[comma + 1 :]
    return text


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(".", " ", found[1]) if found[1] else found[0], text)


def _in_style(entry: str, bare: str) -> str:
    """Quote the JSON in `entry` as the file quotes its first key and its first string."""
    strings = (token[0] for token in _TOKEN.finditer(bare) if token[0][0] in "\"'")
    has_bare_keys = _FIRST_KEY_IS_BARE.match(bare)
    has_single_quotes = next(strings, "").startswith("'")

    def restyled(found: re.Match[str]) -> str:
        inside, colon = found[1][1:-1], found[2]
        if colon and has_bare_keys and inside.isascii() and inside.isidentifier():
            return inside + colon
        return f"'{inside}'{colon}" if has_single_quotes and "'" not in inside else found[0]

    return re.sub(f"({_STRING})(:?)", restyled, entry)


def _container(bare: str, keys: Keys) -> tuple[int, list[_Span], int]:
    """Where it opens, what it holds and where it closes."""
    opening = len(bare) - len(bare.lstrip())
    spans, closing = _members(bare, opening)
    for key in keys:
        span = _last(spans, key)
        assert span
        opening = span.value
        spans, closing = _members(bare, opening)
    return opening, spans, closing


def _members(bare: str, opening: int) -> tuple[list[_Span], int]:
    spans: list[_Span] = []
    tokens = _TOKEN.finditer(bare, opening + 1)
    while (first := next(tokens))[0] not in ("}", "]"):
        key, value = (
            (_name(first[0]), next(tokens)) if bare[opening] == "{" else (len(spans), first)
        )
        last, depth = value, _DEPTHS.get(value[0], 0)
        while depth:
            last = next(tokens)
            depth += _DEPTHS.get(last[0], 0)
        spans.append(_Span(key, first.start(), value.start(), last.end()))
    return spans, first.start()


def _name(token: str) -> str:
    """An escape that only JSON5 has is left as it is: no key of ours needs one."""
    with suppress(ValueError):
        return str(json.loads(token)) if token[0] == '"' else token.strip("'")
    return token


def _last(spans: list[_Span], key: str | int) -> _Span | None:
    """Of two with one key, parsers take the later."""
    return next((span for span in reversed(spans) if span.key == key), None)

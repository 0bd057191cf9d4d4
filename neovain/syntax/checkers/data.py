"""JSON and TOML, by the standard library. Both are read whole: a key may clash with any other."""

import re

from neovain.syntax.checkers import Checker, Fault
from neovain.text.lines import Region

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_LAST_COMMA = r",(?=\s*[]}])"


class JsonChecker(Checker):
    has_units = False

    def fault(self, lines: list[str]) -> Fault | None:
        text = "\n".join(lines)
        fault = _json_fault(text)
        if fault and (bare := _without(_COMMENT, text)) != text:
            # The dialects that allow comments allow a last comma too.
            return _json_fault(_without(_LAST_COMMA, bare))
        return fault

    def introduced(self, old: list[str], new: list[str], edits: list[Region]) -> Fault | None:
        """A file that had a last comma is read by something that allows one."""
        if not self.fault(new):
            return None
        before, after = (_without(_LAST_COMMA, "\n".join(lines)) for lines in (old, new))
        if before != "\n".join(old):
            old, new = before.split("\n"), after.split("\n")
        return super().introduced(old, new, edits)


class TomlChecker(Checker):
    has_units = False

    def fault(self, lines: list[str]) -> Fault | None:
        import tomllib

        try:
            tomllib.loads("\n".join([*lines, ""]))
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            line = re.match(r"line (\d+)", place)
            return int(line[1]) - 1 if line else len(lines) - 1, _lower(cause)
        except (RecursionError, ValueError):
            pass  # the parser gave up
        return None


def as_strict_json(text: str) -> str:
    return _without(_LAST_COMMA, _without(_COMMENT, text))


def _json_fault(text: str) -> Fault | None:
    import json

    try:
        json.loads(text.rstrip() or "0", parse_int=len)  # `int` refuses very long numbers
    except json.JSONDecodeError as error:
        return error.lineno - 1, _lower(error.msg.removesuffix(" at").removesuffix(" starting"))
    except RecursionError:
        pass  # the parser gave up
    return None


def _without(pattern: str, text: str) -> str:
    """Blank out matches outside strings, keeping the line breaks."""
    return re.sub(f"{_STRING}|{pattern}", lambda m: m[1] or " " + "\n" * m[0].count("\n"), text)


def _lower(cause: str) -> str:
    return cause[:1].lower() + cause[1:]

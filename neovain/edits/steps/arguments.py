"""The syntax of verbs and their targets."""

import re
from typing import NamedTuple

from neovain.edits.steps.patterns import pattern_end


class Target(NamedTuple):
    """How a verb's argument names blocks."""

    form: str
    """One of name, glob, regex, lines (a regex that may match many) and cursor."""
    value: str
    typed: str


def take_target(argument: str) -> tuple[Target, str]:
    """Split off the target that `argument` starts with. Its value is empty if there is none."""
    argument = argument.lstrip()
    if argument.startswith("/"):
        end = pattern_end(argument, 1, "/")
        return Target("regex", argument[1:end], argument[: end + 1]), argument[end + 1 :].lstrip()
    typed = re.match(r"""(?:"(?:\\.|[^"\\])*"|\S)*""", argument)
    assert typed
    word, rest = typed[0], argument[typed.end() :].lstrip()
    if '"' in word:
        return Target("name", re.sub(r'\\(["\\])|"', r"\1", word), word), rest
    return Target("cursor" if word == "." else "glob" if "*" in word else "name", word, word), rest


def has_value(argument: str) -> bool:
    """Whether more follows the target."""
    return bool(take_target(argument)[1])


def take_targets(argument: str) -> list[Target]:
    targets = []
    while argument.strip():
        target, argument = take_target(argument)
        targets.append(target)
    return targets


def split_paths(argument: str) -> list[str]:
    """A path that holds spaces is quoted, or has a backslash before each."""
    words = re.findall(r"""(?:"[^"]*"|'[^']*'|\\ |\S)+""", argument)
    return [
        word[1:-1] if word[0] == word[-1] and word[0] in "\"'" else word.replace("\\ ", " ")
        for word in words
    ]


def spelled_path(path: str) -> str:
    """Spell a path so that `split_paths` gives it back."""
    return path.replace(" ", "\\ ")


def as_target(path: str) -> str:
    """Spell a dotted path so that `take_target` gives it back."""
    if re.search(r'[\s*"]|^/|^\.?$', path):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", path) + '"'
    return path

"""The syntax of verbs and their targets."""

import re
from typing import NamedTuple

from neovain.edits.steps.patterns import pattern_end
from neovain.errors import EditFailed

USAGES = {
    "Delete": "[T...]",
    "Move": "T before T2 | after T2 | into T2 | to top | to end | to PATH",
    "Copy": "T before T2 | after T2 | into T2 | to top | to end | to PATH",
    "Swap": "T T2",
    "Before": "T, then text",
    "After": "T, then text",
    "Append": "[T], then text",
    "ReplaceBlock": "T, then text",
    "ReplaceBody": "T, then text",
    "Wrap": "T HEAD; or T, then text with a ... line",
    "Replace": "[N|all], then the old text, a line :With, the new text",
    "Rename": "OLD NEW [in T]",
    "Rewrite": "PATTERN => RESULT",
    "In": "T COMMAND",
    "Show": "T...",
    "RenameFile": "[OLD] NEW",
    "DeleteFile": "[PATH...]",
}
TAKE_TEXT = ("Before", "After", "Append", "ReplaceBlock", "ReplaceBody", "Replace")


class Target(NamedTuple):
    form: str
    """One of name, glob, regex, lines (a regex that may match many) and cursor."""
    value: str
    typed: str


def misuse(verb: str, problem: str = "wrong arguments") -> EditFailed:
    return EditFailed("bad_step", problem, f"usage: :{verb} {USAGES.get(verb, 'PATH')}")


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


def destination_path(argument: str) -> str | None:
    """The PATH of `T to PATH`. It needs a dot or a slash, so that `to bottom` makes no file."""
    relation, _, rest = take_target(argument)[1].partition(" ")
    paths = split_paths(rest) if relation == "to" else []
    return paths[0] if len(paths) == 1 and ("." in paths[0] or "/" in paths[0]) else None


def as_target(path: str) -> str:
    """Spell a dotted path so that `take_target` gives it back."""
    if re.search(r'[\s*"]|^/|^\.?$', path):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", path) + '"'
    return path

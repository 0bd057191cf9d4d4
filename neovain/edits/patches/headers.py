"""Tell from the head of a diff which files it is about.

unidiff cannot be asked: it leaves names quoted, and splits those with spaces in the wrong place.
"""

import re
from typing import NamedTuple

from neovain.edits.patches.source import PatchLines

_GIT = "diff --git "
_EXTENDED = re.compile(
    r"(?:old|new|new file|deleted file) mode |(?:rename|copy) (?:from|to) "
    r"|(?:dis)?similarity index |index |Binary files |GIT binary patch"
)
_QUOTED = r'"(?:[^"\\]|\\[0-3][0-7]{2}|\\[abtnvfr"\\])*"'
_PREFIX = re.compile("[abciow12]/")
_AFTER_NAME = r"\t(?:\s*$|\(|\d{4}[-/]\d|[A-Z][a-z]{2},? )"  # a date, or a revision
_EPOCH = re.compile(r"\t(1970-01-01|1969-12-31) \d\d:\d\d:00")

Names = tuple[str | None, str | None]
"""Before and after. None is /dev/null."""


class DiffHeader(NamedTuple):
    """The files that a diff names, and git's extra lines about them."""

    old: str | None
    new: str | None
    extended: list[str]
    """Git's lines on modes, renames and the like."""


def starts_file(source: PatchLines) -> bool:
    """A `---` and a `+++` line alone could also be a removed and an added line."""
    if source.peek().startswith(_GIT):
        return True
    return _has_labels(source) and (
        source.peek(2).startswith("@@")
        or "/dev/null" in (source.peek()[4:].strip(), source.peek(1)[4:].strip())
    )


def read_header(source: PatchLines) -> DiffHeader:
    start, git, extended = source.index, None, []
    if source.peek().startswith(_GIT):
        git = _split(source.take().removeprefix(_GIT).rstrip())
        while _EXTENDED.match(source.peek()):
            extended.append(source.take().removesuffix("\r"))
    moved = {
        words[1]: _unquote(words[2])
        for words in (line.split(" ", 2) for line in extended)
        if words[0] in ("rename", "copy")
    }
    trees = git or _compared_trees(source)
    names: Names | None = _in_trees(*trees) if trees else None
    if len(moved) == 2:
        names = moved["from"], moved["to"]
    if _has_labels(source):
        old, new = _label(source.peek()), _label(source.peek(1))
        labels = _without_prefixes(old, new)
        if not names:
            names = labels if labels != (old, new) else _one_file(source, old, new)
        elif not any({*pair} <= {None, *names, *(trees or ())} for pair in (labels, (old, new))):
            raise source.fault("this names another file than the diff --git line above")
        else:
            names = old and names[0], new and names[1]
        source.index += 2
    if not names or not any(names) or any(name == "" or "\0" in (name or "") for name in names):
        raise source.fault("cannot tell which file this is about", at=start)
    return DiffHeader(*names, extended)


def _compared_trees(source: PatchLines) -> tuple[str, str] | None:
    """The two paths in the line that `diff -r` prints above a file."""
    command = re.match(r"diff((?: -\S+)+) (.*)", source.peek(-1)) if source.index else None
    both = _split(command[2]) if command and re.search(r" -\w*r|--recursive", command[1]) else None
    return both if both and len({*_in_trees(*both)}) == 1 else None


def _in_trees(old: str, new: str) -> Names:
    """One file under two top folders, whatever those are called."""
    (one, _, rest), (other, _, same) = old.partition("/"), new.partition("/")
    return (rest, rest) if rest and rest == same and one != other else _without_prefixes(old, new)


def _has_labels(source: PatchLines) -> bool:
    return source.peek().startswith("--- ") and source.peek(1).startswith("+++ ")


def _label(line: str) -> str | None:
    dated = re.search(_AFTER_NAME, line)
    name = _unquote(line[4 : dated.start()] if dated else line[4:].strip())
    # `diff -N` dates a missing file at the epoch.
    return None if name == "/dev/null" or _EPOCH.search(line) else name


def _split(both: str) -> tuple[str, str] | None:
    """Names with spaces can be told apart only if they are quoted or alike."""
    if match := re.fullmatch(rf"({_QUOTED}|\S+) ({_QUOTED}|\S+)", both):
        return _unquote(match[1]), _unquote(match[2])
    middle = len(both) // 2
    old, new = both[:middle], both[middle + 1 :]
    return (old, new) if old[1:] == new[1:] and both[middle : middle + 1] == " " else None


def _unquote(name: str) -> str:
    if not re.fullmatch(_QUOTED, name):
        return name
    try:
        escaped = name[1:-1].encode(errors="surrogateescape")
    except UnicodeError:
        return name
    return escaped.decode("unicode_escape").encode("latin-1").decode(errors="surrogateescape")


def _without_prefixes(old: str | None, new: str | None) -> Names:
    """Folders named `a` and `b` exist too, so the same one on both sides stays."""
    if old is None or new is None:
        return old and old.removeprefix("a/"), new and new.removeprefix("b/")
    if _PREFIX.match(old) and _PREFIX.match(new) and old[0] != new[0]:
        return old[2:], new[2:]
    if old == f"a/{new}":
        return new, new
    return (old, old) if new == f"b/{old}" else (old, new)


def _one_file(source: PatchLines, old: str | None, new: str | None) -> Names:
    """Outside git, two names are a file and its backup, or one file in two trees."""
    if old is None or new is None or old == new:
        return old, new
    name = min(old, new, key=len)
    if max(old, new, key=len).removeprefix(name) in (".orig", ".bak", ".old", ".new", "~"):
        return name, name
    hint = "name it the same on both lines; to rename it, write a/OLD and b/NEW"
    raise source.fault("cannot tell which of the two files to change", hint)

"""Dotted names in strings and settings, as `mock.patch` and entry points take them."""

import os
import re
from collections.abc import Iterator

from neovain.references.languages.python.identifiers import spelled
from neovain.references.languages.python.strings import is_prose, string_of
from neovain.references.occurrences import Occurrence
from neovain.references.project import Project
from neovain.store.secrets import holds_secrets
from neovain.syntax.document import Document
from neovain.syntax.points import TextEdit
from neovain.text.lines import word_offsets

_SETTINGS = (".toml", ".cfg", ".ini", ".yaml", ".yml", ".json", ".conf", ".sh", ".service")
_BY_NAME = ("Procfile", "Dockerfile", "Makefile", "justfile", ".coveragerc", ".flake8")
_FILE_SUFFIXES = frozenset(
    "py pyi json yaml yml toml txt html xml csv log db cfg ini conf md rst js css sql".split()  # noqa: SIM905
)


def settings_files(project: Project) -> list[str]:
    paths = project.paths([*_SETTINGS, *(os.sep + name for name in _BY_NAME)])
    holds = project.files.workspace.holds
    return [
        p for p in paths if not holds_secrets(p) and "lock" not in os.path.basename(p) and holds(p)
    ]


def is_python(document: Document) -> bool:
    return bool(document.language and "python" in document.language.family)


def dotted_strings(document: Document, word: str) -> Iterator[tuple[Occurrence, list[Occurrence]]]:
    """Each place where a word stands in such a name, with the words that lead up to it."""
    for each in _in_strings(document, word) if is_python(document) else _in_text(document, word):
        if re.match(r"[\w.]* (?:is|was|has|will|module)\b", each.after):
            continue  # a message, which a warning filter may spell too
        whole = words_before(each)
        line = each.document.lines[each.row]
        # A colon may also end another field, as in `ignore:message:pkg.Warning`.
        fields = [at for at, part in enumerate([*whole, each]) if line[: part.column][-1:] == ":"]
        for owner in [whole, *(whole[at:] for at in fields if 0 < at < len(whole))]:
            start = line[: (owner or [each])[0].column]
            is_file = len(owner) == 1 and each.before.endswith(".") and word in _FILE_SUFFIXES
            if not is_file and not start.endswith(("/", "\\", "-", "@", ".", "$")):
                yield each, owner


def words_before(last: Occurrence) -> list[Occurrence]:
    """A colon counts as a dot."""
    lead = re.search(r"(?<!\w)(?:\w+[.:])*\Z", last.before[-300:])
    start = last.column - len(lead[0]) if lead else 0
    words = re.finditer(r"\w+", lead[0] if lead else "")
    return [last._replace(column=start + each.start(), word=each[0]) for each in words]


def replaced(words: list[Occurrence], text: str) -> TextEdit:
    """From the first word to the last."""
    first, last = words[0], words[-1]
    return (first.row, first.column), (last.row, last.column + len(last.word)), text


def _in_strings(document: Document, word: str) -> list[Occurrence]:
    found = spelled(document, word) if document.holds(word) else []
    return [each for each in found if string_of(each) and not is_prose(each)]


def _in_text(document: Document, word: str) -> list[Occurrence]:
    return [
        Occurrence(document, row, column, word, "text")
        for row in document.rows_with(word)
        if not document.lines[row].lstrip().startswith(("#", ";"))
        for column in word_offsets(document.lines[row], word)
    ]

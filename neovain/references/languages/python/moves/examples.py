"""Imports that stand in text, as in doctests, and the prose that names what has moved."""

import re
from collections.abc import Callable
from functools import partial

from neovain.messages.wording import a_few
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.dotted_strings import is_python
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.occurrences import occurrences
from neovain.syntax.document import Document
from neovain.text.lines import LineEdit

_DOCS = (".md", ".mdx", ".rst", ".txt")
_HISTORY = r"(?i)change|history|news|release"
_ROLE = r":(?:mod|func|class|meth|attr|exc|data|obj):`~?"  # a link, which Sphinx follows
_IS_RUN = r"\s*(?:>>> |\.\.\. |\.\. (?:auto\w+|(?:current)?module):: |::: )"


def follow_names(repair: Repair, old: str, new: str, names: list[str]) -> None:
    """`old` and `new` are the dotted names of two modules."""
    source, name = re.escape(old), f"(?:{'|'.join(map(re.escape, names))})"

    def repointed(line: str) -> list[str]:
        if line.lstrip().startswith((".. auto", "::: ")):
            return [re.sub(rf"(?<![\w.]){source}(?=\.{name}\b)", new, line)]
        line = re.sub(rf"({_ROLE}){source}(?=\.{name}\b)", rf"\g<1>{new}", line)
        return _split_import(line, old, new, dict(zip(names, names, strict=True)))

    pattern = rf"(?<![\w.]){source}(?:[.:]| import .*\b){name}\b"
    _follow(repair, old, pattern, repointed, f"the old place of {a_few(names)}")


def follow_module(repair: Repair, old: str, new: str) -> None:
    source = re.escape(old)

    def repointed(line: str) -> list[str]:
        line = re.sub(rf"\bfrom {source}(?=[\w.]* import )(?!\w)", f"from {new}", line)
        line = re.sub(rf"({_ROLE}){source}\b", rf"\g<1>{new}", line)
        if re.match(_IS_RUN, line):
            line = re.sub(
                rf"""(?:(?<=import )|(?<=:: )){source}\b|(?<![\w."'/]){source}(?=\.\w)""", new, line
            )
        return [line]

    _follow(repair, old, _naming(old), repointed, old)
    (package, _, name), (new_package, _, new_name) = old.rpartition("."), new.rpartition(".")
    if package and new_package:
        pattern = rf"\bfrom {re.escape(package)} import [\w, ]*\b{name}\b"
        split = partial(_split_import, old=package, new=new_package, names={name: new_name})
        _follow(repair, package, pattern, split, old)


def note_module(repair: Repair, document: Document) -> None:
    """Tell where text names a module that has no new place."""
    name = repair.modules.name_of(module_of(document.path))
    _follow(repair, name, _naming(name), lambda line: [line], name)


def _naming(module: str) -> str:
    """A pattern for it in text, where a name without dots may be just a word."""
    source = re.escape(module)
    is_dotted = rf"(?<![\w.]){source}\b" if "." in module else rf"(?:import|from|::) {source}\b"
    return rf"{is_dotted}|^{_IS_RUN}.*\b{source}\."


def _split_import(line: str, old: str, new: str, names: dict[str, str]) -> list[str]:
    """Take some names from another module, where they may be spelled otherwise."""
    found = re.search(rf"\bfrom {re.escape(old)} import ([\w, ]*\w)", line)
    items = [each.partition(" as ") for each in re.split(", *", found[1])] if found else []
    if not found or not any(name in names for name, _, _ in items):
        return [line]
    modules: dict[str, list[str]] = {old: [], new: []}
    for name, _, alias in items:
        spelled, bound = names.get(name, name), alias or name
        item = spelled if spelled == bound else f"{spelled} as {bound}"
        modules[new if name in names else old].append(item)
    texts = [f"from {module} import {', '.join(its)}" for module, its in modules.items() if its]
    before, after = line[: found.start()], line[found.end() :]
    if re.fullmatch(r"\s*(?:>>> |\.\.\. )?\s*", before) and not after.strip():
        return [before + text for text in texts]
    return [before + "; ".join(texts) + after]


def _follow(
    repair: Repair, module: str, pattern: str, repointed: Callable[[str], list[str]], what: str
) -> None:
    """Repoint what is run, and tell of the rest."""
    left = []
    for document in _documents(repair, module):
        edits = []
        for row in _rows_in_text(document, module, pattern):
            line = document.lines[row]
            is_read = is_python(document) or re.search(f"^{_IS_RUN}|{_ROLE}", line)
            lines = repointed(line) if is_read else [line]
            if lines == [line]:
                left.append(f"{document.name}:{row + 1}")
            else:
                edits.append(LineEdit(row, row + 1, lines))
        if edits:
            document.edit(edits)
    if left:
        repair.note(f"text still names {what} at {a_few(left)}")


def _documents(repair: Repair, module: str) -> list[Document]:
    project = repair.project
    docs = [p for p in project.paths(_DOCS) if not re.search(_HISTORY, p[len(project.root) :])]
    paths = [*repair.spelling_paths(module.rpartition(".")[2]), *docs]
    return project.spelling(module, filter(project.files.workspace.holds, paths))


def _rows_in_text(document: Document, module: str, pattern: str) -> list[int]:
    rows = [row for row in document.rows_with(module) if re.search(pattern, document.lines[row])]
    if not is_python(document):
        return rows
    found = occurrences(document, module.rpartition(".")[2], rows)
    return [*dict.fromkeys(each.row for each in found if each.role == "text")]

"""Where a module's names are reached in ways that cannot be repointed."""

import re
from collections.abc import Iterator

from neovain.references.languages.python.identifiers import dotted, identifiers, kind_of, spelled
from neovain.references.languages.python.imports import exports
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.accesses import Accesses
from neovain.references.languages.python.moves.candidates import whole_text
from neovain.references.languages.python.moves.dotted_strings import dotted_strings
from neovain.references.languages.python.moves.reads import reads_of
from neovain.references.languages.python.scopes import Variable
from neovain.references.languages.python.strings import path_of, whole_string
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document

_LOADERS = ("import_module(", "__import__(", "lazy_loader", "lazy.attach")
_BY_NAME = r"""(?:get|has)attr\(\s*[\w.]*\Z"""
_ALL_NAMES = r"""\b(?:vars|dir|getmembers)\(\s*[\w.]*\Z"""


def computed_lookups(accesses: Accesses) -> Iterator[Occurrence]:
    """As by `globals()`, `vars(module)` or `getattr(module, name)`."""
    for own in accesses.repair.modules.documents(accesses.module):
        is_read = r"""(?!\(\)(?:\[.*\] *=[^=]|\.update|\[["']\w+["']\]))"""
        calls = [each for each in reads_of(own, "globals") if "__import__(" not in each.before]
        yield from (each for each in calls if re.match(is_read, each.after))
        yield from (each for each in reads_of(own, "__name__") if each.before.endswith("modules["))
    candidates = accesses.candidates
    for document in candidates.holding(*(f"{candidates.word} import {each}" for each in "\"'{%")):
        yield from _written_imports(accesses, document)
    name = accesses.repair.modules.name_of(accesses.module)
    for document in candidates.holding(*(f"modules[{quote}{name}{quote}]" for quote in "\"'")):
        words = spelled(document, candidates.word)
        yield from (e for e in words if re.search(r"(?:vars|dir|members)\(sys.modules\[", e.before))
    endings = (" as ", ".__dict__")
    texts = [f"{start}{candidates.word}{end}" for start in "(." for end in ",)"]
    for document in candidates.holding(*texts, *(candidates.word + end for end in endings)):
        for word in candidates.words(document):
            if not _may_compute(whole_text(document), word):
                continue
            for each in spelled(document, word):
                if _is_computed(each) and accesses.is_meant(document, each.node):
                    yield each


def unresolved_lookups(accesses: Accesses, name: str) -> Iterator[Occurrence]:
    """A table that loads names on demand, or `x.name` in a file that hands the module around."""
    candidates = accesses.candidates
    for document in candidates.holding(f'"{name}"', f"'{name}'"):
        if any(map(document.holds, _LOADERS)) and _names_in_string(document, candidates.word):
            strings = filter(whole_string, spelled(document, name))
            listed = exports(document)
            yield from (e for e in strings if not (listed and whole_string(e) in listed.strings))
    for document in candidates.holding(f".{name}"):
        words = "|".join(map(re.escape, candidates.words(document)))
        if not re.search(rf"""(?:{words})(?:["']\s*[,)\]]| *[,)\]\n])""", _less_imports(document)):
            continue
        known = {each.name for each in accesses.in_file(document, name)}
        others = [
            each
            for node, each in identifiers(document, name).items()
            if kind_of(node) == "attribute"
            and each not in known
            and not _is_resolved(accesses, each)
        ]
        if others and _is_handed_around(accesses, document):
            yield others[0]


def is_read_whole(accesses: Accesses) -> bool:
    """Whether the module is handed to code that may go through its `__all__`."""
    repair, candidates = accesses.repair, accesses.candidates
    if not repair.project.spelling(".__all__", repair.spelling_paths(".__all__")):
        return False
    return any(_is_handed_around(accesses, each) for each in candidates.holding(candidates.word))


def listings(accesses: Accesses) -> Iterator[Occurrence]:
    """Where another file goes through all of the module's names."""
    for each in computed_lookups(accesses):
        is_own = module_of(each.document.path) == accesses.module
        if not is_own and re.search(_ALL_NAMES, each.before):
            yield each


def _written_imports(accesses: Accesses, document: Document) -> Iterator[Occurrence]:
    """Where a program writes an import of names that it picks at run time."""
    for each in spelled(document, accesses.candidates.word):
        if each.role == "text" and re.match(r""" import ["'{%]""", each.after):
            name = ".".join(path_of(each))
            if accesses.repair.modules.find(document.path, name) == accesses.module:
                yield each


def _names_in_string(document: Document, word: str) -> bool:
    return bool(re.search(rf"""["'.]{re.escape(word)}["']""", whole_text(document)))


def _may_compute(text: str, word: str) -> bool:
    patterns = (
        r"""attr\(\s*[\w.]*\b{},\s*(?!\s|["']\w+["'])""",
        r"vars\([\w.]*\b{}\)",
        r"dir\([\w.]*\b{}\)",
        r"getmembers\(\s*[\w.]*\b{}[,)]",
        r"{}\.__dict__",
    )
    return any(re.search(each.format(re.escape(word)), text) for each in patterns)


def _is_computed(module: Occurrence) -> bool:
    if module.role != "name":
        return False
    if re.search(_BY_NAME, module.before):
        return bool(re.match(r""",\s*(?!\s|["']\w+["']\s*[,)])""", module.after))
    is_whole = module.after.startswith((",", ")")) and re.search(_ALL_NAMES, module.before)
    return bool(is_whole) or module.after.startswith(".__dict__")


def _less_imports(document: Document) -> str:
    return re.sub(r"import\b(?: *\([^)]*\)|.*)", "", whole_text(document))


def _is_resolved(accesses: Accesses, attribute: Occurrence) -> bool:
    """Whether its receiver is known to be something else."""
    path = dotted(attribute.node)
    if len(path) < 2:
        return False
    found = accesses.repair.origins.of_expression(attribute.document, path[-2])
    return bool(found) and not any(isinstance(each, Variable) for each in found)


def _is_handed_around(accesses: Accesses, document: Document) -> bool:
    candidates, modules = accesses.candidates, accesses.repair.modules
    for word in candidates.words(document):
        for node, each in identifiers(document, word).items():
            is_bare = kind_of(node) in (
                "reference",
                "attribute",
            ) and not each.after.lstrip().startswith(".")
            if (
                is_bare
                and not re.match(r""",\s*["']\w+["']""", each.after)
                and accesses.is_meant(document, node)
            ):
                return True
    for each, owner in dotted_strings(document, candidates.word):
        name = ".".join(part.word for part in (*owner, each))
        is_loaded = re.search(r"import_module|__import__|importorskip|modules\[", each.before)
        if (
            is_loaded
            and each.after.startswith(("'", '"'))
            and modules.find(document.path, name) == accesses.module
        ):
            return True
    return False

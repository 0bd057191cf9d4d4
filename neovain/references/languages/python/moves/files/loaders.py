"""Code that loads a package's modules by names which it works out at run time."""

import os
import re
from collections.abc import Iterator

from neovain.messages.diagnostics import Diagnostic
from neovain.references.languages.python.identifiers import enclosing, identifiers
from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.strings import arguments_of, call_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_IMPORTERS = ("import_module", "__import__")
_LISTERS = ("iter_modules", "walk_packages")


def broken_loaders(repair: Repair, old: Module, new: Module) -> Iterator[Diagnostic]:
    """Such a name cannot be repointed. A loader that lists a package only minds a departure."""
    package, word = Module(os.path.dirname(old.path)), os.path.basename(old.path)
    is_leaving = os.path.dirname(new.path) != package.path
    for loader in (*_IMPORTERS, *(_LISTERS if is_leaving else ())):
        for document in repair.project.spelling(f"{loader}(", repair.spelling_paths(loader)):
            for node, use in identifiers(document, loader).items():
                call = call_of(node)
                if not call or package not in _packages(repair, document, call):
                    continue
                if is_leaving or _is_quoted(repair, word):
                    message = (
                        f"line {use.row + 1} loads modules by a computed name, "
                        f"and will no longer find {word}"
                    )
                    yield Diagnostic("warning", "still_used", message, document.name, use.row + 1)


def _packages(repair: Repair, document: Document, call: Node) -> list[Module | None]:
    """Those in which a call may look. There are none if it spells its module out."""
    first = next(iter(arguments_of(call)), None)
    if not first or re.fullmatch(r"""["'][\w.]+["']""", text_of(first)):
        return []
    is_variable = first.type == "identifier" and text_of(first) != "__path__"
    around = enclosing(call, "function_definition") if is_variable else None
    text, find = text_of(around or call), repair.modules.find
    names = re.findall(r"""["'](\w[\w.]*)\.(?:["'{]|%s)|([\w.]+)\.__(?:path|name)__""", text)
    names += re.findall(r""", (?:package=)?["'](\w[\w.]*)["']()\)""", text_of(call))
    found = [find(document.path, prefix or owner) for prefix, owner in names]
    if re.search(r"(?<!\.)\b__(?:name|path)__", text):
        found.append(module_of(document.path))
    if re.search(r"(?<!\.)\b__package__", text):
        found.append(Module(os.path.dirname(document.path)))
    return found


def _is_quoted(repair: Repair, word: str) -> bool:
    """Whether the name that the loader gets may come from the project itself."""
    spelling, sources = repair.project.spelling, repair.spelling_paths(word)
    is_in_code = any(spelling(f"{quote}{word}{quote}", sources) for quote in "\"'")
    return is_in_code or bool(spelling(word, repair.settings))

"""Whether an object of unknown type may be one of the project's modules."""

import re

from neovain.references.languages.python.definitions import last_word
from neovain.references.languages.python.identifiers import (
    identifiers,
    kind_of,
)
from neovain.references.languages.python.modules import Module
from neovain.references.languages.python.scopes import (
    variable_of,
)
from neovain.references.languages.python.strings import (
    call_with,
    callee_of,
)
from neovain.references.languages.python.uses.attributes import (
    Site,
)
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.search import Search
from neovain.references.languages.python.uses.shapes import read_nearby
from neovain.syntax.nodes import Node, text_of

_NAMES_A_MODULE = r"(?i)(?:^|_)(?:mod|module|pkg|package|backend|plugin|impl|lib)s?(?:$|_)"


def fits_module(found: Found, site: Site) -> bool:
    names = read_nearby(site)
    homes = [each.document for each in found.variables if each.is_global]
    return any(
        all(found.search.origins.defines(home, each) for each in names) for home in homes
    ) and bool(names)


def looks_like_module(site: Site) -> bool:
    receiver, document = site.receiver, site.occurrence.document
    texts = [text_of(receiver)]
    if receiver and receiver.type == "identifier":
        texts += [document.lines[each.row] for each in variable_of(document, receiver).bindings]
    loaders = (
        r"import_module|__import__|sys\.modules|importorskip|module_from_spec|load_module|reload\("
    )
    word = last_word(callee_of(receiver) or receiver)
    return bool(re.search(_NAMES_A_MODULE, word) or re.search(loaders, " ".join(texts)))


def is_passed(search: Search, module: Module) -> bool:
    """Whether a module is used as a value, and not only before a dot."""
    stem = re.split(r"[\\/]", module.path)[-1]
    for document in search.code.with_word(stem):
        if any(
            re.search(
                rf"[(\[,=:\s]{re.escape(stem)}\s*(?:[,)\]}}]|$| if | else )", document.lines[row]
            )
            for row in document.rows_with(stem)
        ):
            for node in identifiers(document, stem):
                if _is_value(node) and module in search.origins.of_expression(document, node):
                    return True
    return False


def _is_value(node: Node) -> bool:
    if kind_of(node) not in ("reference", "attribute"):
        return False
    whole = node.parent if kind_of(node) == "attribute" else node
    if not whole or text_of(whole.next_sibling) == ".":
        return False
    inspectors = ("getattr", "setattr", "hasattr", "delattr", "object", "reload", "dir")
    return last_word(callee_of(call_with(whole))) not in inspectors

"""Repoint the strings and settings that name a module which is about to move."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from neovain.references.languages.python.identifiers import spelled
from neovain.references.languages.python.modules import Module
from neovain.references.languages.python.moves.dotted_strings import (
    dotted_strings,
    is_python,
)
from neovain.references.languages.python.moves.files.paths import Renaming
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.scopes import look_up
from neovain.references.languages.python.strings import is_type, string_of
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.points import TextEdit

_TAKES_MODULE = (
    r"(?:import_module|__import__|importorskip|find_spec|run_module|import_string|getLogger"
    r"""|resources\.\w+|get_data|PackageLoader)\(\s*\Z|modules(?:\[|\.\w+\()\Z"""
    r"""|-m["',\s]*\Z|--cov[= ]\Z"""
    r"|(?:packages|py[-_]modules|module[-_]name|known[-_]first[-_]party|pytest_plugins|source"
    r"""|INSTALLED_APPS|root_package)\s*[=:][\s\[(]*(?:["']?[\w.]+["']?[,\s]+)*\Z"""
)


class Mention(NamedTuple):
    words: list[Occurrence]
    module: Module
    is_relative: bool = False


def module_mentions(
    old: Repair, renaming: Renaming, document: Document, module: Module
) -> Iterator[Mention]:
    word, modules = os.path.basename(module.path), old.modules
    for each, owner in dotted_strings(document, word):
        words = [*owner, each]
        if (each.before.endswith(":") and owner) or modules.find(
            document.path, ".".join(w.word for w in words)
        ) != module:
            continue
        if each.node and is_type(each) and look_up(document, each.node, words[0].word).bindings:
            continue
        after = re.match(r"[.:](\w+)", each.after)
        inner = modules.submodule(module, after[1]) if after else None
        if inner and inner not in renaming.modules:
            continue
        is_member = bool(after and (inner or old.origins.of_member(module, after[1])))
        is_file = not is_member and each.after.startswith((".py", "/"))
        package = Module(os.path.dirname(module.path))
        is_hidden = owner and not after and old.origins.of_member(package, word) != [module]
        if is_member or (owner and not is_file and not is_hidden) or _is_asked_for(each):
            yield Mention(words, module)
    for each in spelled(document, word) if is_python(document) else ():
        start = re.search(r"""["'](\.+)((?:\w+\.)*)\Z""", each.before)
        if start and string_of(each) and re.match(r"""["'.:]""", each.after):
            is_imported = any(map(document.holds, ("import_module", "__import__", "find_spec")))
            words = [each._replace(column=start.start(1)), each]
            # The package that the dots start from may be the next argument.
            anchor = re.match(r"""["'], *(?:package=)?["']([\w.]+)["']""", each.after)
            if anchor and is_imported and start[1] == ".":
                if modules.find(document.path, f"{anchor[1]}.{start[2]}{word}") == module:
                    yield Mention(words, module)
            elif is_imported and module == modules.find(
                document.path, start[2] + word, len(start[1])
            ):
                yield Mention(words, module, is_relative=True)


def path_changes(document: Document, old: str, new: str) -> Iterator[TextEdit]:
    """Where a path is spelled out from the folder of the file that holds it."""
    folder = os.path.dirname(document.path)
    old, new = (os.path.relpath(path, folder).replace(os.sep, "/") for path in (old, new))
    tail = r"(?![\w.-])" if "/" in old or "." in old else "(?=/)"
    for row in document.rows_with(old):
        line = document.lines[row]
        for found in re.finditer(rf"(?:(?<![\w./-])|(?<=[\s\"']\./)){re.escape(old)}{tail}", line):
            if not line.lstrip().startswith("#"):
                yield (row, found.start()), (row, found.end()), new


def _is_asked_for(word: Occurrence) -> bool:
    """Whether a lone word stands where a module's name is wanted."""
    above = word.document.lines[max(word.row - 20, 0) : word.row]
    before = "\n".join([*above, word.before]).removesuffix('"').removesuffix("'")
    return not word.after.startswith(("-", "/")) and bool(re.search(_TAKES_MODULE, before))

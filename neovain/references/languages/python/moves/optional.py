"""Modules that load only on some systems. Code that loads everywhere must not import them."""

import os
import re
import sys

from neovain.references.languages.python.identifiers import parts_of
from neovain.references.languages.python.imports import Import, imports, imports_in
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.advice import Advice
from neovain.references.languages.python.moves.candidates import Candidates
from neovain.references.languages.python.moves.deferring import can_defer, defer
from neovain.references.languages.python.moves.layout.specs import spec_of
from neovain.references.languages.python.moves.load_order import LoadOrder
from neovain.references.languages.python.moves.repair import Repair
from neovain.syntax.document import Document
from neovain.syntax.language import words
from neovain.syntax.nodes import text_of
from neovain.text.lines import depth, text_above

_OF_ONE_SYSTEM = words("""msvcrt winreg winsound _winapi windll WinDLL WINFUNCTYPE fcntl termios
    tty pty pwd grp resource syslog curses""")
_SYSTEM_TEST = r"platform|os\.name|(?i:\b(?:is_)?(?:win|darwin|linux|pypy))"


def keep_optional_apart(
    repair: Repair, advice: Advice, source: Document, destination: Document
) -> None:
    """Put off the new imports that would make one of the two need what only the other may."""
    for own, other in ((destination, source), (source, destination)):
        if not repair.before[own] or not repair.before[other]:
            continue
        if not (reason := _why_optional(repair, other) or _own_library(repair, other, own)):
            continue
        if _why_optional(repair, own):
            continue
        written = [e for e in imports(own) if (own, spec_of(e)) in repair.written]
        items = [
            e for e in written if e.statement.parent == own.root and _is_fragile(repair, e, other)
        ]
        others = {each for each, _ in repair.written} - {source, destination}
        if not all(can_defer(repair, each) for each in items) or (own is source and others):
            problem = f"{other.name} does not load everywhere"
            raise advice.refusal("load_order", problem, f"  {reason}", advice.elsewhere())
        if items:
            defer(repair, items, f"as {other.name} does not load everywhere")


def _is_fragile(repair: Repair, item: Import, optional: Document) -> bool:
    module = repair.origins.source_of(item)
    if module:
        return module_of(optional.path) in (module, repair.modules.submodule(module, item.name))
    return _is_of_one_system(item) or item.module.partition(".")[0] not in sys.stdlib_module_names


def _is_of_one_system(item: Import) -> bool:
    return (
        not item.level and (item.name if item.module == "ctypes" else item.module) in _OF_ONE_SYSTEM
    )


def _why_optional(repair: Repair, document: Document) -> str | None:
    """A line that shows it."""
    if not repair.before[document]:
        return None
    lines = repair.before[document]
    pattern = r"assert |\s+raise ImportError|(?:import|from) .*\b"
    if any(re.match(pattern + f"(?:{'|'.join(_OF_ONE_SYSTEM)})", line) for line in lines):
        old = repair.old_document(document.path) or document
        for node in parts_of(old.root):
            is_test = node.type in ("assert_statement", "if_statement") and re.search(
                _SYSTEM_TEST, text_of(node).partition("\n")[0]
            )
            is_guard = is_test and (
                node.type == "assert_statement" or "raise ImportError" in text_of(node)
            )
            if is_guard or any(map(_is_of_one_system, imports_in(old, node))):
                return f"{document.name}:{node.start_point[0] + 1}: {lines[node.start_point[0]]}"
    return _guarded_import(repair, document)


def _guarded_import(repair: Repair, document: Document) -> str | None:
    """Where it is imported under a `try` or a test of the system, if it never is plainly."""
    word = os.path.basename(module_of(document.path).path)
    starts, found = (f"{word} import", f"import {word}"), None
    for other in Candidates(repair, module_of(document.path)).holding(*starts):
        old = repair.old_document(other.path) or other
        for row in old.rows_with(word, as_word=True):
            line = old.lines[row]
            if not re.match(
                rf"\s*(?:from [\w.]*\b{word} import|(?:from [\w.]+ )?import (?:[\w.]*\.)?{word}\b)",
                line,
            ):
                continue
            if not line[0].isspace() and not _is_test(other):
                return None
            opener = old.lines[text_above(old.lines, row)].strip()
            is_guarded = opener == "try:" or (
                opener.startswith(("if ", "elif ")) and re.search(_SYSTEM_TEST, opener)
            )
            if is_guarded and depth(old.lines[text_above(old.lines, row)]) == 0:
                found = f"{other.name}:{row + 1}: {line.strip()}"
    return found


def _own_library(repair: Repair, document: Document, other: Document) -> str | None:
    """An import of a library, in a module that is only loaded on demand and by its name."""
    order, module = LoadOrder(repair.modules, repair.old_document), module_of(document.path)
    old = repair.old_document(document.path) or document
    name, libraries = repair.modules.name_of(module), []
    for item in imports(old):
        is_outside = not (item.level or repair.origins.source_of(item))
        if is_outside and item.statement.parent == old.root and _is_fragile(repair, item, document):
            libraries.append(item)
    candidates = Candidates(repair, module)
    if not libraries or not candidates.holding(f'"{name}:', f'"{name}"', f"'{name}:", f"'{name}'"):
        return None
    reached = order.reached([module_of(other.path)])
    loaded = [*filter(None, map(order.document, reached))]
    for item in libraries:
        if not any(each.holds(item.module.partition(".")[0]) for each in loaded):
            return f"{document.name}:{item.node.start_point[0] + 1}: {spec_of(item)}"
    return None


def _is_test(document: Document) -> bool:
    return os.path.basename(document.path).startswith("test")

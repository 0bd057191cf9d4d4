"""The check for dangling names in Rust.

Loading the standard library would take the check's two seconds, so rust-analyzer runs without it.
It knows no other dependency either. A fault counts only if none of them could supply the name.
"""

import re
from collections.abc import Iterator

from neovain.references.findings import Finding, ProjectEdit, words_on
from neovain.references.languages.rust import shapes
from neovain.references.languages.rust.modules import missing_modules
from neovain.references.occurrences import Occurrence, names
from neovain.references.resolver import Resolver
from neovain.references.server_check import changed_names, faults
from neovain.syntax.document import Document
from neovain.syntax.language import words
from neovain.syntax.nodes import Node

# The prelude, and the methods that a derive or a blanket impl gives a type.
_STANDARD = words("""AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err
    ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture IntoIterator
    Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned
    ToString TryFrom TryInto Unpin Vec align_of align_of_val alloc clamp clone cmp core default drop
    eq fmt from hash into into_iter max min ne partial_cmp size_of size_of_val std to_owned
    to_string try_from try_into""")
_GLOB = r"(?m)^\s*(?:pub\S* )?use (?:::)?(\w+)([\w\s:{},*]*\*)"


def findings(resolver: Resolver, edit: ProjectEdit) -> list[Finding]:
    """The state before is asked about only if there are faults after."""
    changed = {name for each in edit.files for name in changed_names(each)}
    gone = _gone(edit, changed)
    documents = [each.new for each in edit.files if each.new]
    documents += [each for word in sorted(changed) for each in resolver.spelling(word)]
    documents = [*dict.fromkeys(documents)]
    if not (
        found := [e for e in _faults(resolver, documents, gone) if _is_real(resolver, e, gone)]
    ):
        return []
    earlier = edit.earlier([*dict.fromkeys(each.document for each in found)])
    before = type(resolver)(edit.before, resolver.language)
    before.server_spec = resolver.server_spec
    return edit.new_among(found, _faults(before, earlier, gone))


def _gone(edit: ProjectEdit, changed: set[str]) -> set[str]:
    """The names whose definition or import the edit has taken away, and that it writes nowhere."""
    imported, removed, written = set[str](), set[str](), set[str]()
    for each in edit.files:
        is_moved = each.old and each.new and each.old.path != each.new.path
        rows = [] if is_moved else [*each.old_rows()]
        removed |= words_on(each.old, iter(rows))
        written |= words_on(each.new, each.new_rows())
        if old := each.old:
            uses = (row for row in rows if re.match(r"\s*(pub\S* )?use ", old.lines[row]))
            imported |= words_on(old, uses)
    return ((changed & removed) | imported) - written - _STANDARD - {*shapes.OWN_ROOTS}


def _faults(resolver: Resolver, documents: list[Document], gone: set[str]) -> list[Finding]:
    """rust-analyzer's diagnostics leave out types and paths, such as `module::gone()`."""
    found = [each for d in documents for each in missing_modules(resolver.project, d)]
    uses = [each for word in sorted(gone) for each in names(documents, word)]
    for each, definitions in zip(uses, resolver.server.definitions(uses), strict=True):
        if not definitions:
            message = f"{each.word} is not defined"
            found.append(Finding("undefined_name", each.document, each.row, each.word, message))
    seen = {(each.document, each.row, each.name) for each in found}
    for fault in faults(resolver, documents):
        name = fault.name.partition(" as ")[0].rpartition("::")[2]
        if (fault.document, fault.row, name) not in seen:
            found.append(fault._replace(name=name, message=_message(fault, name)))
    return found


def _message(fault: Finding, name: str) -> str:
    """rust-analyzer's own do not say which name."""
    if fault.code == "undefined_name":
        return f"{name} is not defined"
    return fault.message if fault.code == "bad_call" else f"{fault.message}: {fault.name}"


def _is_real(resolver: Resolver, finding: Finding, gone: set[str]) -> bool:
    name, is_module = finding.name, finding.message.startswith("mod ")
    if finding.code == "bad_call" or is_module:
        return True
    own = [each for each in names([finding.document], name) if each.row == finding.row]
    if not own or name in _STANDARD:
        return False
    if finding.code == "broken_import" and shapes.use_root(own[0]) not in shapes.OWN_ROOTS:
        return False
    if name in gone:
        return True
    found = names(resolver.spelling(name), name)
    return not (any(map(_may_supply, found)) or _may_be_globbed(resolver, own[0]))


def _may_supply(occurrence: Occurrence) -> bool:
    """An import from another crate, a macro that may define it, or an item with a condition."""
    if root := shapes.use_root(occurrence):
        return root not in shapes.OWN_ROOTS
    if shapes.is_inside(occurrence, "token_tree"):
        is_declared = re.search(r"\b(const|fn|let|mut|ref|static|struct) $", occurrence.before)
        return bool(is_declared) or not shapes.is_inside(occurrence, "function_item")
    return any("cfg" in shapes.attributes_of(each) for each in _items_around(occurrence))


def _items_around(occurrence: Occurrence) -> Iterator[Node]:
    is_let = re.search(r"\blet (mut )?$", occurrence.before)
    return shapes.ancestors(occurrence) if is_let or shapes.item_named(occurrence) else iter(())


def _may_be_globbed(resolver: Resolver, occurrence: Occurrence) -> bool:
    """A glob of the project's own can pass on what one from elsewhere brings."""
    documents = [occurrence.document]
    if occurrence.document.holds("::*"):
        documents += resolver.spelling("::*") + resolver.spelling("include!")
    for document in documents:
        for root, rest in re.findall(_GLOB, "\n".join(document.lines)):
            is_of_enum = rest.count("*") == 1 and re.search(r"\b[A-Z]\w*::\*", root + rest)
            is_unknown = (
                occurrence.word[0].isupper() if is_of_enum else root not in shapes.OWN_ROOTS
            )
            if is_unknown:
                return True
    return any(each.holds("include!") for each in documents)

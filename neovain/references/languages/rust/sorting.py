"""Settle what rust-analyzer's rename leaves: macros' bodies, inactive code and unknown types."""

import re

from neovain.references.languages.rust import shapes
from neovain.references.occurrences import Occurrence, names, occurrences, receiver_of
from neovain.references.owners import function_rows
from neovain.references.uses import Uses
from neovain.syntax.document import Document
from neovain.syntax.nodes import follow, text_of


def sort_unsure(uses: Uses, documents: list[Document]) -> None:
    """`documents` are all that spell the name."""
    unsure = [each for group in uses.unsure.values() for each in group]
    rivals = {*names(documents, uses.name)} - {*uses.sure, *unsure}
    uses.unsure.clear()
    doubts = []
    for each in unsure:
        if _could_be_ours(uses, each):
            uses.unsure[receiver_of(each)].append(each)
            doubts.append(_doubt_about(uses, each, rivals))
    for each in [] if _is_variable(uses) else _in_attributes(documents, uses.name):
        uses.unsure[receiver_of(each)].append(each)
        doubts.append("an attribute has it in a string")
    # No choice would help with a name that cannot change.
    uses.doubts = [] if foreign_owner(uses) else [*dict.fromkeys(filter(None, doubts))]


def foreign_owner(uses: Uses) -> str:
    """What fixes its name, if the project does not."""
    items = filter(None, map(shapes.item_named, uses.definitions))
    if uses.name == "main" and any(e.parent and not e.parent.parent for e in items):
        return "the language"
    containers = [*filter(None, map(shapes.container_of, uses.taking(uses.unsure)))]
    if any(each.type == "trait_item" for each in containers):
        return ""
    for container in filter(None, map(shapes.container_of, uses.sure)):
        if container.type == "foreign_mod_item":
            return "an extern block"
        if container.type == "impl_item" and (trait := follow(container, "trait")):
            return f"the trait {text_of(trait)}"
    return ""


def is_member(uses: Uses) -> bool:
    return any(map(shapes.declares_member, uses.definitions))


def _is_variable(uses: Uses) -> bool:
    return bool(uses.definitions) and all(
        shapes.declares_variable(each) and not is_member(uses) for each in uses.definitions
    )


def _could_be_ours(uses: Uses, occurrence: Occurrence) -> bool:
    if occurrence.before.endswith(("$", "'")) and not uses.start.before.endswith(("$", "'")):
        return False
    if shapes.is_accessed(occurrence):
        return is_member(uses) or any(
            shapes.is_inside(e, "token_tree") for e in uses.definitions if not _is_variable(uses)
        )
    if not _is_variable(uses):
        return True
    # A macro from outside its function cannot see a variable.
    is_near = occurrence.document is uses.start.document
    is_labelled = occurrence.before.endswith("::") or bool(re.match("::|!", occurrence.after))
    return is_near and not is_labelled and occurrence.row in (function_rows(uses.start) or ())


def _doubt_about(uses: Uses, occurrence: Occurrence, rivals: set[Occurrence]) -> str:
    if any(_could_be(each, occurrence) for each in rivals):
        return "another thing has that name"
    if occurrence.before.endswith("::") or shapes.is_accessed(occurrence):
        known = {*shapes.OWN_ROOTS, "$crate", *map(receiver_of, uses.sure)}
        is_known = receiver_of(occurrence) in known - {occurrence.document.name}
        return "" if is_known else "rust-analyzer cannot tell whose it is"
    if is_member(uses) or shapes.use_root(occurrence) not in ("", *shapes.OWN_ROOTS):
        return "rust-analyzer cannot tell whose it is"
    roles = shapes.roles_of(occurrence)
    is_variable = any(each.level == "local" for each in roles) and not shapes.item_named(occurrence)
    if is_variable or any(each.role == "key" or each.level == "member" for each in roles):
        return "inactive code may mean something else by it"
    return ""


def _could_be(rival: Occurrence, occurrence: Occurrence) -> bool:
    if shapes.is_accessed(occurrence):
        return shapes.is_accessed(rival) or shapes.declares_member(rival)
    return not shapes.is_accessed(rival)


def _in_attributes(documents: list[Document], word: str) -> list[Occurrence]:
    """As in `#[serde(default = "module::word")]`."""
    return [
        each
        for document in documents
        for each in occurrences(document, word)
        if each.role == "text"
        and re.search(
            r'(?<!feature)(?<!doc)(?<!rename) ?= ?"(\w+::)*$', each.before.replace(" =", "=")
        )
        and re.match(r'(::\w+)*"', each.after)
        and shapes.is_inside(each, "attribute_item")
    ]

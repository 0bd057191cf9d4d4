"""Uses that no compiler sees: templates, encoders, reflection, and callers in C."""

import re

from neovain.references.languages.go import members, source
from neovain.references.languages.go.packages import Packages
from neovain.references.languages.go.source import node_of
from neovain.references.occurrences import Occurrence, names, occurrences
from neovain.references.uses import Uses, place
from neovain.syntax.document import Document
from neovain.syntax.nodes import follow, text_of

_TEMPLATES = (".tmpl", ".tpl", ".gotmpl", ".gohtml", ".html", ".template", ".gotxt")
_ENCODER = re.compile(r"\b(json|xml|gob|yaml|toml|bson|msgpack|mapstructure|viper|gorm|sqlx)\b")
_BY_NAME = re.compile(r'(ByName|Fields)\((?:.*, )?"(?:\w+\.)*$')
_IN_ACTION = re.compile(r"\{\{(?:(?!\}\}).)*\.$")


def add_doubts(packages: Packages, uses: Uses) -> None:
    first = uses.definitions[0]
    if f"//export {uses.name}" in first.document.lines:
        uses.doubts.append("C code calls it by that name")
    if not source.is_exported(uses.name):
        return
    is_member = members.is_declaration(node_of(first))
    if is_member or any(members.is_embedded(node_of(each)) for each in uses.sure):
        _add_strings(packages, uses)
    for each in uses.definitions if is_member else ():
        if not members.is_method(each) and (encoder := _encoder(packages, each)):
            uses.doubts.append(f"{encoder} may use the name as a key: no tag gives it another")
            break


def _add_strings(packages: Packages, uses: Uses) -> None:
    project, name = packages.project, uses.name
    documents = packages.spelling(name) + project.spelling(f".{name}", project.paths(_TEMPLATES))
    found = [
        each
        for document in documents
        for each in occurrences(document, name)
        if (each.role == "text" or not document.path.endswith(".go"))
        and (_IN_ACTION.search(each.before) or _BY_NAME.search(each.before))
    ]
    for each in found:
        uses.unsure[re.sub(r"[\s,`]", "_", each.document.name)].append(each)
    if found:
        uses.doubts.append(f"a template or reflection may read it, as at {place(found[0])}")


def _encoder(packages: Packages, field: Occurrence) -> str | None:
    """One that the struct's tags name, or that is imported where the struct may be encoded."""
    declaration = node_of(field).parent
    assert declaration and declaration.parent
    tag = text_of(follow(declaration, "tag"))
    tags = " ".join(text_of(follow(each, "tag")) for each in declaration.parent.named_children)
    if re.search(r':\\?"[^",\\]', tag):
        return None
    if found := _ENCODER.search(tags):
        return found[1]
    for document in _holders(packages, field):
        paths = (each.path for each in source.imports(document).values())
        if found := next(filter(None, map(_ENCODER.search, paths)), None):
            return found[1]
    return None


def _holders(packages: Packages, field: Occurrence) -> list[Document]:
    """The files that name its struct, a struct that holds that, or a function that returns one."""
    documents, wanted = {field.document: None}, [members.owner_name(field)]
    for name in filter(None, wanted):  # it grows meanwhile
        for each in names(packages.spelling(name), name):
            documents[each.document] = None
            if (outer := _passed_on_by(each)) and outer not in wanted:
                wanted.append(outer)
    return [*documents]


def _passed_on_by(use: Occurrence) -> str:
    node = node_of(use)
    for outer in source.ancestors(node):
        if outer.type == "field_declaration":
            is_read = all(source.is_exported(text_of(each)) for each in members.names_of(outer))
            return members.owner_name(use) if is_read else ""
        if outer.type == "function_declaration" and node == outer.child_by_field_name("result"):
            return text_of(follow(outer, "name"))
        node = outer
    return ""

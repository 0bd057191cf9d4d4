"""What else may be a use of an export or a global, where no import could be followed."""

import os

from neovain.references.languages.javascript import keys
from neovain.references.languages.javascript.known import (
    GLOBAL_OBJECTS,
)
from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.members import (
    may_be_member,
    receiver_named,
)
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.namespaces import passed_around
from neovain.references.languages.javascript.nodes import (
    COMPONENTS,
    ancestors,
    kind,
)
from neovain.references.languages.javascript.specifiers import (
    is_relative,
    package_name,
    split_suffix,
)
from neovain.references.languages.javascript.statements import exports, form_of
from neovain.references.occurrences import receiver_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of


def suspect_imports(found: LinkedUses) -> None:
    links = found.links
    files = dict.fromkeys(each.document for each in found.sure)
    is_global = any(not form_of(each.document) for each in found.definitions)
    members = []
    for sense in [each for each in links.unknown if links.found[each].role == "name"]:
        each, node = links.found[sense], links.node(sense)
        if specifier := links.modules_named.get(sense):
            if _may_lead_to(links.modules, each.document, specifier, [*files]):
                found.suspect(receiver_of(each), sense)
                found.doubt(f"cannot tell what {specifier} exports")
        elif not sense.is_key or text_of(keys.object_of(node)) in GLOBAL_OBJECTS:
            name = each.document.name
            if is_global or (name.endswith(COMPONENTS) and not name.endswith(".html")):
                found.suspect(receiver_of(each), sense)
                found.doubt("it may be used as a global")
        elif may_be_member(links, sense):
            members.append(sense)
    loose = [e for e in links.found if e.is_key and (e in links.declared or e in links.unknown)]
    loose = [e for e in loose if e not in found.senses and links.node(e).type != "comment"]
    exporters = {each.path for each in files if found.name in exports(each)}
    for document, holder in passed_around(links.modules, exporters) if loose else ():
        call = holder.parent if kind(holder.parent) == "arguments" else None
        inside = [each for each in loose if call and call in ancestors(links.node(each))]
        for sense in [*members, *inside]:
            found.suspect(receiver_named(links, sense), sense)
            found.doubt(f"{document.name}:{holder.start_point[0] + 1} passes its module around")


def _may_lead_to(
    modules: Modules, importer: Document, specifier: str, files: list[Document]
) -> bool:
    """For an import that cannot be followed, as a bundler's alias or a built file is in the way."""
    if module := modules.module(importer, specifier):
        return module in files or modules.is_built(module) or module.path not in modules.sources
    if is_relative(specifier) or package_name(specifier) in modules.configs.packages:
        return True
    steps = {step for each in files for step in split_suffix(each.path)[0].split(os.sep)[-2:]}
    return specifier.startswith(("@/", "~", "#", "$")) or specifier.rpartition("/")[2] in steps

"""The uses of a plain name: within its scope, and through imports and modules' attributes."""

import re
from collections import defaultdict

from neovain.references.languages.python.identifiers import (
    dotted,
    enclosing,
    identifiers,
    is_plain,
    kind_of,
    object_of,
)
from neovain.references.languages.python.imports import Import, import_at, star_imports
from neovain.references.languages.python.modules import Module, module_of
from neovain.references.languages.python.origins import Origin
from neovain.references.languages.python.scopes import (
    Variable,
    global_variable,
    is_bound_before,
    scope_of,
    variable_of,
)
from neovain.references.languages.python.strings import (
    arguments_of,
    string_of,
)
from neovain.references.languages.python.uses.attributes import (
    Site,
    exact_meanings,
    inferred_meanings,
    sites_of,
    things_of,
)
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.held_modules import (
    fits_module,
    is_passed,
    looks_like_module,
)
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence
from neovain.references.uses import place
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of


def add_variables(found: Found, start: list[Variable], *, with_unknown: bool = True) -> None:
    """These, and all that imports make one thing with them."""
    search = found.search
    is_shared = any(each.is_global or _imports_of(each) for each in start)
    family = _family(search, found.name, start) if is_shared else start
    for variable in family:
        add_occurrences(found, variable)
    _name_joined(found, family, start)
    if is_shared:
        _add_imports(found)
        unknown = _add_attributes(found)
        if unknown and with_unknown:
            _add_unknown(found, unknown)


def add_occurrences(found: Found, variable: Variable) -> None:
    found.variables[variable] = None
    found.sure += variable.occurrences
    found.definitions += own_bindings(variable)


def own_bindings(variable: Variable) -> list[Occurrence]:
    """Those that choose its name, as an import without an alias does not."""
    return [each for each in variable.bindings if not _keeps_name(each)]


def sources_of(search: Search, item: Import) -> list[Origin]:
    """With the variable that a module lacks, as its `__getattr__` may supply that."""
    found = search.origins.imported_by(item)
    module = None if found else search.origins.source_of(item)
    return things_of(search, module, item.name) if module else found


def _keeps_name(binding: Occurrence) -> Import | None:
    item = binding.node and import_at(binding.document, binding.node)
    return (
        item
        if item and item.alias in ("", item.name, item.module if not item.name else "")
        else None
    )


def _imports_of(variable: Variable) -> list[Import]:
    return [item for item in map(_keeps_name, variable.bindings) if item and item.name]


def _family(search: Search, name: str, start: list[Variable]) -> list[Variable]:
    pending = [*start]
    for document in search.code_with(name):
        pending.append(global_variable(document, name))
        for node in identifiers(document, name):
            if (item := import_at(document, node)) and item.bound == name and is_plain(node):
                pending.append(variable_of(document, node))
            if kind_of(node) == "imported" and item:
                pending += [v for v in sources_of(search, item) if isinstance(v, Variable)]
    links: dict[Variable, list[Variable]] = defaultdict(list)
    seen = set()
    for variable in pending:
        if variable not in seen and not variable.is_member:
            seen.add(variable)
            for other in _linked(search, variable):
                links[variable].append(other)
                links[other].append(variable)
                pending.append(other)
    lazy = [each for each in dict.fromkeys(pending) if _is_lazy(each)]
    family = dict.fromkeys(start)
    reached = [*family]
    for variable in reached:
        for other in links[variable] + [each for each in lazy if _loads(each, variable)]:
            if other not in family:
                family[other] = None
                reached.append(other)
    return reached


def _linked(search: Search, variable: Variable) -> list[Variable]:
    document, name = variable.document, variable.name
    if not variable.scope:
        return []
    found = [source for item in _imports_of(variable) for source in sources_of(search, item)]
    if variable.is_global and star_imports(document) and not _hides_stars(variable):
        found += search.origins.starred(document, name)
    if variable.is_global and variable.bindings:
        found += [source for each in variable.bindings for source in _passed_on(search, each)]
        twins = search.modules.documents(module_of(document.path))
        found += [global_variable(each, name) for each in twins if each.holds(name)]
    return [each for each in found if isinstance(each, Variable) and each != variable]


def _passed_on(search: Search, binding: Occurrence) -> list[Origin]:
    """`name = module.name` is a re-export too, and so is `name = wrapper(module.name)`."""
    outer = binding.node and binding.node.parent
    value = outer.child_by_field_name("right") if outer and outer.type == "assignment" else None
    arguments = arguments_of(value)
    path = dotted(arguments[0] if len(arguments) == 1 else value)
    if len(path) < 2 or text_of(path[-1]) != binding.word:
        return []
    owners = search.origins.of_expression(binding.document, object_of(path[-1]))
    return [
        e for m in owners if isinstance(m, Module) for e in search.origins.members(m, binding.word)
    ]


def _hides_stars(variable: Variable) -> bool:
    """Whether its own binding always replaces what star imports give, before that is read."""
    first = variable.bindings[0].node if variable.bindings else None
    if not first or enclosing(first, "block"):
        return False
    if star_imports(variable.document)[-1].node.start_byte > first.start_byte:
        return False
    reads = [e.node for e in variable.occurrences if e.node and kind_of(e.node) == "reference"]
    return all(scope_of(each) != variable.scope or is_bound_before(each, first) for each in reads)


def _is_lazy(variable: Variable) -> bool:
    document = variable.document
    return variable.is_global and has_getattr(document) and not variable.bindings


def has_getattr(document: Document) -> bool:
    """Whether a module makes attributes when they are asked for."""
    return document.holds("__getattr__") and bool(global_variable(document, "__getattr__").bindings)


def _loads(lazy: Variable, variable: Variable) -> bool:
    """Whether a module with a `__getattr__` names the module that defines a variable."""
    stem = re.split(r"[\\/]", module_of(variable.document.path).path)[-1]
    is_defined = variable.is_global and own_bindings(variable)
    return bool(is_defined and lazy.document.rows_with(stem, as_word=True))


def _name_joined(found: Found, family: list[Variable], start: list[Variable]) -> None:
    homes = {module_of(each.document.path) for each in start if own_bindings(each)}
    for variable in family:
        own = own_bindings(variable)
        homes = homes or ({module_of(variable.document.path)} if own else homes)
        if own and module_of(variable.document.path) not in homes:
            found.joined[own[0]] = f"{variable.document.name}:{variable.name}"


def _add_imports(found: Found) -> None:
    """Those under an alias, and those that may lead here by a change to `sys.path`."""
    search = found.search
    ours = {module_of(each.document.path) for each in found.variables if each.is_global}
    for each in search.names(found.name):
        item = (
            each.node and kind_of(each.node) == "imported" and import_at(each.document, each.node)
        )
        if not item:
            continue
        if any(source in found.variables for source in sources_of(search, item)):
            found.sure.append(each)
        elif _may_lead_to(search, item, ours):
            local = variable_of(each.document, each.node).occurrences if each.node else []
            found.doubt(
                f"{item.module} at {place(each)} may be another module",
                [each, *([] if item.alias else local)],
            )


def _may_lead_to(search: Search, item: Import, modules: set[Module]) -> bool:
    if item.level or search.origins.source_of(item):
        return False
    return not modules.isdisjoint(search.modules.guesses(item.document.path, item.module))


def _add_attributes(found: Found) -> list[Site]:
    """Tell which have unknown receivers."""
    search, pending = found.search, []
    if not any(each.is_global for each in found.variables):
        return []
    for site in sites_of(search, found.name):
        meanings = exact_meanings(search, site)
        if not meanings:
            pending.append(site)
        _add_site(found, site, meanings)
    pending = [site for site in pending if not _is_result_of_class(search, site)]
    unknown = []
    for site, meanings in inferred_meanings(search, pending).items():
        _add_site(found, site, meanings)
        unknown += [] if meanings else [site]
    return unknown


def _is_result_of_class(search: Search, site: Site) -> bool:
    """Such a receiver is no module, and ty need not be started to say so."""
    values = search.values.of(site.occurrence.document, site.receiver)
    things = [things_of(search, each, site.occurrence.word) for each in values]
    return bool(values) and all(things) and not any(isinstance(each, Module) for each in values)


def _add_site(found: Found, site: Site, meanings: list[Origin]) -> None:
    if not any(each in found.variables for each in meanings):
        return
    others = [each for each in meanings if each not in found.variables]
    if not others:
        found.sure.append(site.occurrence)
    elif all(isinstance(each, Variable) and each.is_global for each in others):
        variables = [each for each in others if isinstance(each, Variable)]
        for each in variables:
            found.joined |= dict.fromkeys(
                own_bindings(each)[:1], f"{each.document.name}:{each.name}"
            )
        add_variables(found, variables)
    else:
        found.doubt(f"{place(site.occurrence)} also means another thing", [site.occurrence])


def _add_unknown(found: Found, sites: list[Site]) -> None:
    """An unknown object can be our module only if that is passed around or loaded by name."""
    search, name = found.search, found.name
    modules = {module_of(each.document.path) for each in found.variables if each.is_global}
    is_held = any(is_passed(search, module) for module in modules)
    is_member = search.is_common(name) or search.matches(
        name, rf"^\s+(async )?def {name}\b|\.{name} *(:.*)?=[^=]|^\s+{name} *[:=]"
    )
    taken = [
        e.occurrence
        for e in sites
        if looks_like_module(e) or (is_held and (not is_member or fits_module(found, e)))
    ]
    if not taken:
        return
    variables = (global_variable(each, name) for each in search.code.with_word(name))
    rivals = [each for each in variables if each not in found.variables and own_bindings(each)]
    found.add_unsure(taken, likely=True)
    if (
        rivals
        or is_member
        or any(string_of(e) and e.after.startswith(" = ") for e in search.texts(name))
    ):
        found.doubt("its module may be held in a variable")
    for rival in rivals:
        other = Found(own_bindings(rival)[0], search)
        add_variables(other, [rival], with_unknown=False)
        other.joined[other.start] = f"{rival.document.name}:{name}"
        found.adopt(other, rival.document.name)

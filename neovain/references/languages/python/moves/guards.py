"""Refuse a move that would change what a name means."""

import os
import re

from neovain.references.languages.python.identifiers import enclosing, kind_of
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.accesses import is_init
from neovain.references.languages.python.moves.advice import Advice
from neovain.references.languages.python.moves.belongings import Code
from neovain.references.languages.python.moves.reads import uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import (
    function_around,
    is_for_scripts,
    load_places,
)
from neovain.references.languages.python.scopes import global_variable
from neovain.references.occurrences import Occurrence
from neovain.references.uses import listed
from neovain.syntax.document import Document

_OF_THE_MODULE = (
    "__name__",
    "__file__",
    "__package__",
    "__doc__",
    "__spec__",
    "__path__",
    "__loader__",
    "__all__",
    "globals",
    "vars",
    "locals",
    "eval",
    "exec",
)
_FOR_THE_MODULE = ("__getattr__", "__dir__", "__all__", "__path__", "pytestmark", "pytest_plugins")


def check_module_meaning(repair: Repair, advice: Advice, code: Code, destination: Document) -> None:
    """Some names mean the module in which they stand."""
    if names := [name for name in code.names if name in _FOR_THE_MODULE]:
        problem = f"{names[0]} acts on the module that holds it"
        raise advice.refusal("module_dependent", problem, advice.as_text())
    is_beside = os.path.dirname(code.document.path) == os.path.dirname(destination.path)
    for name in (each for each in code.needs if each in _OF_THE_MODULE):
        uses = [each for each in code.uses(name) if _depends_on_module(each, is_beside)]
        loggers = [each for each in uses if re.search(r"(?i)get_?logger\($", each.before)]
        if uses != loggers:
            problem = f"{name} would mean another module there"
            raise advice.refusal("module_dependent", problem, *listed(uses), advice.as_text())
        if loggers:
            new = repair.modules.name_of(module_of(destination.path))
            repair.note(f"the logger that is named by __name__ is now {new}")


def _depends_on_module(use: Occurrence, is_beside: bool) -> bool:
    node = use.node
    match use.word:
        case "__file__":
            folder = r"\)(\.(resolve|absolute)\(\))?\.(parent|with_name)"
            is_folder = re.search(r"dirname\(([\w.]*path\()?$", use.before) or re.match(
                folder, use.after
            )
            return not (is_beside and is_folder)
        case "__package__":
            return not is_beside
        case "globals":
            return not global_variable(use.document, use.word).bindings
        case "vars" | "locals":
            return use.after.startswith("()") and bool(node and not enclosing(node, "block"))
        case "eval" | "exec":
            call = node and node.parent
            arguments = call.child_by_field_name("arguments") if call else None
            is_builtin = not global_variable(use.document, use.word).bindings
            return bool(is_builtin and arguments and arguments.named_child_count == 1)
    return True


def check_namesakes(
    repair: Repair,
    advice: Advice,
    code: Code,
    destination: Document,
    names: list[str],
    *,
    keeps_original: bool,
) -> None:
    """The destination may know each name only as the thing that is coming."""
    origins, package = repair.origins, module_of(destination.path)
    for name in names:
        theirs, uses = global_variable(destination, name), uses_of(destination, name)
        found = origins.of(theirs) if theirs.bindings or uses else []
        is_ours = {*found} <= {*origins.of_member(module_of(code.document.path), name)}
        is_bound_anew = theirs.bindings and (keeps_original or not found)
        if (
            not is_ours
            or is_bound_anew
            or (is_init(destination) and repair.modules.submodule(package, name))
        ):
            problem = f"{name} means something else in {destination.name}"
            places = listed((theirs.bindings or uses)[:1])
            raise advice.refusal("collision", problem, *places, advice.elsewhere())


def check_shared_state(advice: Advice, code: Code, *, keeps_original: bool) -> None:
    """An imported name is a copy: it does not follow when its module binds it anew."""
    document = code.document
    for name in (*code.needs, *([] if keeps_original else code.names)):
        bindings = [e for e in global_variable(document, name).bindings if e.node]
        writes = [e for e in bindings if e.node and function_around(e.node)]
        others = [e for e in code.other_uses(name) if e.node and kind_of(e.node) != "declaration"]
        if writes and (others or name in code.needs):
            problem = f"{name} is rebound through `global`, so all its users must share a module"
            raise advice.refusal(
                "shared_state", problem, *listed(writes), advice.along(_with_state(code, others))
            )
        left = [e for e in bindings if e.node and not code.holds(e) and not is_for_scripts(e.node)]
        if name in code.names and left:
            problem = f"{name} is also bound or deleted elsewhere in {document.name}"
            raise advice.refusal("shared_state", problem, *listed(left), advice.along(left))
        if name in code.needs and bindings and _changes_later(code, name, left):
            problem = f"it needs a value of {name} that {document.name} does not keep"
            raise advice.refusal("shared_state", problem, *listed(bindings), advice.along(bindings))


def _with_state(code: Code, uses: list[Occurrence]) -> list[Occurrence]:
    """With the users of every other global that the functions around these rebind."""
    document, found = code.document, dict.fromkeys(uses)
    declared = [document.lines[row].strip() for row in document.rows_with("global ")]
    names = {
        n
        for line in declared
        if line.startswith("global ")
        for n in re.findall(r"\w+", line.partition("#")[0])[1:]
    }
    while True:
        functions = {function_around(each.node) for each in found if each.node} - {None}
        shared = [
            name
            for name in names
            if any(
                code.holds(e) or (e.node and function_around(e.node) in functions)
                for e in uses_of(document, name)
            )
        ]
        if not shared:
            return [*found]
        names -= {*shared}
        found |= dict.fromkeys(each for name in shared for each in uses_of(document, name))


def _changes_later(code: Code, name: str, bindings: list[Occurrence]) -> bool:
    """Whether another module cannot import the value that the code reads."""
    if not bindings:  # only a script has it
        return True
    last = bindings[-1]
    if last.node and enclosing(last.node, "delete_statement"):
        return True
    places = load_places(code.uses(name), [code.document]) if bindings[1:] else []
    return any(bindings[0].row < place.row < last.row for place in places)

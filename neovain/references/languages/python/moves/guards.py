"""Refuse a move that would change what a name means."""

import os
from itertools import islice

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import a_few
from neovain.references.languages.python.identifiers import parts_of
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.accesses import Accesses, is_init
from neovain.references.languages.python.moves.advice import Advice
from neovain.references.languages.python.moves.belongings import Code
from neovain.references.languages.python.moves.candidates import Candidates
from neovain.references.languages.python.moves.lookups import listings
from neovain.references.languages.python.moves.own_module import (
    FOR_THE_MODULE,
    dependent_uses,
    names_logger,
)
from neovain.references.languages.python.moves.reads import uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import (
    is_for_scripts,
    is_main_guard,
    top_statement,
)
from neovain.references.languages.python.moves.unused import bindings_of
from neovain.references.languages.python.scopes import global_variable
from neovain.references.uses import listed
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of


def check_module_meaning(repair: Repair, advice: Advice, code: Code, destination: Document) -> None:
    if names := [name for name in code.names if name in FOR_THE_MODULE]:
        problem = f"{names[0]} acts on the module that holds it"
        raise advice.refusal("shared_state", problem, advice.as_text())
    if any(is_for_scripts(each.node) and each.role == "value" for each in code.blocks):
        problem = "it runs only when its file is a script, and would run at every import"
        raise advice.refusal("load_order", problem, advice.as_text())
    is_beside = os.path.dirname(code.document.path) == os.path.dirname(destination.path)
    uses = dependent_uses(code, is_beside=is_beside)
    if others := [each for each in uses if not names_logger(each)]:
        problem = f"{others[0].word} would mean another module there"
        works_beside = all(map(names_logger, dependent_uses(code, is_beside=True)))
        hint = advice.elsewhere() if works_beside else advice.as_text()
        raise advice.refusal("shared_state", problem, *listed(others), hint)
    if uses:
        new = repair.modules.name_of(module_of(destination.path))
        repair.note(f"the logger that is named by __name__ is now {new}")


def warn_of_listing(repair: Repair, destination: Document) -> None:
    """Code that goes through all of a module's names will now meet more."""
    if repair.before[destination]:
        for each in islice(listings(Accesses(repair, module_of(destination.path))), 1):
            message = f"line {each.row + 1} goes through all the names of {destination.name}"
            warning = Diagnostic("warning", "still_used", message, each.document.name, each.row + 1)
            repair.resolver.warnings.append(warning)


def check_script(repair: Repair, advice: Advice, code: Code) -> None:
    """A script that imports code which imports the script would run a second time."""
    document = code.document
    variables = (global_variable(document, name) for name in code.needs)
    own = [each for each in variables if len(bindings_of(each)) < len(each.bindings)]
    if own and any(map(code.other_uses, code.names)) and _is_script(repair, document):
        names = a_few([each.name for each in own])
        problem = f"it needs {names} from {document.name}, which runs as a script"
        raise advice.refusal("shared_state", problem, advice.along([], whole=True))


def _is_script(repair: Repair, document: Document) -> bool:
    statements, module = parts_of(document.root), module_of(document.path)
    if not document.path.endswith(".py") or os.path.basename(module.path) == "__main__":
        return True
    is_guarded = any(map(is_main_guard, statements))
    if repair.modules.is_package(os.path.dirname(document.path)):
        if not is_guarded:
            return False
    elif is_guarded:
        return True
    candidates = Candidates(repair, module)
    others = [each for each in candidates.holding(candidates.word) if each is not document]
    calls = [parts_of(e)[0] for e in statements if e.type == "expression_statement"]
    return (is_guarded or any(e.type == "call" for e in calls)) and not any(
        map(candidates.may_name, others)
    )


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
            hint = advice.elsewhere()
            if len({_text(each, name) for each in (code.document, destination)}) == 1:
                problem = f"{destination.name} has the same {name} already"
                hint = f"put `:Delete! {destination.name}:{name}` before this step"
            raise advice.refusal("collision", problem, *places, hint)


def _text(document: Document, name: str) -> str:
    """That of the statements which bind a name."""
    bindings = global_variable(document, name).bindings
    return "\n".join(text_of(top_statement(each.node)) for each in bindings if each.node)

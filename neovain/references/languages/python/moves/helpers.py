"""Definitions that only the moved code uses, and whose staying would make a cycle."""

from neovain.references.languages.python.definitions import classes_of
from neovain.references.languages.python.identifiers import is_in_annotation
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.accesses import Accesses
from neovain.references.languages.python.moves.advice import Advice
from neovain.references.languages.python.moves.belongings import Code
from neovain.references.languages.python.moves.listing import is_listed
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import load_places
from neovain.references.languages.python.scopes import global_variable


def with_helpers(repair: Repair, advice: Advice, code: Code) -> Code:
    """They go along where each of the two files would need the other as it loads."""
    document = code.document
    uses = (each for name in code.names for each in code.other_uses(name))
    if not load_places([e for e in uses if e.node and not is_in_annotation(e.node)], [document]):
        return code
    wider, accesses = advice.needed_to_load(code), Accesses(repair, module_of(document.path))
    helpers = [name for name in wider.names if name not in code.names]
    is_shared = any(
        wider.other_uses(name) or is_listed(document, name) or accesses.to(name) for name in helpers
    )
    public = [name for name in helpers if not name.startswith("_")]
    is_base = any(classes_of(global_variable(document, name)) for name in public)
    if is_shared or is_base or not helpers:
        return code
    repair.note(f"took along what only it uses: {', '.join(helpers)}")
    return wider

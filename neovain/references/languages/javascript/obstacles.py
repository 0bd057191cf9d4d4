"""What keeps blocks from moving to a file, as far as that shows before they do."""

import os

from neovain.messages.errors import EditFailed
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.moved import Moved
from neovain.references.languages.javascript.offers import own_file, refusal
from neovain.references.languages.javascript.scopes import binding_at, top_binding, variables
from neovain.references.languages.javascript.statements import Form, exports, form_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of


def refuse_move(
    modules: Modules,
    moved: Moved,
    destination: Document,
    form: Form,
    *,
    keeps_original: bool,
    to_top: bool,
) -> None:
    source = moved.document
    if form_of(destination) not in (None, form):
        message = f"{source.name} and {destination.name} are not both CommonJS or both ES modules"
        raise EditFailed("bad_target", message, "pick a file of the same kind")
    for name in [*moved.outer_uses, *(moved.names if to_top else ())]:
        if (row := _row_of_namesake(modules, moved, destination, name)) is not None:
            message = f"{name} means something else at {destination.name}:{row + 1}"
            offers = [] if keeps_original else own_file(modules, moved, moved)
            raise EditFailed("collision", message, "rename one of them first", *offers)
    default = exports(source).get("default")
    if (
        default
        and not default.local
        and moved.holds(default.node)
        and "default" in exports(destination)
    ):
        message = f"{destination.name} has a default export already"
        raise EditFailed("collision", message, "give this one a name first")
    _refuse_bound_to_file(moved, destination)
    for name, _ in moved.assigned_across():
        cause = f"{name} would be assigned outside its own module"
        if not keeps_original:
            raise refusal(cause, modules, moved, destination)
        if name in moved.needs:
            raise EditFailed("import_cycle", cause, f"copy {name} too")


def _row_of_namesake(
    modules: Modules, moved: Moved, destination: Document, name: str
) -> int | None:
    """Of what would hide a name that the blocks use, or be hidden by one that they bring."""
    is_global = not top_binding(moved.document, name)
    if own := top_binding(destination, name):
        is_same = modules.origin(destination, name) == modules.origin(moved.document, name)
        is_used = not is_global or moved.outer_uses[name]
        return own.declarations[0].row if is_used and not is_same else None
    used = variables(destination, name) if form_of(destination) and not is_global else []
    free = (each.row for each in used if each.node and not binding_at(destination, each.node))
    return next(free, None)


def _refuse_bound_to_file(moved: Moved, destination: Document) -> None:
    """CommonJS gives each file some variables of its own."""
    source, names = moved.document, ["exports", "module"]
    if os.path.dirname(source.path) != os.path.dirname(destination.path):
        names.append("__dirname")
    own = (name for name in names if not top_binding(source, name))
    if node := next((each for name in own for each in moved.outer_uses.get(name, ())), None):
        place = f"{source.name}:{node.start_point[0] + 1}"
        message = f"{text_of(node)} at {place} would be that of another file"
        raise EditFailed("bad_target", message, "rewrite it to do without that first")

"""Make the packages that a new module needs, and check that its name is free."""

import os
import re
import sys
from collections.abc import Collection, Iterable

from neovain.messages.errors import EditFailed
from neovain.references.languages.python.imports import imports
from neovain.references.languages.python.modules import SUFFIXES, Module, module_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.origins import Origin
from neovain.references.languages.python.scopes import Variable, global_variable
from neovain.references.project import Project
from neovain.store.paths import is_under
from neovain.syntax.document import Document


def make_packages(project: Project, new_paths: list[str], old_paths: Iterable[str] = ()) -> None:
    """Give an `__init__.py` to each folder that held no Python before, as at `old_paths`."""
    others = {*project.paths(SUFFIXES)} - {*new_paths} | {*old_paths}
    for folder in dict.fromkeys(map(os.path.dirname, new_paths)):
        while folder != project.root and is_under(folder, project.root):
            name, init = os.path.basename(folder), os.path.join(folder, "__init__.py")
            inside = os.path.join(folder, "")
            if (
                name == "src"
                or not name.isidentifier()
                or any(p.startswith(inside) for p in others)
            ):
                break
            if not project.exists(init):
                project.files.create(init)
            folder = os.path.dirname(folder)


def check_name(
    repair: Repair, module: Module, old: Module | None = None, coming: Collection[Variable] = ()
) -> None:
    """Refuse a new module that would hide something, or be hidden by it.

    It is the new name of `old`, or else the new home of some variables.
    """
    if problem := _problem(repair, module, old, coming):
        name = repair.project.name_of(module.path)
        raise EditFailed(
            "collision", f"{name} cannot be a module: {problem}", "choose another name"
        )


def _problem(
    repair: Repair, module: Module, old: Module | None, coming: Collection[Variable]
) -> str | None:
    modules, (folder, name) = repair.modules, os.path.split(module.path)
    is_file, is_package = (
        repair.project.exists(f"{module.path}.py"),
        modules.is_package(module.path),
    )
    if (is_file or is_package) if old else (is_file and is_package):
        return "there is a module or a package of that name"
    for init in modules.documents(Module(folder)) if modules.is_package(folder) else ():
        found = (
            repair.origins.of(global_variable(init, name))
            if repair.origins.defines(init, name)
            else []
        )
        # `from .name import name` binds the name anew once the import has bound it.
        if not all(e in (module, old, *coming) or _is_from(e, old) for e in found):
            return f"importing it would replace the {name} of {init.name}"
    if not modules.exists(Module(folder)) or modules.name_of(module) != name:
        return None
    if name in sys.stdlib_module_names:
        return f"the standard library has a {name} too"
    for document in repair.project.spelling(name, repair.sources):
        if folder in modules.roots(document.path) and _imports_other(repair, document, name, old):
            return f"it would hide the {name} that {document.name} imports"
    return None


def _is_from(origin: Origin, module: Module | None) -> bool:
    return isinstance(origin, Variable) and module_of(origin.document.path) == module


def _imports_other(repair: Repair, document: Document, name: str, old: Module | None) -> bool:
    lines = (document.lines[row] for row in document.rows_with(name, as_word=True))
    if not any(re.match(r"\s*(from|import) ", line) for line in lines):
        return False
    items = [e for e in imports(document) if not e.level and e.module.partition(".")[0] == name]
    return bool(items) and not (old and repair.modules.find(document.path, name) == old)

"""Run in a project's own environment: import it, and print as JSON what does not resolve.

The arguments are its Python files. Those of its packages have `=MODULE` after them.
"""

import ast
import importlib
import importlib.util
import json
import os
import sys
import types
import warnings


def failure(module):
    try:
        importlib.import_module(module)
    except BaseException as error:
        return f"{type(error).__name__}: {error}"
    return None


def fails_first(module):
    """An import cycle may break only when it is entered at this module."""
    if module in sys.modules:
        return False
    if not (child := os.fork()):
        os._exit(bool(failure(module)))
    return bool(os.waitpid(child, 0)[1])


def unresolved(path, module, packages):
    """Imports and attributes of modules, also where no test would run them."""
    with open(path, "rb") as file:
        nodes = list(ast.walk(ast.parse(file.read())))
    package = module if path.endswith("__init__.py") else module.rpartition(".")[0]
    bound = {}
    for node in nodes:
        for name, origin, member in imports(node, package):
            if origin.partition(".")[0] in packages and failure(origin):
                yield node.lineno, f"no module {origin}"
            elif origin.partition(".")[0] in packages and member and not has(origin, member):
                yield node.lineno, f"no {member} in {origin}"
            found = sys.modules.get(origin if member or name != origin.split(".")[0] else name)
            bound[name] = getattr(found, member, None) if member else found
    assigned = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    for name in assigned | {node.arg for node in nodes if isinstance(node, ast.arg)}:
        bound.pop(name, None)
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            owner = value(node.value, bound)
            if isinstance(owner, types.ModuleType) and not hasattr(owner, node.attr):
                yield node.lineno, f"no {node.attr} in {owner.__name__}"


def imports(node, package):
    """The name that each one binds, its module, and its member if it has one."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield alias.asname or alias.name.partition(".")[0], alias.name, None
    elif isinstance(node, ast.ImportFrom) and (package or not node.level):
        origin = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        for alias in node.names:
            yield alias.asname or alias.name, origin, alias.name


def has(module, member):
    return (
        member == "*" or hasattr(sys.modules[module], member) or not failure(f"{module}.{member}")
    )


def value(node, bound):
    if isinstance(node, ast.Attribute):
        owner = value(node.value, bound)
        return getattr(owner, node.attr, None) if isinstance(owner, types.ModuleType) else None
    return bound.get(node.id) if isinstance(node, ast.Name) else None


def inherited(modules, packages):
    """The members that override one of a class from outside the project."""
    for module in filter(None, map(sys.modules.get, modules)):
        for own in list(vars(module).values()):
            if isinstance(own, type) and own.__module__ == module.__name__:
                for base in own.__mro__:
                    if base.__module__.partition(".")[0] not in packages:
                        yield from (f"{own.__name__}.{n}" for n in vars(base) if n in vars(own))


def main():
    warnings.simplefilter("ignore")
    files = dict(argument.partition("=")[::2] for argument in sys.argv[1:])
    modules = [name for name in files.values() if name and not name.endswith("__main__")]
    packages = {name.partition(".")[0] for name in modules}
    for package in packages:
        failure(package)
    broken = [name for name in modules if fails_first(name)]
    faults = [f"import {name}: {failure(name) or 'fails if it is the first'}" for name in broken]
    for name in modules:
        failure(name)
    for path, module in files.items():
        try:
            faults += [f"{path}:{n}: {text}" for n, text in unresolved(path, module, packages)]
        except (SyntaxError, ValueError, ImportError) as error:
            faults.append(f"{path}: {error}")
    left_out = [path for path, module in files.items() if module in broken]
    print("\n" + json.dumps([faults, [*left_out, *inherited(modules, packages)]]))


if __name__ == "__main__":
    main()

"""TypeScript's native compiler, which is also the server for JavaScript."""

import os
from collections.abc import Iterator

from neovain.nvim.find import private_folder
from neovain.system.programs import can_run, program_name

VERSION = "7.1.2"
"""The one that `neovain setup typescript` fetches."""


def own_folder() -> str:
    """It holds neovain's own copy, once that is fetched."""
    return os.path.join(os.path.dirname(private_folder()), "typescript")


def native_programs(folders: list[str]) -> Iterator[str]:
    """Those that a `tsc` in some folders is or would start, and then our own.

    None is run. So an older `tsc`, which is no server, is passed over at no cost.
    """
    for folder in [*folders, os.path.join(own_folder(), "bin")]:
        for program in _candidates(folder):
            library = os.path.join(os.path.dirname(program), "lib.d.ts")
            if can_run(program) and os.path.isfile(library):
                yield program


def _candidates(folder: str) -> Iterator[str]:
    native = program_name("tsc")
    yield os.path.realpath(os.path.join(folder, native))
    command = os.path.join(folder, "tsc")
    if not os.path.isfile(command):
        return
    # npm links to the package's script. On Windows, it writes a script beside the packages.
    linked = os.path.dirname(os.path.dirname(os.path.realpath(command)))
    beside = (os.path.join(folder, each, "typescript") for each in ("node_modules", os.pardir))
    for package in map(os.path.realpath, [linked, *beside]):
        for packages in (os.path.join(package, "node_modules"), os.path.dirname(package)):
            scope = os.path.join(packages, "@typescript")
            for name in sorted(os.listdir(scope)) if os.path.isdir(scope) else ():
                if name.startswith("typescript-"):
                    yield os.path.realpath(os.path.join(scope, name, "lib", native))

"""Which modules get which new places when files are renamed."""

import os

from neovain.references.languages.python.modules import SUFFIXES, Module, Modules, module_of
from neovain.store.paths import is_under


class Renaming:
    """It is made while the files still have their old paths."""

    def __init__(self, modules: Modules, paths: dict[str, str]) -> None:
        self.paths = {
            old: new
            for old, new in paths.items()
            if old.endswith(SUFFIXES) and new.endswith(SUFFIXES)
        }
        self.stubs = {
            f"{old}i": f"{new}i"
            for old, new in self.paths.items()
            if old.endswith(".py") and new.endswith(".py") and f"{old}i" not in paths
            if modules.project.exists(f"{old}i") and not modules.project.exists(f"{new}i")
        }
        """Those that have to follow their sources."""
        self.modules = {
            module_of(old): module_of(new)
            for old, new in self.paths.items()
            if modules.files(module_of(old))[:1] == [old]
        }
        self.folders = self._whole_folders(modules)
        self.modules |= {Module(old): Module(new) for old, new in self.folders.items()}
        self.modules = {old: new for old, new in self.modules.items() if old != new}

    def new(self, module: Module) -> Module:
        folder, name = os.path.split(module.path)
        if module not in self.modules and folder in self.folders:  # it is built later
            return Module(os.path.join(self.folders[folder], name))
        return self.modules.get(module, module)

    def is_head(self, module: Module) -> bool:
        """Whether it moves, other than by following its package."""
        folder, name = os.path.split(module.path)
        return module in self.modules and self.new(module).path != os.path.join(
            self.new(Module(folder)).path, name
        )

    def _whole_folders(self, modules: Modules) -> dict[str, str]:
        """Those whose Python files all keep their places in them. One alone does not make a folder
        move, unless it is the `__init__`."""
        found: dict[str, str] = {}
        for old, new in self.paths.items():
            while os.path.basename(old) == os.path.basename(new) and old != new:
                old, new = os.path.dirname(old), os.path.dirname(new)
                found[old] = new
        sources = modules.project.paths(SUFFIXES)
        return {
            old: new
            for old, new in found.items()
            if old != modules.project.root and (len(self.paths) > 1 or modules.is_package(old))
            if all(self.paths.get(p) == new + p[len(old) :] for p in sources if is_under(p, old))
        }

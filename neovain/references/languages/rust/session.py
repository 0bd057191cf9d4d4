"""A running rust-analyzer, which gives empty answers until it says that it has loaded."""

import os
import sys
from typing import Any

from neovain.references.languages.rust.crates import Crate, crates_of
from neovain.references.languages.rust.toolchain import standard_library
from neovain.references.project import Project
from neovain.references.servers.connection import Message
from neovain.references.servers.server import Server
from neovain.references.servers.spec import ServerSpec, search_path

_STANDARD = ["core", "alloc", "std"]
_SYSTEM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
_FAMILY = "windows" if _SYSTEM == "windows" else "unix"
# It would ask the compiler for these.
_CFG = [
    _FAMILY,
    f'target_family="{_FAMILY}"',
    f'target_os="{_SYSTEM}"',
    'target_arch="x86_64"',
    'target_endian="little"',
    'target_pointer_width="64"',
    'target_has_atomic="ptr"',
    "target_has_atomic",
    'panic="unwind"',
    "debug_assertions",
]


class AnalyzerServer(Server):
    def __init__(self, spec: ServerSpec, program: str, project: Project, has_library: bool) -> None:
        self.library = standard_library(program, search_path(project.root)) if has_library else None
        self._has_loaded = False
        super().__init__(spec, program, project, mirrored=False)
        self.connection.listeners["experimental/serverStatus"] = self._take_status

    def _take_status(self, params: Message) -> None:
        self._has_loaded = params["quiescent"]

    def _wait_until_loaded(self) -> None:
        self.connection.wait(lambda: self._has_loaded)

    def _environment(self, scratch: str) -> dict[str, str]:
        """It looks for Cargo and rustc in all of these, and would run them in the project."""
        missing = os.path.join(scratch, "none")
        hidden = dict.fromkeys(["CARGO", "RUSTC", "CARGO_HOME", "RUSTUP_HOME"], missing)
        return super()._environment(scratch) | hidden

    def _initialization(self) -> dict[str, Any]:
        options = {**self.spec.options, "linkedProjects": [self._description()]}
        return super()._initialization() | {"initializationOptions": options}

    def _description(self) -> dict[str, object]:
        """In the form of a rust-project.json."""
        crates = crates_of(self.project)
        numbers = {each.root: number for number, each in enumerate(crates)}
        description: dict[str, object] = {"crates": [_described(e, numbers) for e in crates]}
        if self.library:
            standard = [_standard(self.library, name) for name in _STANDARD]
            description |= {"sysroot_src": self.library, "sysroot_project": {"crates": standard}}
            description["sysroot"] = self.scratch
        return description


def _described(crate: Crate, numbers: dict[str, int]) -> dict[str, object]:
    return {
        "root_module": crate.root,
        "edition": crate.edition,
        "deps": [{"crate": numbers[root], "name": n} for n, root in crate.dependencies.items()],
        "cfg": [*_CFG, "test", *(f'feature="{name}"' for name in crate.features)],
        "is_workspace_member": True,
    }


def _standard(library: str, name: str) -> dict[str, object]:
    below = _STANDARD[: _STANDARD.index(name)]
    return {
        "display_name": name,
        "root_module": os.path.join(library, name, "src", "lib.rs"),
        "edition": "2024",
        "deps": [{"crate": number, "name": each} for number, each in enumerate(below)],
        "cfg": _CFG,
        "is_workspace_member": False,
    }

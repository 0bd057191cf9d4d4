"""rust-analyzer. It is told what the crates are, so that it never runs Cargo or a compiler."""

from typing import TYPE_CHECKING

from neovain.references.languages.rust.toolchain import behind_proxy
from neovain.references.project import Project
from neovain.references.servers.spec import ServerSpec

if TYPE_CHECKING:
    from neovain.references.servers.server import Server


class RustAnalyzer(ServerSpec):
    name = "rust-analyzer"
    how_to_get = "run `rustup component add rust-analyzer rust-src`"
    language_ids = {"rs": "rust"}
    options = {
        "cargo": {"buildScripts": {"enable": False}, "sysroot": None},
        "procMacro": {"enable": False},
        "checkOnSave": False,
        "cachePriming": {"enable": False},
        "diagnostics": {"experimental": {"enable": True}},  # or it reports no unknown name
    }
    codes = {
        "E0425": "undefined_name",
        "E0432": "broken_import",
        "E0560": "missing_member",
        "E0407": "missing_member",
        "E0107": "bad_call",
    }
    stays_warm = False

    def __init__(self, *, has_library: bool) -> None:
        self.has_library = has_library

    def program(self, root: str | None) -> str | None:
        return next(filter(None, map(behind_proxy, self.programs(root))), None)

    def start(self, program: str, project: Project, *, mirrored: bool) -> "Server":
        from neovain.references.languages.rust.session import AnalyzerServer

        return AnalyzerServer(self, program, project, self.has_library)


ANALYZER = RustAnalyzer(has_library=True)
WITHOUT_LIBRARY = RustAnalyzer(has_library=False)
"""It loads in a fifth of the time."""

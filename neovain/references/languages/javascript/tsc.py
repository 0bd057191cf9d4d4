"""TypeScript's server, which says what members and globals mean."""

import os
from typing import TYPE_CHECKING

from neovain.references.findings import Code
from neovain.references.project import Project
from neovain.references.servers.spec import ServerSpec, is_outside, search_path
from neovain.references.servers.typescript import native_programs

if TYPE_CHECKING:
    from neovain.references.servers.server import Server

_CODES: dict[Code, str] = {
    "undefined_name": "2304 2503 2552 2662 2663 18004",
    "broken_import": "1192 2305 2306 2459 2460 2613 2614 2694 2724",
    "missing_member": "2339 2353 2515 2551 2561 2576 2654 2739 2740 2741 4113 4117",
    "bad_call": "2554 2555 2575",
    "duplicate": "1117 2300 2308 2393 2440 2451 2528",
    "unused_import": "6133 6192 6196",
}


class Tsc(ServerSpec):
    name = "tsc"
    arguments = ["--lsp", "--stdio"]
    how_to_get = "`neovain setup typescript` fetches TypeScript 7; an older tsc is no server"
    least_version = (7,)
    language_ids = {
        **dict.fromkeys(["js", "mjs", "cjs"], "javascript"),
        **dict.fromkeys(["ts", "mts", "cts"], "typescript"),
        "jsx": "javascriptreact",
        "tsx": "typescriptreact",
    }
    options = {"userPreferences": {"disableAutomaticTypeAcquisition": True}}  # or it runs npm
    config = [".json"]  # a tsconfig can extend a file of any name
    packages = ["node_modules", "node_modules/@types", "*/node_modules", "*/*/node_modules"]
    codes = {number: code for code, numbers in _CODES.items() for number in numbers.split()}

    def program(self, root: str | None) -> str | None:
        programs = native_programs(search_path(root))
        return next((each for each in programs if is_outside(each, root)), None)

    def start(self, program: str, project: Project, *, mirrored: bool) -> "Server":
        from neovain.references.languages.javascript.session import TscServer

        return TscServer(self, program, project, mirrored=mirrored)

    def stand_in(self, path: str, project: Project) -> str:
        """It must not hide a file that has taken its place, as `a/index.ts` does for `a.ts`."""
        from neovain.references.languages.javascript.modules import Modules
        from neovain.references.languages.javascript.specifiers import relative
        from neovain.references.languages.javascript.statements import form_of

        successor = project.document(Modules(project).file_at(os.path.splitext(path)[0]) or "")
        if not (successor and successor.language):
            return ""
        name = repr(relative(path, successor.path))
        if form_of(successor) == "require":
            return f"module.exports = require({name})"
        return f"export * from {name}; export {{ default }} from {name}"


TSC = Tsc()

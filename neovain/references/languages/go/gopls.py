"""gopls, which says what fields and methods mean, and what does not compile."""

import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from neovain.references.findings import Code
from neovain.references.project import Project
from neovain.references.servers.spec import ServerSpec
from neovain.store.scratch import cache_folder
from neovain.syntax.language import words

if TYPE_CHECKING:
    from neovain.references.servers.server import Server

EXCLUDED = "//go:build ignore\n\npackage ignored\n"

_SLOW_ANALYSES = words("deprecated gofix inline lostcancel nilness printf unusedwrite yield")


class _Go(ServerSpec):
    name = "go"


class Gopls(ServerSpec):
    name = "gopls"
    how_to_get = "with Go on PATH, run: go install golang.org/x/tools/gopls@latest"
    language_ids = {"go": "go"}
    codes = {
        "UndeclaredName": "undefined_name",
        "UndeclaredLabel": "undefined_name",
        "BrokenImport": "broken_import",
        "UndeclaredImportedName": "missing_member",
        "UnexportedName": "missing_member",
        "MissingFieldOrMethod": "missing_member",
        "MissingLitField": "missing_member",
        "UnexportedLitField": "missing_member",
        "AmbiguousSelector": "duplicate",
        "DuplicateDecl": "duplicate",
        "DuplicateMethod": "duplicate",
        "DuplicateFieldAndMethod": "duplicate",
        "DuplicateLabel": "duplicate",
        "WrongArgCount": "bad_call",
        "UnusedImport": "unused_import",
        "UnusedVar": "unused_variable",  # which does not compile
    }
    options = {
        "pullDiagnostics": True,
        "diagnosticsTrigger": "Save",  # or it also works on each draft unasked
        "importsSource": "off",  # or it indexes the module cache
        "staticcheck": False,
        # These analyze every package that is imported, which takes seconds.
        "analyses": dict.fromkeys(_SLOW_ANALYSES, False),
    }
    config = ["go.mod", "go.sum", "go.work", "modules.txt"]

    def version(self, info: Mapping[str, str]) -> str:
        """It gives all of its build's details, which start with the version of Go."""
        found = re.search(r'"Version":"([^"]*)"', info.get("version", ""))
        return found[1] if found else ""

    def program(self, root: str | None) -> str | None:
        """Without Go it starts, and knows nothing."""
        return _Go().program(root) and super().program(root)

    def start(self, program: str, project: Project, *, mirrored: bool) -> "Server":
        from neovain.references.languages.go.session import GoplsSession

        return GoplsSession(self, program, project, mirrored=mirrored)

    @property
    def environment(self) -> Mapping[str, str]:  # type: ignore[override]
        cache = cache_folder("cache")
        return {
            "GOTOOLCHAIN": "local",  # or a `toolchain` line runs another Go
            "CGO_ENABLED": "0",  # or the C compiler runs
            "GOPACKAGESDRIVER": "off",
            "GOPROXY": "off",
            "GONOPROXY": "none",  # or private modules are fetched all the same
            "GOSUMDB": "off",
            "GOFLAGS": "-buildvcs=false",  # the user's `-mod=mod` would rewrite go.mod
            "GO_TELEMETRY_CHILD": "2",  # or it starts a process that outlives it
            "GOCACHE": os.path.join(cache, "go-build"),
            "GOPLSCACHE": os.path.join(cache, "gopls"),
        }

    def code_of(self, diagnostic: Mapping[str, Any]) -> Code | None:
        message = diagnostic["message"]
        if "missing method" in message:
            return "missing_member"
        if "import cycle" in message or "use of internal package" in message:
            return "broken_import"
        return super().code_of(diagnostic)

    def stand_in(self, path: str, project: Project) -> str:
        return EXCLUDED


GOPLS = Gopls()

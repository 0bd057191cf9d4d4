"""All that the rest of neovain knows of a language server."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from neovain.references.findings import Code
from neovain.references.project import Project
from neovain.store.paths import is_under
from neovain.store.projects import is_too_wide
from neovain.system.programs import can_run, program_name

if TYPE_CHECKING:
    from neovain.references.servers.server import Server


class ServerSpec:
    """A server overrides what does not fit. Its settings must keep project code from running."""

    name = ""
    """Also that of its program."""
    arguments: Sequence[str] = ()
    how_to_get = ""
    least_version: tuple[int, ...] = ()
    language_ids: Mapping[str, str] = {}
    """What the protocol calls each suffix; the first also serves for scripts without one."""
    options: Mapping[str, Any] = {}
    """Its `initializationOptions`."""
    environment: Mapping[str, str] = {}
    config: Sequence[str] = ()
    """How the names end of files that it reads at its start. A change of one restarts it."""
    packages: Sequence[str] = ()
    """Globs for the folders that hold installed packages. A change of one restarts it too."""
    codes: Mapping[str, Code] = {}
    """The codes of those diagnostics that are faults, and no opinions."""
    needs_mirror = False
    """It cannot import a file that is not on disk."""
    stays_warm = True
    """It has taken in a change on disk by the time that it answers the next request."""

    def program(self, root: str | None) -> str | None:
        return next(self.programs(root), None)

    def programs(self, root: str | None) -> Iterator[str]:
        """Those on PATH, but never one that the project at `root` supplies."""
        programs = (os.path.join(folder, program_name(self.name)) for folder in search_path(root))
        return (each for each in programs if can_run(each) and is_outside(each, root))

    def start(self, program: str, project: Project, *, mirrored: bool) -> "Server":
        """A server that strays from the protocol has a subclass of its own."""
        from neovain.references.servers.server import Server

        return Server(self, program, project, mirrored=mirrored)

    def command(self, program: str, project: Project, scratch: str) -> list[str]:
        """`scratch` is a private folder that lasts as long as the server."""
        return [program, *self.arguments]

    def options_for(self, project: Project) -> Mapping[str, Any]:
        return self.options

    def version(self, info: Mapping[str, str]) -> str:
        """Read its `serverInfo`."""
        return info.get("version", "")

    def code_of(self, diagnostic: Mapping[str, Any]) -> Code | None:
        """None for an opinion."""
        return self.codes.get(str(diagnostic.get("code")))

    def stand_in(self, path: str, project: Project) -> str:
        """The text to show for a removed file, as the protocol cannot hide one."""
        return ""


def search_path(root: str | None) -> list[str]:
    """PATH, less the folders of a project."""
    folders = os.environ.get("PATH", "").split(os.pathsep)
    return [each for each in folders if os.path.isabs(each) and is_outside(each, root)]


def is_outside(path: str, root: str | None) -> bool:
    if not root or is_too_wide(root):
        return True
    return not (is_under(path, root) or is_under(os.path.realpath(path), root))

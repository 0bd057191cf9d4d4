"""A server runs outside its host's sandbox, so it brings its own."""

import os
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from neovain.engine.edit import probe
from neovain.messages.errors import EditFailed, UsageError
from neovain.request import Path
from neovain.store.paths import Workspace, is_under
from neovain.tools import protected


class Sandbox(Workspace):
    """Good for one call. Relative paths count from the first folder."""

    forbids_programs = True

    def __init__(self, folders: Sequence[str], *, read_only: bool = False) -> None:
        super().__init__(folders[0], base=folders[0])
        self.read_only = read_only
        self._folders = [self.folder, *map(os.path.realpath, folders[1:])]

    def holds(self, path: str) -> bool:
        return any(is_under(path, folder) for folder in self._folders)

    def part(self, folder: Path | None) -> Workspace:
        """All of it: a caller has no current folder of its own."""
        return self

    def may_write(self, path: str) -> bool:
        return not self._objection(path)

    def check_writes(self, paths: Iterable[str], dry_run: bool = False) -> None:
        for path in dict.fromkeys(os.path.normpath(self.absolute(path)) for path in paths):
            if self.read_only and not dry_run:
                why = "cannot be written while the host is in read-only mode"
                hint = "dry_run still shows an edit"
                raise EditFailed("read_only", f"{self.shown(path)} {why}", hint)
            if objection := self._objection(path):
                hint = "this server does not write it; ask the user"
                raise EditFailed("protected", f"{self.shown(path)} {objection}", hint)

    def _objection(self, path: str) -> str | None:
        if protected.is_named(path) or any(protected.covers(p, path) for p in self._elsewhere):
            return "belongs to git or to an agent's own set-up"
        if os.path.isfile(path) and os.stat(path).st_nlink > 1:
            return "has hard links, which may lie outside the workspace"
        return None

    @cached_property
    def _elsewhere(self) -> list[str]:
        return [*protected.under_other_names(self._folders)]


def needs_safe_steps() -> bool:
    """Without the kernel, only an allow list confines steps: refusing by name stops accidents."""
    try:
        return not _is_confined_by_kernel()
    except UsageError:  # no Neovim yet: verbs work without one, and other steps say what is wrong
        return False


@cache
def _is_confined_by_kernel() -> bool:
    return probe(workspace=Sandbox([os.path.dirname(__file__)])).confined_by_kernel


def default_folders(roots: Sequence[str], start_folder: str) -> list[str]:
    """The client's roots, else the folder that the server started in."""
    for folders in (roots, [start_folder]):
        if projects := [folder for folder in folders if _is_project(folder)]:
            return projects
    message = f"no workspace: the server started in {start_folder}, which is not a project's folder"
    raise UsageError("workspace", message, "start it in one, or with --workspace DIR")


def _is_project(folder: str) -> bool:
    """Some hosts start a server in the home folder, in `/` or in a plugin's own folder."""
    folder, home = os.path.realpath(folder), os.path.realpath(os.path.expanduser("~"))
    is_too_wide = protected.covers(folder, home) or os.path.dirname(folder) == folder
    return os.path.isdir(folder) and not is_too_wide and not protected.is_named(folder)

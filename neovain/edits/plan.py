"""Which files a request is about, and whether its steps may run on them. No file is read here."""

import os
from itertools import takewhile
from typing import TYPE_CHECKING

from neovain.edits.request import Request
from neovain.edits.script import policy
from neovain.edits.steps.step import FileStep, Step
from neovain.engine.transaction import check_count
from neovain.errors import UsageError
from neovain.messages.wording import quote
from neovain.store.paths import Workspace, is_file, refuse_symlink

if TYPE_CHECKING:
    from neovain.store.folders import Found

_MOST_FOLDER_BYTES = 2**30


class Selection:
    def __init__(self, request: Request) -> None:
        self.paths: dict[str, str] = {}
        """The real path of every file that the request can touch, by name."""
        self.groups: dict[str, list[str]] = {}
        """The files that each FILE or PATH stands for."""
        self.skipped: dict[str, list[Found]] = {}
        """What each folder passed over."""
        self._bounds = request.bounds
        self._check_missing(request)
        for name in request.files:
            self._add(name)
        vet(request)
        for step in request.steps:
            for name in step.paths():
                self._add(name, may_be_folder=isinstance(step, FileStep) and step.verb == "args")
                if isinstance(step, FileStep) and step.verb.endswith("File"):
                    refuse_symlink(name)
        if not any(self.groups[name] for name in request.files):
            hint = "a folder stands for the text files that git lists, less lock and generated ones"
            raise UsageError("no_such_file", f"no text files in {request.files[0]}", hint)

    def _check_missing(self, request: Request) -> None:
        """A mistyped name must not become a new file."""
        on_files = takewhile(lambda step: not isinstance(step, FileStep), request.steps)
        adds = [step.only_adds_text() for step in on_files]
        for index, name in enumerate(request.files):
            if (
                not os.path.isdir(name)
                and not is_file(name)
                and (index or not adds or not all(adds))
            ):
                raise self._bounds.missing(name, "to create it, only add text, as with :Append")

    def _add(self, name: str, may_be_folder: bool = True) -> None:
        path = self._bounds.resolve(name)
        if may_be_folder and os.path.isdir(name):
            if name in self.groups:
                return
            found, self.skipped[name] = folder_files(name, self._bounds)
        else:
            is_file(name)
            found = {name: path}
        self.paths |= found
        self.groups[name] = [*found]
        check_count(len(self.paths))


def folder_files(
    name: str, bounds: Workspace | None = None
) -> "tuple[dict[str, str], list[Found]]":
    """A folder's files by name and real path, and what it passes over or `bounds` protects."""
    from neovain.store.folders import contents

    paths, skipped, size = {}, [], 0
    for found in contents(name):
        if found.skipped:
            skipped.append(found)
        elif bounds and not bounds.may_write(found.path):
            skipped.append(found._replace(skipped="protected"))
        else:
            paths[found.name] = found.path
            size += found.size
            check_count(len(paths))
            if size > _MOST_FOLDER_BYTES:
                message = f"the files in {name} are over the limit of {_MOST_FOLDER_BYTES >> 30} GB"
                raise UsageError("limit", message, "name a smaller folder")
    return paths, skipped


def vet(request: Request) -> None:
    if request.safe and not request.workspace:
        advice = "pass --workspace DIR or set NEOVAIN_WORKSPACE"
        raise UsageError("workspace", f"the safe profile needs a workspace root: {advice}")
    for applies, refuse in (
        (True, policy.refuse_write_or_quit),
        (request.safe, policy.refuse_unsafe),
        (request.safe, _refuse_clipboard),
        ("MSYSTEM" in os.environ, policy.refuse_msys_mangled),
        (request.ex_only, policy.refuse_beyond_ex),
    ):
        for step in request.steps if applies else ():
            refuse(step)


def _refuse_clipboard(step: Step) -> None:
    """Neovim reaches the clipboard by running a program."""
    for command in step.all_commands():
        if command.name in ("delete", "yank", "put") and {*command.argument} & {*"+*"}:
            why = "the safe profile does not allow the clipboard"
            raise UsageError("unsafe", f"step {step.number} {quote(step.source)}: {why}")

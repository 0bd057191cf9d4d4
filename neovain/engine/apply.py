"""The entry point for patches, exact replacements and whole-file writes."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Unpack

from neovain.edits.patches import Operation, parse_patch
from neovain.edits.plan import Plan
from neovain.engine.check import Checks
from neovain.engine.files import LoadedFiles
from neovain.engine.result import Result
from neovain.engine.transaction import EditOutcome, all_foreseen, transaction
from neovain.messages.errors import EditFailed, UsageError
from neovain.request import Options, Path, Settings
from neovain.store.paths import Workspace, is_under, shown, turning_paths, unreadable
from neovain.store.projects import project_of
from neovain.system.deadline import checkpoint


def apply(
    patch: str | bytes | Sequence[Operation], folder: Path | None = None, **options: Unpack[Options]
) -> Result:
    """Apply a patch, or a list of `Replacement` and `Write`, as one transaction.

    Paths count from `folder`, by default the current one, and cannot leave it.
    """
    settings = Settings.of(options, folder)
    text = patch.decode(errors="surrogateescape") if isinstance(patch, bytes) else patch
    with transaction(settings) as work:
        operations = (
            parse_patch(text, _subfolder(settings.workspace)) if isinstance(text, str) else text
        )
        typed = text if isinstance(text, str) else "".join(map(str, operations))
        edit = partial(_edit, operations, typed if _is_plain_text(typed) else None)
        return work.run(partial(_plan, operations, settings), edit)


def apply_to_text(name: str, data: bytes, patch: str) -> Result:
    """A dry run on `data`, as if the file `name` held it."""
    operations, settings = parse_patch(patch), Settings.of({"dry_run": True})
    if others := {each for operation in operations for each in operation.names} - {name}:
        raise UsageError("usage", f"the patch is for {min(others)}, not for {name}")
    plan = Plan(settings.workspace)
    plan.add_in_memory(name, data)
    with transaction(settings) as work:
        return work.run(lambda: plan, partial(_edit, operations, None))


def _subfolder(workspace: Workspace) -> str:
    """Nothing, if a folder of the same path lies below it, as names could then mean either."""
    subfolder = shown(workspace.base, project_of(workspace.base))
    return "" if os.path.isdir(workspace.absolute(subfolder)) else subfolder


def _plan(operations: Sequence[Operation], settings: Settings) -> Plan:
    plan = Plan(settings.workspace, settings.encoding)
    names = dict.fromkeys(name for operation in operations for name in operation.names)
    workspace = settings.workspace
    turning = turning_paths(os.path.normpath(workspace.absolute(name)) for name in names)
    plan.add_paths({name: _resolve(name, workspace, turning) for name in names})
    return plan


def _edit(operations: Sequence[Operation], typed: str | None, files: LoadedFiles) -> EditOutcome:
    for operation in operations:
        checkpoint()
        operation.apply(files.drafts)
    for name, draft in files.drafts.items():
        if draft.new is None and not files.plan.in_memory:
            files.plan.workspace.refuse_symlink(name)
    checks = Checks("warning", layout=True, names=True)
    return EditOutcome(["apply"], checks, typed, foreseen=all_foreseen, lists_places=True)


def _resolve(name: str, workspace: Workspace, turning: set[str]) -> str:
    try:
        if os.path.normpath(workspace.absolute(name)) not in turning:
            workspace.is_file(name)
    except OSError as error:
        raise unreadable(name, error) from None
    path, base = os.path.realpath(workspace.absolute(name)), workspace.base
    if not is_under(path, base):
        raise EditFailed("outside_folder", f"{name} is outside the working folder {base}")
    if ".git" in os.path.relpath(path, base).lower().split(os.sep):
        raise EditFailed("outside_folder", f"{name} belongs to git")
    return workspace.resolve(path)


def _is_plain_text(typed: str) -> bool:
    """A patch that carries raw bytes was made from the file, and means exactly those."""
    return "\0" not in typed and typed.encode(errors="ignore").decode() == typed

"""The door for patches, exact replacements and whole-file writes."""

import os
from collections.abc import Sequence
from typing import Unpack

from neovain.edits.patches import Operation, parse_patch
from neovain.engine.result import Result
from neovain.engine.transaction import Transaction, transaction
from neovain.errors import EditFailed, UsageError
from neovain.request import Options, Path, Settings
from neovain.store.paths import Workspace, is_file, refuse_symlink, unreadable
from neovain.system.deadline import checkpoint


def apply(
    patch: str | bytes | Sequence[Operation], folder: Path | None = None, **options: Unpack[Options]
) -> Result:
    """Apply a patch, or a list of `Replacement` and `Write`, as one transaction.

    Paths count from `folder`, by default the current one, and cannot leave it.
    """
    settings = Settings(**options)
    text = patch.decode(errors="surrogateescape") if isinstance(patch, bytes) else patch
    base = Workspace(folder or os.curdir)
    with transaction(settings, base.folder) as work:
        operations = parse_patch(text) if isinstance(text, str) else text
        names = dict.fromkeys(name for each in operations for name in each.names)
        work.load({name: _resolve(name, base, settings) for name in names})
        for operation in operations:
            checkpoint()
            operation.apply(work.drafts)
        for name, draft in work.drafts.items():
            if draft.new is None:
                refuse_symlink(os.path.join(base.folder, name))
        typed = text if isinstance(text, str) else "".join(map(str, operations))
        return work.conclude(
            ["apply"], typed=typed if _is_plain_text(typed) else None, check_layout=True
        )


def apply_to_text(name: str, data: bytes, patch: str) -> Result:
    """A dry run on `data`, as if the file `name` held it."""
    with Transaction.in_memory(name, data, Settings()) as work:
        for operation in parse_patch(patch):
            if others := {*operation.names} - {name}:
                raise UsageError("usage", f"the patch is for {min(others)}, not for {name}")
            operation.apply(work.drafts)
        return work.conclude(["apply"], check_layout=True)


def _resolve(name: str, base: Workspace, settings: Settings) -> str:
    full = os.path.join(base.folder, name)
    try:
        is_file(full)
        path = base.resolve(full)
    except OSError as error:
        raise unreadable(name, error) from None
    except UsageError as error:
        if error.kind != "outside_workspace":
            raise
        raise EditFailed(
            "outside_folder", f"{name} is outside the working folder {base.folder}"
        ) from None
    if ".git" in os.path.relpath(path, base.folder).lower().split(os.sep):
        raise EditFailed("outside_folder", f"{name} belongs to git")
    return settings.bounds.resolve(path)


def _is_plain_text(typed: str) -> bool:
    """A patch that carries raw bytes was made from the file, and means exactly those."""
    return "\0" not in typed and typed.encode(errors="ignore").decode() == typed

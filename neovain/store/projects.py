"""Which repository or worktree a folder belongs to."""

import os
from collections.abc import Iterator


def checkout_of(folder: str) -> str | None:
    """The top of the checkout that holds a real path. A home folder under git is not one."""
    while (parent := os.path.dirname(folder)) != folder:
        if os.path.lexists(os.path.join(folder, ".git")):
            return None if _holds_home(folder) else folder
        folder = parent
    return None


def folders_up_to_checkout(folder: str) -> Iterator[str]:
    """A folder and those above it, as far as they can stand for its files."""
    top = checkout_of(folder)
    yield folder
    while folder != top and (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def project_of(folder: str) -> str:
    """The checkout that holds a folder, else the folder itself."""
    folder = os.path.realpath(folder)
    return checkout_of(folder) or folder


def _holds_home(folder: str) -> bool:
    return folder == os.path.realpath(os.path.expanduser("~"))

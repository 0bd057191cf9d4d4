"""Which repository or worktree a folder belongs to."""

import os


def checkout_of(folder: str) -> str | None:
    """The top of the checkout that holds a real path. A home folder under git is not one."""
    while (parent := os.path.dirname(folder)) != folder:
        if os.path.lexists(os.path.join(folder, ".git")):
            return None if _holds_home(folder) else folder
        folder = parent
    return None


def project_of(folder: str) -> str:
    """The checkout that holds a folder, else the folder itself."""
    folder = os.path.realpath(folder)
    return checkout_of(folder) or folder


def _holds_home(folder: str) -> bool:
    return folder == os.path.realpath(os.path.expanduser("~"))

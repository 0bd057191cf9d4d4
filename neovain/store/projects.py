"""Which repository or worktree a folder belongs to."""

import os
from collections.abc import Iterator


def is_checkout(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git"))


def top_of(folder: str) -> str | None:
    """The nearest folder at or above a real path that git takes for a checkout."""
    while not is_checkout(folder):
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent
    return folder


def checkout_of(folder: str) -> str | None:
    """The top of the checkout that holds a real path. The root and the home folder are not one."""
    top = top_of(folder)
    return None if top is None or is_too_wide(top) else top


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


def is_too_wide(folder: str) -> bool:
    """The root and the home folder hold many projects."""
    return folder in (os.path.dirname(folder), os.path.realpath(os.path.expanduser("~")))

"""Where pauses, messages and install records are kept.

Unlike the journal, these never fall back on a temporary folder, which a sandbox can write.
"""

import os

from neovain import system
from neovain.messages.errors import UsageError


def folder(*below: str) -> str:
    """A path in our private folder, which may not exist yet."""
    top = system.state_path("hosts")
    if os.path.lexists(top) and not system.is_private_folder(os.lstat(top)):
        hint = "make it a folder of your own with mode 700, or remove it"
        raise UsageError("not_private", f"{top} is not private", hint)
    return os.path.join(top, *below)


def ready(*below: str) -> str:
    """The same, made if need be."""
    try:
        for path in folder(), folder(*below):
            os.makedirs(path, 0o700, exist_ok=True)
    except OSError as error:
        raise unwritable(error) from None
    return path


def unwritable(error: OSError) -> UsageError:
    hint = "run this in your own terminal, outside any agent's sandbox"
    return UsageError("write_failed", f"cannot write to {folder()}: {error.strerror}", hint)

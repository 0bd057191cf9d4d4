"""What Unix and Windows do differently. The two modules define the same names.

Every call imports this, so it loads neither `subprocess` nor `threading`.
"""

import os
import sys

if sys.platform == "win32":
    from neovain.system.windows import *  # noqa: F403
else:
    from neovain.system.unix import *  # noqa: F403


def state_path(name: str) -> str:
    """A place among neovain's lasting files. XDG says to ignore a relative setting."""
    state = os.environ.get("XDG_STATE_HOME", "")
    return os.path.join(state if os.path.isabs(state) else state_folder(), "neovain", name)  # noqa: F405

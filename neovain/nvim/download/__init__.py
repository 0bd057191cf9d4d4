"""Places to download Neovim from. Each has a `stage` function, which is a `Source`."""

import platform
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from neovain.messages.errors import UsageError
from neovain.nvim.find import MINIMUM
from neovain.nvim.installed import dotted

# The release that is fetched for each series.
VERSIONS = {"0.9": "0.9.5", "0.10": "0.10.4", "0.11": "0.11.7", "0.12": "0.12.2"}
DEFAULT_SERIES = "0.12"
MACHINE = f"{platform.system()} {platform.machine()}"

INSTALL_IT_YOURSELF = (
    f"install Neovim {dotted(MINIMUM)} or newer yourself, on PATH or named by NEOVAIN_NVIM"
)

# Takes the bytes downloaded so far and the bytes expected.
Progress = Callable[[int, int], None]


class DownloadRequest(NamedTuple):
    """What a `Source` is asked for, and where it may work."""

    series: str
    destination: Path
    scratch: Path
    progress: Progress

    @property
    def version(self) -> str:
        return VERSIONS[self.series]

    def failure(self, cause: object) -> UsageError:
        return UsageError(
            "fetch_failed",
            f"cannot fetch Neovim {self.version}: {cause}",
            "check the network (HTTPS_PROXY is honoured) and run `neovain setup` again,",
            f"or {INSTALL_IT_YOURSELF}",
        )


# Downloads, verifies and unpacks inside `scratch`; returns the folder to move to `destination`.
Source = Callable[[DownloadRequest], Path]

"""Start and stop a Neovim that waits for its user interface."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress

from neovain.request import Path
from neovain.system import Tether

_INHERITED_FROM_AN_EDITOR = ("NVIM", "NVIM_LISTEN_ADDRESS", "VIM", "VIMRUNTIME")
_SECONDS_TO_QUIT = 0.5


class Process:
    """It listens at `address`, as pynvim cannot be handed a tethered child. Raises OSError."""

    def __init__(
        self, program: str, arguments: Sequence[str], cwd: Path | None, env: Mapping[str, str]
    ) -> None:
        inherited = {k: v for k, v in os.environ.items() if k not in _INHERITED_FROM_AN_EDITOR}
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="neovain-"))
            self.address = _address(folder)
            self._stderr = stack.enter_context(tempfile.TemporaryFile())
            self._tether = Tether()
            stack.callback(self._tether.close)
            self._child = subprocess.Popen(
                [program, "--embed", "--listen", self.address, "-n", "-i", "NONE", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=self._stderr,
                cwd=cwd,
                env={**inherited, **env},
                **self._tether.popen_options,
            )
            self.pid = self._child.pid
            self._tether.attach(self.pid)
            stack.callback(self._stop)
            self._resources = stack.pop_all()

    def is_running(self) -> bool:
        return self._child.poll() is None

    def exit_details(self) -> str:
        self._stderr.seek(0)
        return self._stderr.read(2000).decode(errors="replace").strip()

    def close(self) -> None:
        self._resources.close()

    def _stop(self) -> None:
        # At the end of its input Neovim quits, stopping its jobs and removing its temporary files.
        assert self._child.stdin
        self._child.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_SECONDS_TO_QUIT)
        if self.is_running():
            self._tether.kill()
            self._child.wait()


def _address(folder: str) -> str:
    if sys.platform == "win32":
        return rf"\\.\pipe\{os.path.basename(folder)}"
    return os.path.join(folder, "s")

"""Start and stop one headless Neovim. Imports little, so that the start can come first."""

import os
import subprocess
from contextlib import suppress

from neovain.system import Tether

_ARGUMENTS = ["-u", "NONE", "-i", "NONE", "-n", "--embed", "--headless"]
_LOAD_DRIVER = "lua dofile(vim.env.NEOVAIN_DRIVER .. '/driver.lua')"
# A step can read any variable, so Neovim gets only what it, or a script that starts it, may need.
_INHERITED = (
    *("PATH", "HOME", "TMPDIR", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "ASDF_DATA_DIR", "MISE_DATA_DIR"),
    *("SYSTEMROOT", "TEMP", "USERPROFILE", "LOCALAPPDATA"),
)


class Process:
    """Neovim with the step driver loaded, waiting on its pipes. Raises OSError."""

    has_lifeline = Tether.survives_a_kill
    """Without one, a thread inside Neovim watches for our death."""

    def __init__(self, program: str) -> None:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= {
            "NEOVAIN_DRIVER": os.path.dirname(os.path.abspath(__file__)),
            "NVIM_LOG_FILE": os.devnull,
            # With nowhere to put a socket, Neovim neither listens nor makes a temporary folder.
            "XDG_RUNTIME_DIR": os.devnull,
        }
        self.program = program
        self._tether = Tether()
        try:
            self._child = subprocess.Popen(
                [program, *_ARGUMENTS, "--cmd", _LOAD_DRIVER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                env=environment,
                **self._tether.popen_options,
            )
            self._tether.attach(self._child.pid)
        except OSError:
            self._tether.close()
            raise
        assert self._child.stdin and self._child.stdout and self._child.stderr
        self.stdin, self.stdout = self._child.stdin, self._child.stdout
        self._stderr = self._child.stderr

    def is_running(self) -> bool:
        return self._child.poll() is None

    def kill(self) -> None:
        # The whole group, in case the program is a wrapper script.
        if self._child.returncode is None:
            self._tether.kill()

    def exit_details(self) -> tuple[int, str]:
        """The exit status and standard error of a Neovim that has stopped answering."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(0.5)
        self.kill()
        return self._child.wait(), self._stderr.read(4096).decode(errors="replace").strip()

    def close(self) -> None:
        self.kill()
        self._child.wait()
        for pipe in (self.stdin, self.stdout, self._stderr):
            pipe.close()
        self._tether.close()

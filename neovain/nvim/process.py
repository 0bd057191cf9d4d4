"""Start and stop one embedded Neovim. Imports little, so that the start can come first."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from subprocess import PIPE, Popen, TimeoutExpired

from neovain.system import ProcessGroup

SET_BY_NVIM = ("NVIM", "NVIM_LISTEN_ADDRESS", "VIM", "VIMRUNTIME")  # would mislead another
_LOAD_DRIVER = "lua dofile(vim.env.NEOVAIN_DRIVER .. '/driver.lua')"
_FOR_STEPS = ("-u", "NONE", "--headless", "--cmd", _LOAD_DRIVER)
# A step can read any variable, so Neovim gets only what it, or a script that starts it, may need.
_INHERITED = (
    *("PATH", "HOME", "TMPDIR", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "ASDF_DATA_DIR", "MISE_DATA_DIR"),
    *("SYSTEMROOT", "TEMP", "USERPROFILE", "LOCALAPPDATA"),
)
_SECONDS_TO_QUIT = 0.5


class Process:
    """A Neovim with no swap or ShaDa file, which ends when we do. Raises OSError.

    By default it has the step driver loaded, and waits on its pipes. `options` are Popen's.
    """

    ends_if_we_are_killed = ProcessGroup.ends_if_we_are_killed
    """If not, a thread inside Neovim watches for our death."""

    def __init__(
        self, program: str, arguments: Sequence[str] = _FOR_STEPS, **options: object
    ) -> None:
        self.program = program
        command = [program, "--embed", "-n", "-i", "NONE", *arguments]
        options = options or {"stdout": PIPE, "stderr": PIPE, "env": _environment_for_steps()}
        with ExitStack() as stack:
            self._group = stack.enter_context(closing(ProcessGroup()))
            options |= self._group.popen_options
            self._child = Popen(command, bufsize=0, stdin=PIPE, **options)  # type: ignore[call-overload]
            self.pid: int = stack.enter_context(self._child).pid
            self._group.attach(self.pid)
            self._resources = stack.pop_all()

    def write(self, data: bytes) -> None:
        unsent = memoryview(data)
        with suppress(OSError, ValueError):  # it has ended, as the next read will tell
            while unsent:
                unsent = unsent[self._child.stdin.write(unsent) :]

    def read(self) -> bytes:
        """Wait for some of its output. There is none once it has exited."""
        return bytes(self._child.stdout.read(1 << 16))

    def is_running(self) -> bool:
        return self._child.poll() is None

    def kill(self) -> None:
        """Kill the whole group, in case the program is a wrapper script."""
        if self._child.returncode is None:
            self._group.kill()

    def quit(self) -> int:
        """End its input, so that it can tidy up; kill it if it stays. Gives its exit status."""
        self._child.stdin.close()
        with suppress(TimeoutExpired):
            self._child.wait(_SECONDS_TO_QUIT)
        self.kill()
        return int(self._child.wait())

    def exit_details(self) -> tuple[int, str]:
        """The exit status and standard error of a Neovim that has stopped answering."""
        return self.quit(), self._child.stderr.read(4096).decode(errors="replace").strip()

    def close(self) -> None:
        self.kill()
        self._resources.close()


def _environment_for_steps() -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
        "NEOVAIN_DRIVER": os.path.dirname(os.path.abspath(__file__)),
        "NVIM_LOG_FILE": os.devnull,
        # With nowhere to put a socket, Neovim neither listens nor makes a temporary folder.
        "XDG_RUNTIME_DIR": os.devnull,
    }

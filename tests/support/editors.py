"""A headless Neovim that stands for the user's, and the user's hands on it."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from importlib.resources import files

from neovain.editor.connection import EditorConnection
from neovain.engine.edit import probe
from neovain.request import Cancellation

RUNTIME = str(files("neovain.editor").joinpath("runtime"))


@cache
def neovim():
    return probe()


def has_plugin():
    return tuple(map(int, neovim().version.split("."))) >= (0, 10)


def until(condition):
    deadline = time.monotonic() + 20
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


class User:
    def __init__(self, process, address):
        self.process, self.address = process, address
        self._link = until(self._connect)

    def _connect(self):
        try:
            return EditorConnection(self.address, Cancellation())
        except OSError:
            return None

    def api(self, method, *arguments):
        return self._link._ask(20, f"nvim_{method}", *arguments)

    def lua(self, code, *arguments):
        return self.api("exec_lua", code, arguments)

    def ex(self, command):
        return self.api("exec2", command, {"output": True})["output"]

    def eval(self, expression):
        return self.api("eval", expression)

    def type(self, keys):
        self.api("input", keys)

    def lines(self, buffer=0):
        return self.api("buf_get_lines", buffer, 0, -1, True)

    def open(self, name):
        self.ex(f"edit {name}")
        self.settle()

    def settle(self):
        """Let what is scheduled run, such as the writing of the registration."""
        self.lua("local done; vim.schedule(function() done = true end) " + _WAIT)

    def close(self):
        self._link.close()


_WAIT = "vim.wait(20000, function() return done end, 1)"


@contextmanager
def editor(folder, runtime=RUNTIME):
    """With `runtime` None, it has no plugin."""
    # A socket's path must be short, and a test's folder is not.
    with tempfile.TemporaryDirectory(dir="/tmp") as private:
        address = os.path.join(private, "nvim")
        arguments = ["--clean", "--headless", "--embed", "-n", "--listen", address]
        arguments += ["--cmd", f"set runtimepath^={runtime}"] if runtime else []
        with subprocess.Popen(
            [neovim().program, *arguments],
            cwd=folder,
            env=os.environ | {"NVIM_LOG_FILE": os.devnull, "TMPDIR": private},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
        ) as process:
            try:
                user = User(process, address)
                try:
                    until(lambda: user.eval("v:vim_did_enter"))
                    user.settle()
                    yield user
                finally:
                    user.close()
            finally:
                process.kill()

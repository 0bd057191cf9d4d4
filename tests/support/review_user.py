"""A real Neovim with the plugin and a screen, and a user who reviews in it."""

import os
import sys
from contextlib import contextmanager

from editors import RUNTIME, neovim, until

from neovain import screen

PATIENCE = 30
REVIEW = "a accept"
APPROVAL = "wants to run"


class Reviewer:
    def __init__(self, session):
        self.session = session

    def ex(self, command):
        return self.session.command(command, timeout=PATIENCE).output

    def keys(self, keys):
        return self.session.input(keys, timeout=PATIENCE)

    def sees(self, text, timeout=PATIENCE):
        return self.session.wait("contains", text, timeout=timeout)

    def sees_no(self, text, timeout=PATIENCE):
        return self.session.wait("not-contains", text, timeout=timeout)

    def open(self, provider, ready):
        """Start an agent, and wait until its terminal shows `ready`."""
        self.ex(f"Neovain open {provider}")
        return self.sees(ready)

    def to_terminal(self):
        """From anywhere, to typing in the agent's terminal."""
        self.keys(r"<C-\><C-n>:Neovain open<CR>")
        until(lambda: self.ex("echo mode(1)") == "t")

    def to_file(self):
        self.keys(r"<C-\><C-n>1gt<C-w>t")

    def comment(self, text):
        self.keys("c")
        self.sees("Comment:")
        self.keys(f"{text}<CR>")


@contextmanager
def reviewer(folder, file=None, *, env=None, rows=40, cols=160):
    """`env` is added to the environment of the editor, and so of the helper and the agents."""
    command = f"{{ [[{sys.executable}]], '-m', 'neovain' }}"
    arguments = ["-n", "--cmd", f"set runtimepath^={RUNTIME}"]
    arguments += ["--cmd", f"lua require('neovain').setup({{ command = {command} }})"]
    with screen.launch(
        file,
        rows=rows,
        cols=cols,
        clean=True,
        args=arguments,
        cwd=folder,
        env={"NVIM_LOG_FILE": os.devnull, **(env or {})},
        program=neovim().program,
        timeout=PATIENCE,
    ) as session:
        yield Reviewer(session)

"""Run the landing page's edits with the real command."""

import os
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

FILE = "orders.py"
BEFORE = '''\
from store import lock, read, save


def main(path):
    rows = load(path)
    save(rows)


def debug_dump(rows):
    print(rows)


def load(path):
    """One order per line."""
    return read(path).split("\\n")
'''
STEPS = [":Delete debug_*", ":Rename load read_orders", ":Wrap main with lock:"]


@dataclass
class Edit:
    command: str
    output: str
    before: str
    after: str


def success() -> Edit:
    return run([*STEPS, ":Move main to end"], exit_code=0)


def failure() -> Edit:
    return run([*STEPS, ":Move mian to end"], exit_code=1)


def run(steps: list[str], exit_code: int) -> Edit:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, FILE)
        file.write_text(BEFORE)
        done = subprocess.run(
            [sys.executable, "-m", "neovain", FILE, *steps],
            cwd=folder,
            env=os.environ | {"XDG_STATE_HOME": f"{folder}/state"},  # not the builder's journal
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode != exit_code:
            raise SystemExit(f"the demo exited {done.returncode}, not {exit_code}:\n{done.stdout}")
        command = " \\\n    ".join([f"neovain {FILE}", *map(shlex.quote, steps)])
        return Edit(command, done.stdout, BEFORE, file.read_text())


def lines_only_in(text: str, other: str) -> str:
    """Return the numbers of the lines that the other text lacks, as `hl_lines` takes them."""
    kept = other.splitlines()
    return " ".join(str(n) for n, line in enumerate(text.splitlines(), 1) if line not in kept)

"""Time commands side by side, so that a busy moment falls on all of them alike."""

import os
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

from neovain.engine.edit import probe

os.environ.pop("NVIM", None)  # never reach the editor whose terminal this runs in

NEOVAIN = str(Path(sysconfig.get_path("scripts"), "neovain"))
NVIM = probe().program
FLOOR = [sys.executable, "-c", "import click"]


def command(*arguments, codes=(0,)):
    def run():
        done = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True)
        assert done.returncode in codes, (arguments, done.stderr)

    return run


def best(actions, runs, prepare):
    """The least time of each action in milliseconds; `prepare` runs untimed before each."""
    times = [[] for _ in actions]
    for _ in range(runs):
        for action, taken in zip(actions, times, strict=True):
            prepare()
            start = time.perf_counter()
            action()
            taken.append((time.perf_counter() - start) * 1000)
    return [min(taken) for taken in times]


def peak_megabytes(*arguments, alone=False):
    """The most that Python and its children hold together, sampled each millisecond (Linux)."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    peak = 0
    with subprocess.Popen([NEOVAIN, *arguments], **quiet) as process:
        while process.poll() is None:
            with suppress(OSError):
                threads = [] if alone else Path(f"/proc/{process.pid}/task").iterdir()
                children = " ".join((thread / "children").read_text() for thread in threads)
                sizes = [Path(f"/proc/{pid}/statm") for pid in (process.pid, *children.split())]
                peak = max(peak, sum(int(size.read_text().split()[1]) for size in sizes))
            time.sleep(0.001)
    return peak * os.sysconf("SC_PAGE_SIZE") / 2**20


def writer(path, data):
    """Restore a file and sync it, so that no run pays for an earlier run's writes."""

    def write():
        with open(path, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    return write


def table(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def row(*cells):
    shown = [
        f"{cell:.{1 if cell < 20 else 0}f}" if isinstance(cell, float) else cell for cell in cells
    ]
    print(f"| {' | '.join(map(str, shown))} |", flush=True)


def ratio(measured, reference, target=None):
    value = measured / reference
    missed = ", missed" if target and value > target else ""
    return f"{value:.2f}" + (f" ({target}{missed})" if target else "")

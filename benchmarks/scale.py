"""Print the tables of docs/speed.md on many blocks and many files. It downloads a project."""

import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from measure import NEOVAIN, peak_megabytes, ratio, row, table

sys.path.append(str(Path(__file__).parent.parent / "tests"))
sys.path.append(str(Path(__file__).parent.parent / "tests/support"))
from entry_points import NAMES, entry_point

PROJECT = "django==5.2.20"
RUNS = 3
GIT = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com"]


def git(*arguments):
    return subprocess.run([*GIT, *arguments], check=True, capture_output=True).stdout.decode()


def seconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def fetch():
    download = ["download", "--quiet", "--no-deps", "--no-binary", "django", PROJECT]
    subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    with tarfile.open(next(Path().glob("*.tar.gz"))) as archive:
        archive.extractall("source", filter="data")
    os.chdir(next(Path("source").iterdir()))
    for command in (["init"], ["add", "--all"], ["commit", "-m", "a"]):
        git(*command)


def files():
    """Git is the judge: each entry point must make the same change, and undo must leave none."""
    fetch()
    table(f"{PROJECT}, seconds", "Job", "Files", *(f"{name}: edit, undo" for name in NAMES))
    jobs = {
        "Vim step": lambda tool: tool.edit(["."], [r":%s/\<django\>/jingo/g"]),
        "`:Rename!`": lambda tool: tool.edit(["."], [":Rename! django jingo"]),
        "`:Replace all`": lambda tool: tool.edit(
            ["."], [":Replace all\nimport \n:With\nimport  \n."]
        ),
        "Patch of the first": lambda tool: tool.apply(patches["Vim step"]),
    }
    patches = {}
    for job, run in jobs.items():
        cells = []
        for name in NAMES:
            edits, undos = [], []
            with entry_point(name) as tool:
                for _ in range(RUNS):
                    edits.append(seconds(run, tool))
                    patch = git("diff")
                    assert patches.setdefault(job, patch) == patch
                    undos.append(seconds(tool.undo))
                    assert not git("status", "--porcelain")
            cells.append(f"{sorted(edits)[RUNS // 2]:.1f}, {sorted(undos)[RUNS // 2]:.1f}")
        row(job, f"{patches[job].count(chr(10) + 'diff --git ') + 1:,}", *cells)
    assert patches["Patch of the first"] == patches["Vim step"]


def blocks():
    table("One file of n blocks, seconds", "Steps", "500", "5,000", "x a tenth", "Peak MB")
    jobs = {
        "`:Delete k*`, JSON": ("a.json", lambda _: [":Delete k*"]),
        "n x `:Delete`": ("a.py", lambda each: [f":Delete f{n}" for n in each]),
        "n x `:Move ... to end`": ("a.py", lambda each: [f":Move f{n} to end" for n in each]),
        "n x `:ReplaceBody`": ("a.py", lambda each: [f":ReplaceBody f{n}\npass\n." for n in each]),
        "n x `:Rename!`": ("a.py", lambda each: [f":Rename! g{n} h{n}" for n in each]),
        "n x `:Replace`": ("a.py", lambda each: [f":Replace\ng{n}(\n:With\nh(\n." for n in each]),
        "n x anchor and keys": ("a.py", lambda each: [f"@g{n}(\nciwh<Esc>" for n in each]),
        "n x `:%s`": ("a.py", lambda each: [f":%s/g{n}(/h(/" for n in each]),
    }
    for job, (name, steps) in jobs.items():
        taken = []
        for count in (500, 5000):
            numbers = range(count)
            Path("a.py").write_text(
                "\n\n".join(f"def f{n}(a):\n    return g{n}(a)\n" for n in numbers)
            )
            Path("a.json").write_text("{\n" + ",\n".join(f'  "k{n}": 0' for n in numbers) + "\n}\n")
            Path("script").write_text("\n".join(steps(numbers)))
            arguments = [name, "--script", "script", "-n"]
            runs = [
                seconds(lambda a=arguments: subprocess.check_output([NEOVAIN, *a]))
                for _ in range(RUNS)
            ]
            taken.append(sorted(runs)[RUNS // 2])
        cells = [f"{each:.2f}" for each in taken]
        row(job, *cells, ratio(taken[1], taken[0], 12), f"{peak_megabytes(*arguments):.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = os.path.join(folder, "state")  # the journal
        for benchmark in (blocks, files):
            if not sys.argv[1:] or benchmark.__name__ in sys.argv:
                os.chdir(folder)
                benchmark()

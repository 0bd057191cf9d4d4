"""Time each editor tool, an edit of an open file, and the plugin's start, on our own Neovim."""

import os
import sys
import tempfile
from itertools import count
from pathlib import Path

from measure import NEOVAIN, best, command, row, table

from neovain.tools.toolbox import Toolbox

sys.path.append(str(Path(__file__).parent.parent / "tests/support"))
from editors import RUNTIME, editor

SIZES = (200, 100_000)
RUNS = 7
FRESH = count()
LOAD_PLUGIN = """
vim.opt.runtimepath:prepend(...)
local started = vim.uv.hrtime()
dofile(... .. "/plugin/neovain.lua")
require("neovain.registration").start()
return (vim.uv.hrtime() - started) / 1e6
"""


def source(size):
    return [f"value_{number} = compute({number})" for number in range(size)]


def calls(size):
    """Each tool's arguments; made anew for each run, so that a change is always one."""
    line = f"value_0 = {next(FRESH)}"
    return {
        "describe": {},
        "context": {},
        "buffer_current": {},
        "buffer_list": {},
        "buffer_read": {},
        "search": {"pattern": r"\<value_150\>"},
        "cursor_get": {},
        "selection_get": {},
        "diagnostics_get": {},
        "highlight": {"highlights": [{"line": 9, "note": "here"}]},
        "edit": {"steps": [f":1s/.*/{line}/"]},
        "buffer_write": {"path": "a.py", "lines": [line, *source(size)[1:]]},
        "buffer_replace_lines": {"path": "a.py", "start": 0, "end": 1, "lines": [line]},
        "ex_substitute": {"pattern": "^value_0 .*", "replacement": line},
        "buffer_open": {"path": "a.py"},
        "cursor_set": {"line": 100},
        "ex_command": {"cmd": "echo 1"},
        "buffer_reload": {"force": True},
    }


def time_tool(toolbox, name, size):
    arguments = {}

    def call():
        reply = toolbox.call(f"editor_{name}", arguments)
        assert not reply.is_error, (name, size, reply.text)

    return best([call], RUNS, lambda: arguments.update(calls(size)[name]))[0]


def time_command():
    return best([command(NEOVAIN, "a.py", ":1s/(/(1/")], RUNS, lambda: None)[0]


def measure(folder, size):
    Path(folder, "a.py").write_text("\n".join(source(size)) + "\n")
    with Toolbox(["editor"], folder) as toolbox:
        times = {"command, no editor": time_command()}
        with editor(folder) as user:
            times["command, file not open"] = time_command()
            user.open("a.py")
            user.ex("Neovain tier privileged")
            times["command, clean buffer"] = time_command()
            user.ex("normal! jA # mine")  # at the end, highlighting would keep it busy for seconds
            times["command, unsaved buffer"] = time_command()
            return times | {f"`{name}`": time_tool(toolbox, name, size) for name in calls(1)}


def start_up(folder):
    """With the registration, which runs once the editor has started."""
    with editor(folder, runtime=None) as user:
        return user.lua(LOAD_PLUGIN, RUNTIME)


def main():
    start = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = os.path.join(folder, "state")
        os.chdir(folder)
        columns = [measure(folder, size) for size in SIZES]
        table("The editor, ms", "Call", *(f"{size:,} lines" for size in SIZES))
        for name in columns[0]:
            row(name, *(column[name] for column in columns))
        least = min(start_up(folder) for _ in range(RUNS))
        print(f"\nThe plugin adds {least:.2f} ms to start-up.")
        os.chdir(start)


if __name__ == "__main__":
    main()

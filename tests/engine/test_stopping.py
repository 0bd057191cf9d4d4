"""Time-outs, cancellation and signals."""

import fcntl
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from conftest import COMMAND

import neovain
from neovain.request import Cancellation
from neovain.syntax.document import Document
from neovain.system import deadline

SOURCE = "\n\n".join(f"def f{n}(a):\n    return g(a, {n})\n" for n in range(300))
SCRAMBLED = "".join(f"{n * 7919 % 3001}\n" for n in range(3000))


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.py").write_text(SOURCE)
    Path("n.txt").write_text(SCRAMBLED)


# Each is a call, and a function that is running when its time is up.
PHASES = {
    "listing": (lambda **o: neovain.edit(".", [":1d"], **o), "contents"),
    "parsing": (lambda **o: neovain.edit("a.py", [":Delete f1"], **o), "parse"),
    "blocks": (lambda **o: neovain.edit("a.py", [":Delete f1*"], **o), "remove"),
    "rename": (lambda **o: neovain.edit("a.py", [":Rename! g h"], **o), "occurrences"),
    "rewrite": (lambda **o: neovain.edit("a.py", [":Rewrite g($$$A) => h($$$A)"], **o), "matches"),
    "diff": (lambda **o: neovain.edit("n.txt", [":sort"], diff="full", **o), "diff_lines"),
    "check": (lambda **o: neovain.edit("a.py", [":%s/a, /(/"], **o), "check_syntax"),
    "summary": (lambda **o: neovain.edit("a.py", [":1,400m$"], diff="summary", **o), "analyse"),
    "patch": (lambda **o: neovain.apply("--- a.py\n+++ a.py\n@@\n-def f0(a):\n", **o), "place"),
    "outline": (lambda **o: neovain.outline("a.py", **o), "_definitions"),
    "writing": (lambda **o: neovain.edit("a.py", [":3d"], **o), "_stage"),
}


@pytest.mark.parametrize("kind", ["timeout", "cancelled"])
@pytest.mark.parametrize("phase", PHASES)
def test_each_phase_stops(phase, kind, monkeypatch):
    call, function = PHASES[phase]
    cancellation, left = Cancellation(), []

    def watch(frame, event, _):
        if frame.f_code.co_name == function and "neovain" in frame.f_code.co_filename:
            sys.setprofile(None)
            left.append(frame)
            if kind == "cancelled":
                cancellation.cancel()
            else:
                monkeypatch.setattr(deadline, "monotonic", lambda: float("inf"))

    sys.setprofile(watch)
    try:
        with pytest.raises(neovain.EditFailed) as caught:
            call(timeout=30, cancellation=cancellation)
    finally:
        sys.setprofile(None)
    error, frames = caught.value, []
    assert (error.kind, "waiting for input" in str(error)) == (kind, False)
    while error:
        trace, error = error.__traceback__, error.__context__
        while trace:
            frames.append(trace.tb_frame)
            trace = trace.tb_next
    assert left[0] in frames
    assert (Path("a.py").read_text(), sorted(os.listdir())) == (SOURCE, ["a.py", "n.txt"])


def test_a_parse_that_is_stopped_half_way_gives_no_tree(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr(deadline, "monotonic", lambda: next(ticks))
    document = Document("a.py", (SOURCE * 20).splitlines())
    with deadline.Deadline(9, Cancellation()).enforced(), pytest.raises(neovain.EditFailed):
        assert document.root
    assert document.root.child_count == 6000


def test_a_call_that_waits_for_a_lock_can_be_cancelled():
    cancellation = Cancellation()
    with open("a.py") as other, pytest.raises(neovain.EditFailed, match="cancelled"):
        fcntl.flock(other, fcntl.LOCK_EX)
        threading.Timer(0.1, cancellation.cancel).start()
        neovain.edit("a.py", [":1d"], cancellation=cancellation)


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [
        (["help"], 0, "Usage: neovain"),
        (["status"], 2, "nearest: neovain log"),
        (["a.py", "--timeout", "0.2"], 1, "timed out after 200ms waiting on standard input"),
        (["apply", "--timeout", "0.2"], 1, "timed out after 200ms waiting on standard input"),
    ],
)
def test_an_open_input_does_not_hang_the_command(arguments, code, text):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([COMMAND, *arguments], text=True, **pipes) as command:
        assert (command.wait(20), text in command.stdout.read()) == (code, True)


SIGNALLED = """
import os, sys
from neovain import __main__
number, point = int(sys.argv.pop(1)), sys.argv.pop(1)
def watch(frame, event, called):
    if point in (frame.f_code.co_name, getattr(called, "__name__", "")):
        sys.setprofile(None)
        os.kill(os.getpid(), number)
sys.setprofile(watch)
__main__.main()
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize(
    ("point", "is_written"),
    [
        *[(point, False) for point in ("_dispatch", "replay", "render", "fsync", "begin")],
        *[(point, True) for point in ("put", "keep", "show_result", "_exit")],
    ],
)
def test_a_signal_gives_either_nothing_or_the_edit_with_its_report(number, point, is_written):
    done = subprocess.run(
        [sys.executable, "-c", SIGNALLED, str(number.value), point, ".", ":%s/0/1/"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    assert (done.returncode, done.stderr) == (
        (0, "") if is_written else (130, "neovain: interrupted\n")
    )
    assert ("(undo id " in done.stdout, Path("a.py").read_text() != SOURCE) == (
        is_written,
        is_written,
    )
    assert sorted(os.listdir()) == ["a.py", "n.txt"]

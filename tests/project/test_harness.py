"""The parsing, flagging and bookkeeping of the agent benchmark, without the real programs."""

import json
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from agents import programs, records, routes, runner
from agents.__main__ import main
from agents.arms import ARMS
from agents.box import Launch
from agents.hosts import claude_code, codex
from agents.records import Record, Trial
from agents.report import Report, Usage
from agents.summary import summary
from click.testing import CliRunner
from conftest import COMMAND

RECORD = Record(
    Trial("codex", "m", "ex", "t"), "pass", ["ex"], [], Usage(100, 30, 7, 2, 1), 1, False, None, {}
)


def stream(*events):
    return "a warning\n" + "".join(json.dumps(event) + "\n" for event in events) + '{"cut'


def test_claude_code_output(tmp_path):
    def call(message, id_, name, **input_):
        block = {"type": "tool_use", "id": id_, "name": name, "input": input_}
        return {"type": "assistant", "message": {"id": message, "model": "m", "content": [block]}}

    refusal = {"type": "tool_result", "tool_use_id": "3", "is_error": True}
    tokens = {"inputTokens": 1, "cacheCreationInputTokens": 10, "cacheReadInputTokens": 100}
    models = dict.fromkeys(["main", "subagent"], tokens | {"outputTokens": 5})
    output = stream(
        call("a", "1", "Bash", command="ls"),
        call("a", "2", "Edit", file_path="good"),
        call("b", "3", "Write", file_path="refused"),
        {"type": "user", "message": {"content": [refusal]}},
        {"type": "result", "is_error": False, "total_cost_usd": 0.5, "modelUsage": models},
    )
    expected = Report(Usage(222, 200, 10, 2, 3, 0.5), ["ls"], ["good"])
    assert claude_code.read(output, tmp_path) == expected


def test_codex_output(tmp_path):
    def item(kind, **fields):
        return {"type": "item.completed", "item": {"type": kind, **fields}}

    def total(count):
        info = count and {"total_token_usage": {"total_tokens": count}}
        return {"payload": {"type": "token_count", "info": info}}

    rollout = tmp_path / ".codex/sessions/y/m/d/rollout-1.jsonl"
    rollout.parent.mkdir(parents=True)
    rollout.write_text(stream(total(None), total(50), total(50), total(107)))
    tokens = {"input_tokens": 100, "cached_input_tokens": 30, "output_tokens": 7}
    output = stream(
        item("command_execution", command="ls"),
        item("file_change", status="completed", changes=[{"path": "good"}]),
        item("file_change", status="failed", changes=[{"path": "refused"}]),
        item("agent_message", text="Done."),
        {"type": "turn.completed", "usage": tokens},
    )
    assert codex.read(output, tmp_path) == Report(Usage(100, 30, 7, 2, 3), ["ls"], ["good"])


@pytest.fixture
def routes_of(tmp_path, monkeypatch):
    """Run a shell command on a small project, and say which routes it took."""
    project, state = tmp_path.resolve() / "project", tmp_path / "state"
    project.mkdir()
    (project / "a.py").write_text("import os\n\n\ndef load():\n    return 1\n")
    monkeypatch.setattr(routes, "PROJECT", project)
    monkeypatch.setenv("XDG_STATE_HOME", str(state))
    monkeypatch.setenv("PATH", str(Path(COMMAND).parent), prepend=":")

    def routes_of(command, edited=()):
        before = routes.snapshot(project)
        subprocess.run(command, shell=True, cwd=project, check=True)
        report = Report(commands=[command], edited=list(edited))
        return routes.routes_taken(before, routes.snapshot(project), routes.journal(state), report)

    return routes_of


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat a.py; mkdir __pycache__; touch __pycache__/a.pyc ../scratch", set()),
        ("neovain a.py :1d && neovain undo", {"ex"}),
        ("neovain a.py dd", {"keys"}),
        ("neovain a.py ':g/os/normal dd'", {"keys"}),
        ("neovain a.py ':Rename load read'", {"verb"}),
        ("neovain --force a.py ':a\n:Delete load\n.'", {"ex"}),
        ("sed s/os/re/ a.py | diff -u -L a.py -L a.py a.py - | neovain apply", {"apply"}),
        ("echo >> a.py; neovain a.py :1d", {"shell", "ex"}),
        ("neovain a.py :1d; echo >> a.py", {"shell", "ex"}),
        ("cp a.py b.py", {"shell"}),
        ("rm a.py", {"shell"}),
    ],
)
def test_routes(routes_of, command, expected):
    assert routes_of(command) == expected


@pytest.mark.parametrize(
    ("command", "is_shell"),
    [
        ("sed -n 1p a.py; grep -i load a.py > ../found", False),
        ("sed -i.old s/1/2/ a.py; rm a.py.old", True),
        ("echo >> ./a.py", True),
        ("echo | tee -a a.py", True),
        ("""python -c "open('a.py', 'w').write('')" """, True),
    ],
)
def test_shell_edit_of_a_file_that_the_host_also_edited(routes_of, command, is_shell):
    assert routes_of(command, ["a.py"]) == {"host tool", *["shell"] * is_shell}


@pytest.mark.parametrize("arm", ["vim", "ex"])
def test_plain_instructions_have_no_verb_and_their_example_runs(routes_of, monkeypatch, arm):
    text = ARMS[arm].instructions
    assert not re.search(r"[\s`]:[A-Z]", text)
    for name, value in ARMS[arm].env.items():
        monkeypatch.setenv(name, value)
    example = re.search(r"(?s)```sh\n(.*?)```", text)[1].replace("store.py", "a.py")
    example = example.replace("@^def load", ":$a\nload()\n.\n@^def load")  # a call to rename
    assert routes_of(example) == ARMS[arm].routes


def test_summary_keeps_flagged_and_broken_runs_out_of_the_means():
    costly = replace(RECORD, usage=Usage(9000, 9000, 9000))
    failed = replace(RECORD, outcome="fail", usage=Usage(300, 30, 7, 4, 3))
    table = summary([RECORD, failed, replace(costly, flags=["shell"]), replace(costly, error="x")])
    assert " ".join(table.splitlines()[-1].split()) == (
        "| ex | 4 | 1 | 0 | 1 | 1 | 1 | 200 | 30 | 7 | 3.0 | 2.0 | 1.0 | - |"
    )


def test_errors_stop_the_benchmark_and_are_run_again(tmp_path, monkeypatch):
    errors = iter(["down"] * 3 + [None] * 5)

    def run(trial, *_):
        return replace(RECORD, trial=trial, error=next(errors)), Launch(0, "", "", 0, [])

    monkeypatch.setattr(programs, "install", lambda names: None)
    monkeypatch.setattr(runner, "run", run)
    options = ["--host", "codex", "--task", "add-import", "--out", tmp_path]
    assert "3 errors in a row" in CliRunner().invoke(main, options).stderr
    assert "5 to run" in CliRunner().invoke(main, options).stderr
    assert [r.error for r in records.load(tmp_path / "records.jsonl").values()] == [None] * 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--task nothing", "no task matches"),
        ("--model m", "name it with --host"),
        ("--model m --host codex", "needs your key in OPENAI_API_KEY"),
    ],
)
def test_misuse(options, message):
    result = CliRunner().invoke(main, options, env={"OPENAI_API_KEY": None})
    assert (result.exit_code, message in result.stderr) == (2, True)

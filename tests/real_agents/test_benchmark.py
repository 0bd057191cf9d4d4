"""The benchmark harness, with the real programs and a scripted model."""

import json

import pytest
from agents import records, runner
from agents.__main__ import main
from agents.arms import ARMS
from agents.box import Box
from agents.hosts import HOSTS
from agents.records import SCRIPTED, Trial
from agents.wires import CACHED, INPUT, OUTPUT
from click.testing import CliRunner
from tasks import TASKS

TASK = {task.name: task for task in TASKS}
each_host = pytest.mark.parametrize("host", HOSTS)


@pytest.fixture
def play(tmp_path):
    def play(host, arm, task, script=None):
        trial = Trial(host, SCRIPTED, arm, task)
        return runner.run(trial, TASK[task], Box(tmp_path), script=script)

    return play


@each_host
@pytest.mark.parametrize(
    ("arm", "task", "route"),
    [
        ("host", "extract-class", "host tool"),
        ("shell", "move-with-imports", "shell"),
        ("neovain", "rename-method", "verb"),
        ("vim", "change-constant", "keys"),
        ("ex", "move-class", "ex"),
        ("neovain", "extract-class", "verb"),
    ],
)
def test_solution_passes_and_is_measured(play, host, arm, task, route):
    record, launch = play(host, arm, task)
    assert (record.outcome, record.flags, record.error) == ("pass", [], None)
    assert route in record.routes
    usage, requests = record.usage, len(launch.requests)
    assert (usage.requests, usage.tool_calls) == (requests, requests - 1)
    tokens = usage.input_tokens, usage.cached_tokens, usage.output_tokens
    assert tokens == (INPUT * requests, CACHED * requests, OUTPUT * requests)
    assert (usage.cost_usd is None) == (host == "codex")
    sent = json.dumps(launch.requests[0])
    for text in ARMS[arm].instructions, TASK[task].prompt:
        assert json.dumps(text.strip())[1:-1] in sent


@each_host
def test_ex_arm_refuses_keys_and_the_run_fails(play, host):
    script = [HOSTS[host].shell(TASK["change-constant"].vim), "Done."]
    record, launch = play(host, "ex", "change-constant", script)
    assert (record.outcome, record.routes, record.error) == ("fail", [], None)
    assert "NEOVAIN_EX_ONLY" in json.dumps(launch.requests[-1])


@each_host
def test_verb_and_sed_are_flagged_in_a_plain_arm(play, host):
    task, shell = TASK["delete-function"], HOSTS[host].shell
    [(path, _, _)] = task.changes()
    script = [shell(task.neovain), shell(f"sed -i 1G {path}"), "Done."]
    record, _ = play(host, "vim", task.name, script)
    assert (record.outcome, record.flags) == ("blank lines", ["shell", "verb"])


@each_host
def test_host_tool_is_flagged_in_a_neovain_arm(play, host):
    script = [*HOSTS[host].own_edits(TASK["add-import"]), "Done."]
    record, _ = play(host, "neovain", "add-import", script)
    assert (record.outcome, record.flags) == ("pass", ["host tool"])


@each_host
def test_api_error_is_not_blamed_on_the_arm(play, host):
    record, _ = play(host, "neovain", "add-import", script=[])
    assert "the script has ended" in record.error
    assert record.usage.requests == 0


def test_command_resumes(tmp_path):
    def bench(*more):
        options = ["--host", "claude-code", "--task", "add-import", "--out", tmp_path, *more]
        result = CliRunner().invoke(main, options, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    bench("--arm", "host")
    results = tmp_path / "records.jsonl"
    first = results.read_text()
    results.write_text(first + first[:40])  # as if it had been killed while writing
    result = bench("--arm", "host", "--arm", "ex")
    assert "1 to run, 1 already recorded\n[1/1] claude-code ex add-import: pass" in result.stderr
    assert "not a model's result" in result.stdout
    assert results.read_text().startswith(first)
    assert json.loads(first)["scripted"] is True
    assert [trial.arm for trial in records.load(results)] == ["host", "ex"]
    assert len(list(tmp_path.glob("transcripts/*"))) == 2

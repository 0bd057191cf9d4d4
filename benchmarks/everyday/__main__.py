"""Count the calls and characters that a model needs for each task. See docs/everyday.md."""

import argparse
import json
import os
import sys
from pathlib import Path
from statistics import median

from measure import row, table

from everyday.tasks import SETS, Call, Trial

ARMS = ("neovain", "shell")
MEASURES = ("calls", "written", "read")


def start(options):
    """Give each task a fresh copy of its project, forget its calls, and print its prompt."""
    for trial in trials(options):
        trial.start()
        save(options, trial, [])
        print(f"{trial.task.name} ({trial.arm}): {trial.task.prompt}")


def call(options):
    """Run the command on standard input for one task in one arm, and record it."""
    (trial,) = trials(options)
    made = trial.call(sys.stdin.read())
    save(options, trial, [*recorded(options, trial), made])
    print(made.output, end="")


def replay(options):
    """Run the recorded commands again on fresh copies, and report on what they print now."""
    results = {}
    for trial in trials(options):
        trial.start()
        results[trial] = [trial.call(each.command) for each in recorded(options, trial)]
    return print_table(results)


def report(options):
    """Judge the copies as they stand, and count the recorded calls."""
    return print_table({trial: recorded(options, trial) for trial in trials(options)})


def print_table(results):
    figures, failures = {}, []
    for trial, calls in results.items():
        sizes = (sum(len(each[part]) for each in calls) for part in (0, 1))
        figures.setdefault(trial.task.name, []).extend([len(calls), *sizes])
        failures += [(trial, fault) for fault in trial.faults()[:1]]
    arms = dict.fromkeys(trial.arm for trial in results)
    table("Everyday tasks", "Task", *(f"{arm}: {each}" for arm in arms for each in MEASURES))
    for name, own in figures.items():
        row(name, *(f"{figure:,}" for figure in own))
    for name, of in (("median", median), ("total", sum)):
        row(name, *(f"{of(column):,g}" for column in zip(*figures.values(), strict=True)))
    for trial, fault in failures:
        print(f"failed: {trial.task.name} ({trial.arm}): {fault}")
    return any(trial.arm == "neovain" for trial, _ in failures)


def trials(options):
    tasks = [task for task in SETS[options.set] if task.name in (options.task or [task.name])]
    return [Trial(task, arm, options.cache) for task in tasks for arm in options.arm or ARMS]


def record_of(options, trial):
    return options.records / options.set / f"{trial.task.name}.{trial.arm}.json"


def recorded(options, trial):
    return [Call(**each) for each in json.loads(record_of(options, trial).read_text())]


def save(options, trial, calls):
    record_of(options, trial).parent.mkdir(parents=True, exist_ok=True)
    record_of(options, trial).write_text(json.dumps([each._asdict() for each in calls], indent=1))


COMMANDS = {command.__name__: command for command in (replay, start, call, report)}

if __name__ == "__main__":
    about = "\n".join(f"{name}: {command.__doc__}" for name, command in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "everyday", None, __doc__, about, formatter_class=argparse.RawTextHelpFormatter
    )
    cache = os.environ.get("REFACTORING_CACHE") or Path.home() / ".cache/neovain-refactoring"
    parser.add_argument("command", nargs="?", choices=COMMANDS, default="replay")
    parser.add_argument("--set", choices=SETS, default="held-out")
    parser.add_argument("--task", action="append")
    parser.add_argument("--arm", action="append", choices=ARMS)
    parser.add_argument("--records", type=Path, default=Path(__file__).with_name("records"))
    parser.add_argument("--cache", type=Path, default=cache, help="or REFACTORING_CACHE")
    chosen = parser.parse_args()
    chosen.cache = chosen.cache.resolve()
    sys.exit(COMMANDS[chosen.command](chosen))

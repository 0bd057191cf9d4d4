"""Seeded refactorings of real projects, judged by their own tests and compilers."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from measure import row, table

from refactoring import alarms, formatting, parameters, report, timing
from refactoring.fetch import borrowed
from refactoring.jobs import KINDS, own_files
from refactoring.projects import BY_NAME, SETS
from refactoring.runner import RIGHT, SILENT, Runner

ARMS = ("neovain", "rope", "spelling")
PLANTED = {"go": "\nvar anew = missing_anew\n"}


def run_jobs(options):
    """Run refactorings. Exits with 1 if neovain got one silently wrong."""
    results = []
    for project in options.projects:
        arms = [arm for arm in options.arm if arm != "rope" or project.language == "python"]
        with borrowed(project, options.cache) as copy:
            runner = Runner(copy)
            for kind in options.kind:
                for job in runner.jobs(kind, options.seed)[options.first : options.count]:
                    if options.list:
                        print(job.id, job.step)
                    else:
                        results += [run_job(runner, job, arm, options) for arm in arms]
                    if options.json:
                        options.json.write_text(json.dumps(results, indent=1))
    if len(results) > 1:
        report.print_tables(results)
    return any((result["arm"], result["outcome"]) == ("neovain", SILENT) for result in results)


def run_job(runner, job, arm, options):
    outcome, attempts = runner.outcome(job, arm)
    project = runner.copy.project
    result = {"id": job.id, "arm": arm, "project": project.name, "language": project.language}
    result |= {"kind": job.kind, "thing": job.target.kind if job.target else "module"}
    result |= {"outcome": outcome, "attempts": [attempt._asdict() for attempt in attempts]}
    report.print_result(result, attempts, outcome != RIGHT or options.job)
    if options.keep and (outcome != RIGHT or options.job):
        kept = runner.copy.home / f"{job.id}-{arm}-{os.getpid()}"
        shutil.copytree(runner.copy.root, kept, symlinks=True)
        print(f"  kept in {kept} (see `git diff HEAD`)")
    elif outcome != RIGHT and not options.job:
        print(f"  again: make bench-refactoring ARGS='--job {job.id} --arm {arm} --keep'")
    return result


def baseline(options):
    """Fetch the projects, and show what the judges say of them unchanged."""
    table("Baselines", "Project", "Language", "Lines", "Tests passed", "Old faults", "Seconds")
    for project in options.projects:
        with borrowed(project, options.cache) as copy:
            runner = Runner(copy)
            start = time.perf_counter()
            found = {judge.__name__: judge(copy, None) for judge in runner.judge.judges}
            seconds = time.perf_counter() - start
            with (copy.root / runner.files[0]).open("a") as file:
                file.write(PLANTED.get(project.language, "\nanew = missing_anew\n"))
            if not runner.judge.faults():
                sys.exit(f"the judges of {project.name} do not see an undefined name")
        lines = runner.index.lines(own_files(project, runner.index))
        passed = sum(finding.passed for finding in found.values())
        faults = ", ".join(f"{name} {len(finding.faults)}" for name, finding in found.items())
        name = f"{project.name} {project.version}"
        row(name, project.language, f"{lines:,}", f"{passed:,}", faults, seconds)


COMMANDS = {
    "jobs": run_jobs,
    "baseline": baseline,
    "false-alarms": alarms.false_alarms,
    "breakages": alarms.breakages,
    "parameters": parameters.parameters,
    "formatting": formatting.formatting,
    "speed": timing.speed,
}


def some_of(choices):
    def split(text):
        if unknown := set(text.split(",")) - set(choices):
            raise argparse.ArgumentTypeError(f"{unknown.pop()} is not among {', '.join(choices)}")
        return text.split(",")

    return {"type": split, "help": f"some of {','.join(choices)}"}


def parse_options():
    commands = "\n".join(f"{name}: {command.__doc__}" for name, command in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "refactoring", None, __doc__, commands, formatter_class=argparse.RawTextHelpFormatter
    )
    cache = os.environ.get("REFACTORING_CACHE") or Path.home() / ".cache/neovain-refactoring"
    add = parser.add_argument
    add("command", nargs="?", choices=COMMANDS, default="jobs")
    add("--set", choices=SETS, default="tuning")
    add("--project", **some_of(BY_NAME))
    add("--language", **some_of(sorted({project.language for project in BY_NAME.values()})))
    add("--kind", default=KINDS, **some_of(KINDS))
    add("--arm", default=["neovain"], **some_of(ARMS))
    add("--count", type=int, default=6, help="of each kind, in each project")
    add("--seed", type=int, default=0)
    add("--job", metavar="ID", help="run one job, and show all of it")
    add("--list", action="store_true", help="print the jobs, and run none")
    add(
        "--keep",
        action="store_true",
        help="keep the copy of each job that is not right, or show its diff",
    )
    add("--json", type=Path, metavar="FILE", help="write the results here too")
    add("--cache", type=Path, default=cache, help="or REFACTORING_CACHE; runs may share it")
    options = parser.parse_args()
    options.cache, options.first = options.cache.resolve(), 0
    if options.job:
        try:
            name, kind, seed, number = options.job.rsplit("-", 3)
            options.project, options.kind = [BY_NAME[name].name], [KINDS[KINDS.index(kind)]]
            options.seed, options.first, options.count = int(seed), int(number), int(number) + 1
        except (ValueError, KeyError):
            parser.error("a job's id is PROJECT-KIND-SEED-NUMBER")
    projects = [BY_NAME[name] for name in options.project] if options.project else SETS[options.set]
    options.projects = [p for p in projects if p.language in (options.language or [p.language])]
    return options


if __name__ == "__main__":
    chosen = parse_options()
    try:
        sys.exit(COMMANDS[chosen.command](chosen))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stderr or ''}")

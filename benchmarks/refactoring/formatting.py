"""Format a project with the real formatter, refactor it, and ask the formatter again."""

import subprocess
import sys
import tomllib
from collections import Counter

from measure import row, table

from refactoring.fetch import borrowed
from refactoring.index import SUFFIXES
from refactoring.jobs import KINDS
from refactoring.judges import run
from refactoring.parameters import ADDED, targets
from refactoring.runner import Runner, call, neovain_command

PRETTIER = "prettier@3.6.2"
COLUMNS = ("Jobs", "Files changed", "Files left unformatted", "Jobs that left one")


def formatting(options):
    """Count the files that refactorings leave unformatted, by ruff format, Prettier or gofmt."""
    table("Still formatted", "Project", "Language", *COLUMNS)
    for project in options.projects:
        counts = Counter()
        with borrowed(project, options.cache) as copy:
            start, formatter = (
                copy.git("rev-parse", "HEAD").strip(),
                formatter_for(copy, options),
            )
            try:
                if project.language in ("typescript", "javascript"):
                    (copy.root / ".prettierrc").write_text("{}")
                format_files(copy, formatter, copy.files())
                copy.changed()
                copy.git("commit", "-qm", "formatted", "--allow-empty")
                for step in steps(Runner(copy), options):
                    counts.update(attempt(copy, formatter, step, options))
            finally:
                copy.git("reset", "-q", "--hard", start)
        row(project.name, project.language, *(counts[column] for column in COLUMNS))


def formatter_for(copy, options):
    if copy.project.language == "python":
        return [sys.executable, "-m", "ruff", "format", "--no-cache", "-q", *black_options(copy)]
    if copy.project.language == "go":
        return ["gofmt", "-w"]
    program = options.cache / "prettier/node_modules/.bin/prettier"
    if not program.exists():
        command = ["npm", "install", "--ignore-scripts", "--prefix", program.parents[2], PRETTIER]
        subprocess.run(command, check=True, capture_output=True)
    return [program, "--write", "--config", ".prettierrc", "--no-editorconfig"]


def black_options(copy):
    """ruff stands in for Black, whose settings it does not read."""
    black = tomllib.loads(copy.read("pyproject.toml")).get("tool", {}).get("black", {})
    length = black.get("line-length", black.get("line_length"))
    return ["--line-length", str(length)] if length else []


def format_files(copy, formatter, paths):
    suffixes = (*SUFFIXES[copy.project.language],)
    if paths := [p for p in paths if p.endswith(suffixes) and (copy.root / p).exists()]:
        run(copy, *formatter, *paths, seconds=300)
    return paths


def steps(runner, options):
    """Renames make names longer, and every other one shorter."""
    for kind in KINDS:
        for number, job in enumerate(runner.jobs(kind, options.seed)[: options.count]):
            is_shorter = kind == "rename" and number % 2
            yield job._replace(new=f"{job.new[0]}q{number}").step if is_shorter else job.step
    for target in targets(runner, options.seed)[: options.count]:
        yield f":AddParam {target} {ADDED[runner.copy.project.language]}"


def attempt(copy, formatter, step, options):
    copy.reset()
    if call(copy, *neovain_command(step))[0]:
        return {}
    changed = format_files(copy, formatter, copy.changed())
    left = copy.git("diff", "--name-only").split()
    if left and options.keep:
        print(step, *copy.git("diff", "-U0").splitlines()[4:24], sep="\n")
    return dict(zip(COLUMNS, (1, len(changed), len(left), bool(left)), strict=True))

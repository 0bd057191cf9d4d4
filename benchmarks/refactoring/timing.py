"""Time refactorings. Each figure is the median over several targets of the best of a few runs."""

import asyncio
import compileall
import os
import time
from contextlib import chdir
from pathlib import Path
from statistics import median

from measure import FLOOR, NEOVAIN, best, command, peak_megabytes, ratio, row, table

import neovain
from refactoring.fetch import borrowed
from refactoring.index import Index
from refactoring.jobs import draw, own_files
from refactoring.projects import DJANGO, PARAMIKO
from refactoring.runner import call, neovain_command, rope_command

RUNS = 3
SMALL_EDITS = {
    "A verb": [":Append\ndef anew():\n    return len(__name__)"],
    "A Vim step": [":$put ='anew = len(__name__)'"],
}


def lines_in(copy, index):
    return index.lines(own_files(copy.project, index))


def accepted(copy, index, kind, options):
    """The first jobs that neovain does not refuse, as a refusal may be quicker."""
    jobs = []
    for job in draw(copy.project, index, kind, options.seed)[: options.count * 4]:
        if len(jobs) < options.count and not call(copy, *neovain_command(job.step), "-n")[0]:
            jobs.append(job)
    assert jobs, f"every {kind} was refused"
    return jobs


def medians(actions_by_target, copy, runs=RUNS):
    times = [best(actions, runs, copy.reset) for actions in actions_by_target]
    copy.reset()
    return [median(column) for column in zip(*times, strict=True)]


def beside_rope(copy, index, options):
    title = f"{copy.project.name}, {lines_in(copy, index):,} lines, cold command, ms"
    table(title, "Job", "Targets", "rope", "neovain", "x rope")
    for kind in ("rename", "move"):
        jobs = accepted(copy, index, kind, options)
        actions = [
            [command(*rope_command(job), codes=(0, 1)), command(*neovain_command(job.step))]
            for job in jobs
        ]
        theirs, ours = medians(actions, copy)
        row(kind, len(jobs), theirs, ours, ratio(ours, theirs, 0.5))


async def through_mcp(copy, jobs):
    """One after another, with nothing restored between them. Members go before their owners."""
    from mcp_speed import client  # takes a second, which other commands need not pay

    times = []
    async with client() as connection:
        for job in sorted(jobs, key=lambda job: -len(job.target.names)):
            start = time.perf_counter()
            result = await connection.call_tool("edit", {"files": ["."], "steps": [job.step]})
            times.append((time.perf_counter() - start) * 1000)
            assert not result.is_error, result
    copy.reset()
    first, *later = times
    table("Renames through MCP, ms", "Targets", "The first", "Later ones", "x 75 ms")
    row(len(jobs), first, median(later), ratio(median(later), 75, 1))


def small_edits(copy, index, options):
    sizes = {path: index.lines([path]) for path in own_files(copy.project, index)}
    files = sorted((path for path in sizes if sizes[path] <= 2_000), key=sizes.get)[
        -options.count :
    ]
    columns = "Edit", "Lines", "Floor", "Not checked", "Checked", "x floor"
    table("A small edit with its names checked, ms", *columns)
    for name, steps in SMALL_EDITS.items():
        edits = [[NEOVAIN, path, *steps] for path in files]
        unchecked = "env", "NEOVAIN_REFERENCES=0"
        actions = [[command(*FLOOR), command(*unchecked, *edit), command(*edit)] for edit in edits]
        floor, without, taken = medians(actions, copy, 3 * RUNS)
        lines = f"{sizes[files[0]]:,} to {sizes[files[-1]]:,}"
        row(name, lines, floor, without, taken, ratio(taken, floor, 2.5))


def at_scale(copy, index, options):
    lines = index.lines(index.code)
    title = f"{copy.project.name}, {lines:,} lines with its tests, cold command"
    table(title, "Job", "Targets", "Median ms", "Slowest ms", "Peak MB", "With its servers")
    for kind in ("rename", "move"):
        times, peaks = [], {True: [], False: []}
        for job in accepted(copy, index, kind, options):
            times += best([command(*neovain_command(job.step))], 1, copy.reset)
            for alone, found in peaks.items():
                copy.reset()
                found.append(peak_megabytes(".", job.step, alone=alone))
        copy.reset()
        row(kind, len(times), median(times), max(times), *map(max, peaks.values()))


def speed(options):
    """Time a Python project of about 20,000 lines, and then Django."""
    compileall.compile_dir(Path(neovain.__file__).parent, quiet=1)  # as an installed copy is
    with borrowed(PARAMIKO, options.cache) as copy, chdir(copy.root):
        os.environ["XDG_STATE_HOME"] = f"{copy.root}.state"
        index = Index(copy)
        beside_rope(copy, index, options)
        asyncio.run(through_mcp(copy, accepted(copy, index, "rename", options)))
        small_edits(copy, index, options)
    with borrowed(DJANGO, options.cache) as copy, chdir(copy.root):
        at_scale(copy, Index(copy), options)

"""Run a job with a tool, and say how it came out."""

import re
import sys
import time
from typing import NamedTuple

from measure import NEOVAIN

from refactoring import scope
from refactoring.index import Index
from refactoring.jobs import draw, own_files
from refactoring.judges import HERE, Judge, run

RIGHT, SETTLED, REFUSED, WARNED, SILENT = OUTCOMES = (
    "right",
    "refused, then right",
    "refused",
    "wrong, warned",
    "silently wrong",
)
TOOL_SECONDS = 30


class Attempt(NamedTuple):
    step: str
    code: int
    output: str
    seconds: float
    faults: list[str]
    taken_along: list[str]

    @property
    def is_right(self):
        return not self.code and not self.faults


def call(copy, *command):
    """With a journal of its own, so that the user's stays clean."""
    return run(copy, *command, seconds=TOOL_SECONDS, XDG_STATE_HOME=f"{copy.root}.state")


def neovain_command(step):
    return [NEOVAIN, ".", step]


def rope_command(job):
    target = [job.target.name, str(job.target.line)] if job.target else []
    return [sys.executable, "-P", HERE / "rope_arm.py", job.kind, job.path, job.new, *target]


def by_spelling(job):
    """The job as plain text, which shows what the judges can see."""
    if job.kind == "rename":
        return f":Rename! {job.target.name} {job.new}"
    return job.step.replace(" ", "! ", 1)


class Runner:
    def __init__(self, copy):
        self.copy, self.judge, self.index = copy, Judge(copy), Index(copy)
        self.files = own_files(copy.project, self.index, self.judge.left_out)

    def jobs(self, kind, seed):
        return draw(self.copy.project, self.index, kind, seed, self.judge.left_out)

    def outcome(self, job, arm):
        """With each attempt. The copy is left as the last one made it."""
        if arm == "rope":
            first = self.attempt(job, job.step, rope_command(job))
            if first.code:  # its only writes are the empty files that the arm made for it
                return REFUSED, [first._replace(faults=[])]
        else:
            step = by_spelling(job) if arm == "spelling" else job.step
            first = self.attempt(job, step, neovain_command(step))
        if first.faults:
            return WARNED if "WARNING" in first.output else SILENT, [first]
        attempts = [first]
        if first.is_right:
            return RIGHT, attempts
        for step in offered_steps(first.output):
            attempts.append(self.attempt(as_offered(job, step), step, neovain_command(step)))
            if attempts[-1].is_right:
                return SETTLED, attempts
        return REFUSED, attempts

    def attempt(self, job, step, command):
        self.copy.reset()
        start = time.perf_counter()
        code, output = call(self.copy, *command)
        seconds = round(time.perf_counter() - start, 2)
        if code:
            faults, along = [f"written by a refusal: {path}" for path in self.copy.changed()], []
        else:
            faults, along = scope.review(job, scope.Change(self.index, self.copy), step, output)
            faults = faults or self.judge.faults()
        return Attempt(step, code, output, seconds, faults, along)


def offered_steps(output):
    """A step with `!` only replaces text, so it does not count."""
    steps = re.findall(r"`(:(?:Rename|Move|RenameFile) [^`]+)`", output)
    return list(dict.fromkeys(steps))


def as_offered(job, step):
    """The step may choose another name or another destination."""
    words = step.removesuffix(" only").split()
    return job._replace(new=words[2] if job.kind == "rename" and words[2:] else words[-1])

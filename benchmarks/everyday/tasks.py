"""The tasks, and a copy of its project for each try."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path
from posixpath import dirname
from typing import NamedTuple

from refactoring.fetch import Copy, home, install_needs, released
from refactoring.judges import Judge, run
from refactoring.projects import BY_NAME
from replay_history import git

TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())


class Task(NamedTuple):
    name: str
    project: str
    prompt: str
    check: str


SETS = {key: [Task(name, **each) for name, each in own.items()] for key, own in TABLES.items()}


class Call(NamedTuple):
    """One use of an agent's shell tool."""

    command: str
    output: str


class Trial:
    """One task in one arm. Its copy lies beside what the project's tests need."""

    def __init__(self, task, arm, cache):
        self.task, self.arm, self.cache = task, arm, cache
        project = BY_NAME[task.project]
        self.copy = Copy(project, home(project, cache) / f"{task.name}-{arm}")

    def start(self):
        project, root = self.copy.project, self.copy.root
        release = released(project, self.cache)
        install_needs(project, self.cache)
        shutil.rmtree(root, ignore_errors=True)
        git(self.cache, "clone", "-q", release, root)
        Judge(self.copy)  # notes what the project's judges say of it unchanged

    def call(self, command):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=self.copy.root,
            env=os.environ | self._python() | {"GIT_PAGER": "cat"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        status = f"exit {done.returncode}\n" if done.returncode else ""
        return Call(command.strip(), done.stdout + status)

    def faults(self):
        if faults := Judge(self.copy).faults():
            return faults
        code, printed = run(self.copy, "bash", "-c", self.task.check, **self._python())
        return [f"check: {printed[-300:]}"] if code else []

    def _python(self):
        """Both arms can import the project, as in a checkout that is set up."""
        folders = [self.copy.root / dirname(self.copy.project.source), self.copy.root]
        return {
            "PATH": f"{self.copy.python.parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": os.pathsep.join(map(str, folders)),
            "PYTHONDONTWRITEBYTECODE": "1",
        }

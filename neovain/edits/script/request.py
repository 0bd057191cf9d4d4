"""A call that has steps: what it asks for, and the plan that follows from that."""

import os
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple, Self

from neovain.edits.plan import Plan, is_glob
from neovain.edits.script import parse_step, policy, split_script
from neovain.edits.steps.step import Step
from neovain.messages.errors import UsageError
from neovain.request import Path, Settings, names_of
from neovain.text import Text

MAX_STEPS = 10_000


class Request(NamedTuple):
    """FILEs and parsed steps, with their settings."""

    files: list[str]
    steps: list[Step]
    settings: Settings

    @classmethod
    def of(
        cls, files: Path | Sequence[Path], steps: str | Sequence[str], settings: Settings
    ) -> Self:
        """`steps` is a list, or a script."""
        names = names_of(files)
        sources = split_script(Text.split(steps).lines) if isinstance(steps, str) else steps
        if not names or not sources:
            raise UsageError("usage", "need FILE and at least one STEP (see --help)")
        if len(sources) > MAX_STEPS:
            message = f"{len(sources)} steps are over the limit of {MAX_STEPS}"
            raise UsageError("limit", message, "repeat an edit with :g or :%s, or split the call")
        return cls(names, [parse_step(*each) for each in enumerate(sources, 1)], settings)

    def needs_neovim(self) -> bool:
        """Whether some step is sure to."""
        return any(step.needs_neovim() for step in self.steps)

    def plan(self) -> Plan:
        """Take in the FILEs and whatever the steps ask for, if those may run at all."""
        plan = Plan(self.settings.workspace, self.settings.encoding)
        self._check_missing()
        for name in self.files:
            plan.add(name, may_be_folder=True)
        policy.check(self.steps, self.settings)
        for step in self.steps:
            step.plan(plan)
        if not any(plan.groups[name] for name in self.files):
            hint = "a folder stands for the text files that git lists, less lock and generated ones"
            raise UsageError("no_such_file", f"no text files in {self.files[0]}", hint)
        return plan

    def plan_in_memory(self, data: bytes) -> Plan:
        """As if the one FILE held `data`."""
        policy.check(self.steps, self.settings)
        (name,), plan = self.files, Plan(self.settings.workspace, self.settings.encoding)
        for step in self.steps:
            step.plan(plan)
            if plan.paths or step.acts_on_files():
                raise UsageError("usage", "steps on one buffer cannot name, rename or remove files")
        plan.add_in_memory(name, data)
        return plan

    def _check_missing(self) -> None:
        """A mistyped name must not become a new file."""
        workspace = self.settings.workspace
        on_text = list(takewhile(lambda step: not step.acts_on_files(), self.steps))
        may_create = bool(on_text) and all(step.only_adds_text() for step in on_text)
        for index, name in enumerate(self.files):
            exists = os.path.isdir(workspace.absolute(name)) or workspace.is_file(name)
            if not (exists or is_glob(name, workspace)) and (index or not may_create):
                raise workspace.missing(name, "to create it, only add text, as with :Append")

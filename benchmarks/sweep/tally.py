"""What became of the edits."""

from collections import Counter
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple


class Finding(NamedTuple):
    outcome: str
    path: Path
    step: str
    reason: str
    diff: str


class Tally:
    def __init__(self):
        self.counts = Counter()
        """By a column, and by a kind of edit with a column."""
        self.findings = []

    def add(self, other):
        self.counts += other.counts
        self.findings += other.findings

    def count(self, kind, column, number=1):
        self.counts.update({column: number, (kind, column): number})

    def note(self, kind, outcome, path, step, reason, before=(), after=None):
        self.count(kind, outcome)
        diff = list(unified_diff(before, after, lineterm="", n=2))[2:] if after else []
        step, reason = (str(each).partition("\n")[0] for each in (step, reason))
        self.findings.append(Finding(outcome, path, step, reason, "\n".join(diff)))

"""One file of code under the sweep: its definitions, and the judging of an edit."""

import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

from neovain.edits.blocks.targets import find_block
from neovain.edits.steps.arguments import take_target
from neovain.messages.errors import EditFailed, NeovainError
from neovain.syntax.languages import language_of
from sweep import editing
from sweep.oracle import Source, Wrong


class FileSweep:
    def __init__(self, path, lines, tally, seed):
        self.path, self.lines, self.tally, self._seed = path, lines, tally, seed
        self.source = Source(lines, language_of(str(path), lines))
        self.spans = {}
        """By the name that the outline gives."""
        self._results = []

    def locate(self, definitions, chosen):
        context, source = editing.context_of(self.path, self.lines), self.source
        for name, first, last, *_ in definitions:
            try:
                block = find_block(context, take_target(name)[0])
                span = source.locate(name, *map(source.offset, (block.start, block.code_end)))
                if source.rows(span) != (first, last):
                    raise Wrong(f"is on lines {source.rows(span)}, not {(first, last)}")
                self.spans[name] = span
            except (EditFailed, Wrong) as error:
                if name in chosen:
                    is_judged = source.parses or isinstance(error, EditFailed)
                    self.note("by name", "wrong" if is_judged else "unjudged", name, error)
        self.tally.count("by name", "definitions", len(chosen))
        self.tally.count("by name", "no tree", len(chosen) * (not source.parses))

    def siblings(self, name):
        parent = self.spans[name].parent
        return [each for each, span in self.spans.items() if span.parent is parent and each != name]

    def chance(self, *key):
        """The same for one seed, whatever else is swept."""
        return random.Random(f"{self._seed} {key}")

    def pick(self, choices, *key):
        return self.chance(*key).choice(choices) if choices else None

    def text_of(self, span):
        """Its lines as a caller would type them, at the margin. None if it shares a line."""
        if not self.source.has_own_lines(span):
            return None
        first, last = self.source.rows(span)
        return self.typed(first - 1, last)

    def typed(self, start, stop):
        lines = self.lines[start:stop]
        is_aligned = any(re.match(r"\t+ ", line) for line in lines)  # would be taken for indent
        if is_aligned or self.source.has_long_string(start, stop):
            return lines
        return dedent("\n".join(lines)).split("\n")

    def attempt(self, kind, step, judge, *, on=None, edit=None):
        """`judge` raises Wrong at a result that it does not expect. Give one that it does."""
        before, lines = on or self.lines, None
        self.tally.count(kind, "edits")
        try:
            lines = (edit or editing.edited)(self.path, before, step)
            judge(lines)
        except NeovainError as error:
            return self.note(kind, "refused", step, error)
        except Exception as error:  # a crash is a wrong result too
            return self.note(kind, "wrong", step, error, before, lines)
        if kind == "by name":
            self._results.append((step, lines))
        return lines

    def expecting(self, *changes):
        return lambda lines: self.source.check(lines, *changes)

    def note(self, kind, outcome, step, reason, before=(), after=None):
        self.tally.note(kind, outcome, self.path, step, reason, before, after)

    def check_format(self):
        if not self.source.is_python or _unformatted([self.lines]):
            return
        self.tally.count("by name", "ruff", len(self._results))
        for index in _unformatted([lines for _, lines in self._results]):
            step, lines = self._results[index]
            self.note("by name", "wrong", step, "ruff would reformat it", self.lines, lines)


def is_position(name):
    """Such a name means another block once the file has changed."""
    return bool(re.search(r"#\d|(^|[ .])\d+([ .]|$)", name))


def _unformatted(texts):
    """The positions of the texts that `ruff format` would change."""
    with tempfile.TemporaryDirectory() as folder:
        for index, lines in enumerate(texts):
            Path(folder, f"text{index}.py").write_text("\n".join([*lines, ""]), "utf-8")
        ruff = [sys.executable, "-m", "ruff", "format", "--check", "--isolated", "--no-cache", "."]
        done = subprocess.run(ruff, cwd=folder, capture_output=True, text=True)
    if done.returncode and not done.stdout:
        raise RuntimeError(f"ruff failed: {done.stderr}")
    return sorted({int(index) for index in re.findall(r"\btext(\d+)\.py", done.stdout)})

"""Delete, move and swap every definition of real packages, and check each result."""

import argparse
import gc
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

import sweep_packages
from sweep_oracle import Source, Wrong

from neovain.edits.blocks.targets import find_block
from neovain.edits.replay.unfolding import run_verb
from neovain.edits.script import parse_step
from neovain.edits.steps.arguments import take_target
from neovain.edits.verb import VerbContext
from neovain.engine.outline import outline
from neovain.messages.errors import EditFailed
from neovain.syntax.document import Document
from neovain.syntax.languages import language_of

COLUMNS = ("definitions", "no tree", "unjudged", "edits", "round trips", "ruff", "refused", "wrong")


class Finding(NamedTuple):
    outcome: str
    path: Path
    step: str
    reason: str
    diff: str


class Tally:
    def __init__(self):
        self.counts = Counter()
        self.findings = []


def scope_of(path, lines):
    document = Document(str(path), lines)
    return VerbContext(None, [document], document)


def edited(path, lines, step):
    context = scope_of(path, lines)
    run_verb(context, parse_step(1, step))
    return context.current.lines


class FileSweep:
    def __init__(self, path, lines, tally):
        self.path, self.lines, self.tally = path, lines, tally
        self.source = Source(lines, language_of(str(path), lines))
        self.results = {}
        """What each step gave, for ruff."""

    def run(self, definitions, chosen, seed):
        context, spans = scope_of(self.path, self.lines), {}
        for definition in definitions:
            try:
                spans[definition.name] = self.resolve(context, definition)
            except (EditFailed, Wrong) as error:
                if definition in chosen:
                    is_judged = self.source.parses or isinstance(error, EditFailed)
                    self.note("wrong" if is_judged else "unjudged", definition.name, error)
        self.tally.counts["definitions"] += len(chosen)
        self.tally.counts["no tree"] += len(chosen) * (not self.source.parses)
        for name in (definition.name for definition in chosen if definition.name in spans):
            self.attempt(f":Delete {name}", (spans[name], []))
            siblings = {n: span for n, span in spans.items() if span.parent is spans[name].parent}
            if others := [other for other in siblings if other != name]:
                self.reorder(name, random.Random(f"{seed} {name}").choice(others), siblings)
        if self.source.is_python:
            self.check_format()

    def resolve(self, context, definition):
        block, source = find_block(context, take_target(definition.name)[0]), self.source
        span = source.locate(definition.name, *map(source.offset, (block.start, block.code_end)))
        if source.rows(span) != (definition.first, definition.last):
            raise Wrong(f"is on lines {source.rows(span)}, not {definition[1:3]}")
        return span

    def reorder(self, name, other, siblings):
        own, theirs = siblings[name], siblings[other]
        swapped = self.attempt(f":Swap {name} {other}", (own, [theirs]), (theirs, [own]))
        relation, order = (
            ("after", [theirs, own]) if own.start < theirs.start else ("before", [own, theirs])
        )
        moved = self.attempt(f":Move {name} {relation} {other}", (own, []), (theirs, order))
        gaps = self.source.gaps(own) | self.source.gaps(theirs)
        if len(gaps) > 1 or None in gaps:
            return
        self.go_back(swapped, f":Swap {name} {other}")
        for neighbour, span in siblings.items():
            is_adjacent = span.index == own.stop or span.stop == own.index
            if is_adjacent and self.source.gaps(span) == gaps:
                side = "before" if span.index == own.stop else "after"
                self.go_back(moved, f":Move {name} {side} {neighbour}", f"(from {other})")
                break

    def attempt(self, step, *changes):
        lines = None
        self.tally.counts["edits"] += 1
        try:
            lines = edited(self.path, self.lines, step)
            self.source.check(lines, *changes)
        except EditFailed as error:
            return self.note("refused", step, error)
        except Exception as error:  # a crash is a wrong result too
            return self.note("wrong", step, error, lines)
        self.results[step] = lines
        return lines

    def go_back(self, lines, step, origin=""):
        if lines is None or re.search(r"#\d|[ .]\d+( |$)", step):
            return  # a name that is a position means another block by now
        self.tally.counts["round trips"] += 1
        try:
            if (restored := edited(self.path, lines, step)) != self.lines:
                self.note("wrong", f"{step} {origin}", "does not restore the bytes", restored)
        except EditFailed as error:
            self.note("refused", f"{step} {origin}", error)

    def check_format(self):
        if unformatted([self.lines]):
            return
        steps = list(self.results)
        self.tally.counts["ruff"] += len(steps)
        for index in unformatted(self.results.values()):
            self.note("wrong", steps[index], "ruff would reformat it", self.results[steps[index]])

    def note(self, outcome, step, reason, lines=None):
        self.tally.counts[outcome] += 1
        diff = list(unified_diff(self.lines, lines, lineterm="", n=2))[2:] if lines else []
        reason = str(reason).partition("\n")[0]
        self.tally.findings.append(Finding(outcome, self.path, step, reason, "\n".join(diff)))


def unformatted(texts):
    """The positions of the texts that `ruff format` would change."""
    with tempfile.TemporaryDirectory() as folder:
        for index, lines in enumerate(texts):
            Path(folder, f"text{index}.py").write_text("\n".join([*lines, ""]), "utf-8")
        ruff = [sys.executable, "-m", "ruff", "format", "--check", "--isolated", "--no-cache", "."]
        done = subprocess.run(ruff, cwd=folder, capture_output=True, text=True)
    if done.returncode and not done.stdout:
        raise RuntimeError(f"ruff failed: {done.stderr}")
    return sorted({int(index) for index in re.findall(r"\btext(\d+)\.py", done.stdout)})


def sweep(paths, *, sample=None, seed=0):
    """`sample` is how many definitions to try; they come from few files, which is quicker."""
    tally, paths, chance = Tally(), sorted(paths), random.Random(seed)
    if sample:
        chance.shuffle(paths)
    for number, path in enumerate(paths, 1):
        if sys.stderr.isatty():
            print(f"\r\033[K{number}/{len(paths)} {path.name}", end="\r", file=sys.stderr)
        try:
            lines = path.read_text("utf-8-sig").removesuffix("\n").split("\n")
            file = FileSweep(path, lines, tally)
        except (UnicodeDecodeError, SyntaxError) as error:
            print(f"skipped {path}: {error}", file=sys.stderr)
            continue
        chosen = definitions = outline(path, depth=sys.maxsize)[0].definitions
        if sample:
            left = sample - tally.counts["definitions"]
            share = max(sample // min(len(paths), 10), 1)
            chosen = chance.sample(definitions, min(len(definitions), left, share))
        if chosen:
            file.run(definitions, chosen, seed)
        if sample and tally.counts["definitions"] == sample:
            break
    if sys.stderr.isatty():
        print("\033[K", end="", file=sys.stderr)
    return tally


def source_files(root, pattern="**/*"):
    paths = [path for path in root.glob(pattern) if path.is_file()] if root.is_dir() else [root]
    return [path for path in paths if language_of(path.name, [])]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="or files; else a default set")
    parser.add_argument("--glob", default="**/*", help="which files of the folders")
    parser.add_argument("--sample", type=int, help="try this many definitions of each package")
    parser.add_argument("--seed", type=int, default=0, help="picks the sample and the siblings")
    parser.add_argument("--diffs", action="store_true", help="show each wrong result")
    options = parser.parse_args()
    if missing := [str(folder) for folder in options.folders if not folder.exists()]:
        parser.error(f"no such folder: {', '.join(missing)}")
    gc.set_threshold(100_000)  # at the default, collecting takes most of the time of ast.parse
    packages = {str(folder): (folder, options.glob) for folder in options.folders}
    packages = packages or sweep_packages.installed() | sweep_packages.fetched(
        Path(sys.prefix, "sweep")
    )

    print("| package | language |", " | ".join(COLUMNS), "|\n|---|---|" + "--:|" * len(COLUMNS))
    total = Tally()
    for name, package in packages.items():
        paths = source_files(*package)
        tally = sweep(paths, sample=options.sample, seed=options.seed)
        print_row(name, ", ".join(sorted({language_of(p.name, []).name for p in paths})), tally)
        total.counts += tally.counts
        total.findings += tally.findings
    print_row("total", "", total)
    for outcome, path, step, reason, diff in total.findings:
        print(f"{outcome}: {path} {step}: {reason}" + f"\n{diff}" * bool(options.diffs and diff))
    return bool(total.counts["wrong"])


def print_row(name, languages, tally):
    cells = [name, languages, *(f"{tally.counts[column]:,}" for column in COLUMNS)]
    print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    sys.exit(main())

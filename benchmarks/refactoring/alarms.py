"""Measure the check for dangling names: false alarms on releases, and breakages caught."""

import json
import random
import re
import tempfile
from collections import Counter
from itertools import pairwise

from measure import NEOVAIN, row, table

from refactoring.fetch import borrowed, released
from refactoring.index import SUFFIXES
from refactoring.jobs import new_name, shuffled, used
from refactoring.runner import Runner, call

CODES = ("undefined_name", "broken_import", "missing_member", "bad_call", "duplicate")
IMPORT = re.compile(r"""(from \S+ )?import [^({]*|import .* from .*|.* = require\(.*|\t"\S+"$""")
PARAMETERS = {"typescript": "extra: symbol, ", "go": "extra chan int, "}


def apply(copy, patch, *options):
    """The alarms, and whether time ran out. Any other failure ends the benchmark."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(patch)
        file.flush()
        code, printed = call(copy, NEOVAIN, "apply", "--json", *options, file.name)
    answer = json.loads(printed)
    diagnostics = answer.get("error", answer).get("diagnostics", [])
    if code and not ("--strict" in options and diagnostics):
        raise RuntimeError(f"{copy.project.name}: {printed[:500]}")
    is_unchecked = any(found["code"] == "unchecked" for found in diagnostics)
    return [found for found in diagnostics if found["code"] in CODES], is_unchecked


def replay(copy, cache, old, new):
    """The patch from one release to the next, with the copy at the first."""
    trees = []
    for version in (old, new):
        copy.git("fetch", "-q", released(copy.project._replace(version=version), cache))
        trees.append(copy.git("rev-parse", "FETCH_HEAD").strip())
    copy.git("read-tree", "--reset", "-u", trees[0])
    suffixes = [*SUFFIXES[copy.project.language], ".json", ".mod"]
    return copy.diff("-M", *trees, "--", *(f"*{suffix}" for suffix in suffixes))


def false_alarms(options):
    """Replay each release as one patch. Exits with 1 if any draws an alarm."""
    columns = (
        "Releases",
        "Files",
        "Lines",
        "False alarms",
        "Releases with one",
        "Out of time",
        "Not judged",
    )
    table("Releases replayed", "Project", *columns)
    total, listed = Counter(), []
    for project in options.projects:
        counts = Counter()
        with borrowed(project, options.cache) as copy:
            for old, new in pairwise(project.releases.split()):
                if not (patch := replay(copy, options.cache, old, new)):
                    continue
                # Only --strict lets the check finish, and only its absence shows the time limit.
                alarms, is_unjudged = apply(copy, patch, "--dry-run", "--strict")
                _, is_unchecked = apply(copy, patch, "--dry-run")
                files, lines = (
                    len(re.findall(p, patch)) for p in (rb"(?m)^diff ", rb"\n[-+][^-+]")
                )
                figures = 1, files, lines, len(alarms), bool(alarms), is_unchecked, is_unjudged
                counts.update(dict(zip(columns, figures, strict=True)))
                listed += [f"{project.name} {old} to {new}: {shown(alarm)}" for alarm in alarms]
        row(project.name, *(f"{counts[column]:,}" for column in columns))
        total += counts
    row("total", *(f"{total[column]:,}" for column in columns))
    print("", *listed, sep="\n")
    return bool(listed)


def shown(alarm):
    return f"{alarm.get('path')}:{alarm.get('line')}: {alarm['code']}: {alarm['message']}"


def functions(runner):
    things = used(runner.index, runner.files)
    return [thing for thing in things if thing.kind in ("function", "method")]


# Each gives edits: a file, some of its lines, and the lines that replace them.
def delete_function(runner):
    return [(thing.path, thing.lines, []) for thing in functions(runner)]


def delete_import(runner):
    return [
        (path, range(number, number + 1), [])
        for path in runner.files
        for number, line in enumerate(runner.index.texts[path].split("\n"), 1)
        if IMPORT.fullmatch(line)
    ]


def rename_definition(runner):
    things = [thing for thing in used(runner.index, runner.files) if thing.kind != "parameter"]
    return substituted(runner, things, r"\b{}\b", lambda match: new_name(match[0]))


def add_parameter(runner):
    parameter = PARAMETERS.get(runner.copy.project.language, "extra, ")

    def insert(match):
        return f"{match[1]}{match[2]}, {parameter}" if match[2] else match[1] + parameter

    return substituted(runner, functions(runner), r"(\b{}\b[^(]*\()(?:(self|cls)\b,? ?)?", insert)


def substituted(runner, things, pattern, replacement):
    edits = []
    for thing in things:
        line = runner.index.texts[thing.path].split("\n")[thing.line - 1]
        new, count = re.subn(pattern.format(re.escape(thing.name)), replacement, line, count=1)
        edits += [(thing.path, range(thing.line, thing.line + 1), [new])] * count
    return edits


BREAKAGES = (delete_function, delete_import, rename_definition, add_parameter)


def try_edit(runner, path, numbers, lines):
    """`caught`, `missed`, `unchecked`, or None for an edit that is harmless or does not parse."""
    copy = runner.copy
    copy.reset()
    text = (copy.root / path).read_bytes().split(b"\n")
    text[numbers.start - 1 : numbers.stop - 1] = [line.encode() for line in lines]
    (copy.root / path).write_bytes(b"\n".join(text))
    patch, faults = copy.diff(), runner.judge.faults()
    if not faults or re.search("invalid-syntax|syntax error|TS1[01]\\d\\d", faults[0]):
        return None, faults
    copy.reset()
    alarms, is_unchecked = apply(copy, patch, "--dry-run")
    return "caught" if alarms else "unchecked" if is_unchecked else "missed", faults


def breakages(options):
    """Make seeded edits that break a project, and count those that draw an alarm."""
    names = [breakage.__name__.replace("_", " ") for breakage in BREAKAGES]
    table("Breakages caught", "Project", *map(str.capitalize, names), "Unchecked")
    total, listed = Counter(), []
    for project in options.projects:
        counts = Counter()
        with borrowed(project, options.cache) as copy:
            runner = Runner(copy)
            for name, breakage in zip(names, BREAKAGES, strict=True):
                chance = random.Random(f"{options.seed} {project.name} {name}")
                for path, numbers, lines in shuffled(breakage(runner), chance)[: options.count]:
                    outcome, faults = try_edit(runner, path, numbers, lines)
                    counts.update([outcome, (name, outcome == "caught")] if outcome else [])
                    if outcome in ("missed", "unchecked"):
                        place = f"{project.name} {path}:{numbers.start}"
                        listed.append(f"{outcome}: {name}, {place}: {faults[0][:160]}")
        print_caught(project.name, counts, names)
        total += counts
    print_caught("total", total, names)
    print("", *listed, sep="\n")


def print_caught(label, counts, names):
    cells = [f"{counts[n, True]} of {counts[n, True] + counts[n, False]}" for n in names]
    row(label, *cells, counts["unchecked"])

"""Add a parameter to seeded functions, judge the project, and delete the parameter again."""

import random
import re
from collections import Counter

from measure import row, table

from refactoring.fetch import borrowed
from refactoring.jobs import shuffled, used
from refactoring.runner import (
    OUTCOMES,
    REFUSED,
    RIGHT,
    SETTLED,
    SILENT,
    WARNED,
    Runner,
    call,
    neovain_command,
)

# No other argument has this type, so a compiler sees one that is in the wrong place.
ADDED = {
    "python": "anew pass 7",
    "typescript": "anew: 7 pass 7",
    "javascript": "anew pass 7",
    "go": "anew [7]int pass [7]int{}",
}
RESTORED = "deleted, same bytes"


def parameters(options):
    """Add a parameter and delete it again. Exits with 1 if either was silently wrong."""
    counts = {}
    for project in options.projects:
        with borrowed(project, options.cache) as copy:
            runner = Runner(copy)
            counts[project.name] = found = Counter()
            for target in targets(runner, options.seed)[: options.count]:
                found.update(outcomes(runner, target))
    table("Parameters", "Project", *OUTCOMES, RESTORED)
    for name, found in [*counts.items(), ("all", sum(counts.values(), Counter()))]:
        row(name, *(found[outcome] for outcome in (*OUTCOMES, RESTORED)))
    return any(found[SILENT] for found in counts.values())


def targets(runner, seed):
    """Functions, methods, and the classes that have a constructor."""
    keys = {each.key for each in runner.index.definitions}
    found = [
        f"{each.path}:{'.'.join(each.names)}"
        for each in used(runner.index, runner.files)
        if each.kind in ("function", "method")
        or any((each.path, (*each.names, name)) in keys for name in ("__init__", "constructor"))
    ]
    return shuffled(found, random.Random(f"{seed} {runner.copy.project.name} parameters"))


def outcomes(runner, target):
    """A refusal may offer steps that settle the unsure calls. One with `!` does not count."""
    copy = runner.copy
    step = f":AddParam {target} {ADDED[copy.project.language]}"
    code, output, faults = attempt(runner, step)
    outcome = (WARNED if "WARNING" in output else SILENT) if faults else REFUSED if code else RIGHT
    print(f"{copy.project.name}: {outcome}: {step}", flush=True)
    if outcome != RIGHT:
        show(output, faults)
    for offered in re.findall(r"`(:AddParam [^`]+)`", output) if outcome == REFUSED else ():
        code, _, faults = attempt(runner, offered)
        if not (code or faults):
            outcome, step = SETTLED, offered
            print(f"  {SETTLED}: {step}")
            break
    if outcome not in (RIGHT, SETTLED):
        return [outcome]
    choice = step.partition(ADDED[copy.project.language])[2]
    code, output = call(copy, *neovain_command(f":Delete {target}.anew{choice}"))
    if not copy.changed():
        return [outcome, RESTORED]
    faults = [] if code else runner.judge.faults()
    print("  not restored:")
    show(output if code else copy.git("diff", "-U0", "HEAD"), faults)
    return [SILENT if faults else outcome]


def attempt(runner, step):
    """The exit code, the output and the faults."""
    copy = runner.copy
    copy.reset()
    code, output = call(copy, *neovain_command(step))
    changed = copy.changed()
    if code or not changed:
        return code, output, ["exit code and files disagree"] if changed or not code else []
    texts = {copy.root / path: (copy.root / path).read_bytes() for path in changed}
    if copy.project.language == "javascript":  # or the compiler takes it for optional
        for file, text in texts.items():
            file.write_bytes(re.sub(rb"\banew\b", b"/** @type {7} */ anew", text))
    faults = runner.judge.faults()
    for file, text in texts.items():
        file.write_bytes(text)
    return code, output, faults


def show(output, faults):
    for line in [*output.splitlines()[:12], *faults[:3]]:
        print(f"    {line[:200]}")

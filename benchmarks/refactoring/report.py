"""Print what went wrong, and the tables."""

import shlex
import textwrap
from collections import Counter, defaultdict

from measure import row, table

from refactoring.runner import OUTCOMES

LINES = 14


def first_lines(lines):
    shown = [line[:200] for line in lines[:LINES]]
    more = [f"and {len(lines) - LINES} more lines"] if lines[LINES:] else []
    return textwrap.indent("\n".join(shown + more), "    ")


def print_result(result, attempts, is_detailed):
    print(f"{result['id']}, {result['arm']}: {result['outcome']}: {attempts[0].step}", flush=True)
    for attempt in attempts if is_detailed else ():
        tool = "rope:" if result["arm"] == "rope" else "neovain ."
        print(f"  $ {tool} {shlex.quote(attempt.step)}  (exit {attempt.code})")
        if attempt.output:
            print(first_lines(attempt.output.splitlines()))
        if attempt.faults:
            print(f"  the judge:\n{first_lines(attempt.faults[:6])}")
        if attempt.taken_along:
            print(f"  taken along: {', '.join(attempt.taken_along)}")


def print_tables(results):
    for column in ("project", "thing", "language"):
        groups = defaultdict(list)
        for result in results:
            groups[result["arm"], result["kind"], result[column]].append(result)
        headings = ["Tool", "Job", column.title(), "Jobs", *map(str.capitalize, OUTCOMES)]
        table(f"By {column}", *headings, "Took others along")
        for key, group in sorted(groups.items()):
            counts = Counter(result["outcome"] for result in group)
            along = sum(bool(result["attempts"][-1]["taken_along"]) for result in group)
            row(*key, len(group), *(counts[outcome] for outcome in OUTCOMES), along)

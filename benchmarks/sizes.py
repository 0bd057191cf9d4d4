"""Apply every solution of every task, count its bytes, and rewrite the tables of docs/tokens.md."""

import os
import subprocess
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from tasks import TASKS, Task
from tasks.patches import apply_patch
from tasks.replacements import call_size

PAGE = Path(__file__).parents[1] / "docs/tokens.md"
TABLES_START = "## By kind of task\n"
KINDS = ["small", "structural", "multi-file"]
FORMS = {
    "replacements": "String replacement",
    "patch": "Codex patch",
    "shell": "Script",
    "vim": "Vim steps",
    "ex": "Ex only",
    "neovain": "neovain",
}
# Kind, column, the form that neovain is held against, and the largest share in percent.
TARGETS = [
    ("small", "written", "replacements", 100),
    ("small", "total", "replacements", 100),
    ("structural", "written", "replacements", 10),
    ("structural", "total", "vim", 50),
    ("multi-file", "written", "replacements", 10),
    ("multi-file", "total", "vim", 50),
]


class Size(NamedTuple):
    read: int
    written: int
    reply: int
    calls: int

    @property
    def total(self):
        return self.read + self.written + self.reply


def shell(command, folder, **variables):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    # The journal of these edits must not join the user's own.
    with tempfile.TemporaryDirectory() as state:
        return subprocess.run(
            ["sh", "-c", command],
            cwd=folder,
            env=os.environ | {"PATH": path, "XDG_STATE_HOME": state} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout


def solve(task: Task, form: str) -> tuple[int, int, int]:
    """Apply and check a solution. Return the bytes written, the bytes of reply, and the calls."""
    with tempfile.TemporaryDirectory() as name:
        folder, solution = Path(name), getattr(task, form)
        task.lay_out(folder)
        if form == "replacements":
            sizes = [call.size() for call in solution]
            reply = "".join(call.apply(folder) for call in solution)
        elif form == "patch":
            sizes = [call_size("apply_patch", command=solution)]
            reply = apply_patch(solution, folder)
        else:
            sizes = [call_size("Bash", command=solution)]
            reply = shell(solution, folder, NEOVAIN_EX_ONLY="1" if form == "ex" else "")
        if (verdict := task.check(folder)) != "pass":
            raise ValueError(f"{task.name}, {form}: {verdict}\n{reply}")
    return sum(sizes), len(reply.encode()), len(sizes)


def quoted_lines(task: Task, form: str):
    """Yield the old lines that a form has to repeat, and so to read."""
    if form not in ("replacements", "patch"):
        return
    for _, text, wanted in task.changes():
        if text is None:
            continue
        for old, new in task.replace_all if form == "replacements" else ():
            text = text.replace(old, new)
        lines = text.splitlines(True)
        matcher = SequenceMatcher(None, lines, wanted.splitlines(True), autojunk=False)
        for tag, first, last, _, _ in matcher.get_opcodes():
            if tag != "equal":
                yield from lines[first:last]


def measure(task: Task) -> dict[str, Size]:
    with tempfile.TemporaryDirectory() as folder:
        task.lay_out(Path(folder))
        shown = shell(task.look, folder)
    if task.look and not shown:
        raise ValueError(f"{task.name}: `{task.look}` shows nothing")
    solved, sizes = {}, {}
    # Forms often share a command. Ex comes first, so that it runs in ex-only mode.
    for form in sorted(FORMS, key=lambda form: form != "ex"):
        solution = str(getattr(task, form))
        if solution not in solved:
            solved[solution] = solve(task, form)
        seen = "" if form in task.blind else shown
        unseen = "".join(line for line in quoted_lines(task, form) if line.strip() not in seen)
        asking = call_size("Bash", command=task.look) if seen else 0
        sizes[form] = Size(asking + len((seen + unseen).encode()), *solved[solution])
    return sizes


def table(title, head, rows):
    rule = ["---:" if isinstance(cell, int) else "---" for cell in rows[0]]
    lines = ["| " + " | ".join(map(str, row)) + " |\n" for row in [head, rule, *rows]]
    return f"## {title}\n\n" + "".join(lines)


def tables() -> str:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(zip(TASKS, pool.map(measure, TASKS), strict=True))

    def summed(kind, form, column):
        return sum(getattr(sizes[form], column) for task, sizes in results if task.kind == kind)

    def by_task(title, column):
        rows = [
            [task.name, task.kind, task.language, *(getattr(sizes[f], column) for f in FORMS)]
            for task, sizes in results
        ]
        return table(title, ["Task", "Kind", "Language", *FORMS.values()], rows)

    def target(kind, column, rival, limit):
        share = 100 * summed(kind, "neovain", column) / summed(kind, rival, column)
        shares = [
            100 * getattr(sizes["neovain"], column) / getattr(sizes[rival], column)
            for task, sizes in results
            if task.kind == kind
        ]
        meeting = f"{sum(share <= limit for share in shares)} of {len(shares)}"
        verdict = "yes" if share <= limit else "no"
        return [kind, column, FORMS[rival], f"{limit}%", f"{share:.1f}%", verdict, meeting]

    columns = ["read", "written", "reply", "total", "calls"]
    by_kind = [
        [kind, label, *(summed(kind, form, column) for column in columns)]
        for kind in KINDS
        for form, label in FORMS.items()
    ]
    guide = len(shell("neovain guide", PAGE.parent).encode())
    return "\n".join(
        [
            table("By kind of task", ["Kind", "Form", *map(str.title, columns)], by_kind),
            table(
                "Targets",
                ["Kind", "Bytes", "Against", "At most", "neovain", "Met", "Tasks that meet it"],
                [target(*row) for row in TARGETS],
            ),
            by_task("Total by task", "total"),
            by_task("Written by task", "written"),
            table("Once a session", ["Text", "Bytes"], [["`neovain guide`", guide]]),
        ]
    )


def page() -> str:
    return PAGE.read_text().partition(TABLES_START)[0] + tables()


if __name__ == "__main__":
    PAGE.write_text(page())

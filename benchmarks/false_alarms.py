"""Print the tables of docs/syntax-check.md: false alarms on real edits, and breakages caught.

Every edit ends in a file as it was released, so an alarm is false unless a judge rejects that file.
"""

import argparse
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import chain, islice, pairwise, zip_longest
from pathlib import Path

import releases

from neovain.syntax.checkers.check import check_syntax, checker_for
from neovain.syntax.languages import language_of
from neovain.text.diff import diff_lines

PYTHON = shlex.quote(sys.executable)
READ_YAML = "import sys, ruamel.yaml as y; list(y.YAML().compose_all(open(sys.argv[1])))"
JUDGES = {
    "bash": "bash -O extglob -n",
    "go": "gofmt -e",
    "java": "javac -proc:none -XDshould-stop.ifNoError=PARSE -XDshould-stop.ifError=PARSE",
    "javascript": "node --check",
    "lua": "luac -p",
    "php": "php -l",
    "python": f"{PYTHON} -m py_compile",
    "ruby": "ruby -c",
    "rust": "rustfmt --edition 2021 --emit stdout",
    "yaml": f"{PYTHON} -c '{READ_YAML}'",
}
# Broken on purpose, templates, or not written by hand.
LEFT_OUT = re.compile(
    r"(?i)/(testdata|test_data|\w*fixtures?|_files|testdir|inputs|templates?|dist|build|swift/[\w-]*test"
    r"|llvm-project|syntax-tests)/|\.min\."
)
LARGEST = 64_000
EDITS_A_FILE = 10
BREAKAGES = {"bracket": "()[]{}", "comma": ",", "semicolon": ";", "value": "="}
OPTIONAL_SEMICOLON = {"kotlin", "swift", "tsx", "typescript"}


def lines_of(path):
    return path.read_text("utf-8-sig", "replace").removesuffix("\n").split("\n")


def files_by_language(projects):
    """Each file of a project's last release, with the same in its first. Projects take turns."""
    found = defaultdict(lambda: defaultdict(list))
    for first, last in ((folders[0], folders[-1]) for folders in projects if folders):
        for path in sorted(last.rglob("*")):
            name = path.relative_to(last)
            language = language_of(path.name, [])
            is_wanted = language and not LEFT_OUT.search(f"/{name}")
            if is_wanted and path.is_file() and 0 < path.stat().st_size < LARGEST:
                found[language][last].append((first / name, path))
    for language, by_project in sorted(found.items(), key=lambda item: item[0].name):
        for files in by_project.values():
            random.Random(0).shuffle(files)
        yield language, [pair for pair in chain(*zip_longest(*by_project.values())) if pair]


def depth(lines):
    counts = Counter("".join(lines))
    return [counts[opener] - counts[closer] for opener, closer in ("()", "[]", "{}")]


def hunks(earlier, new):
    """Each hunk since the earlier release: the rows of `new`, and what stood there before."""
    old = lines_of(earlier) if earlier.is_file() else new
    return [(c, d, old[a:b]) for a, b, c, d in diff_lines(old, new).edits]


def blocks(_, new):
    """Each run of lines between blank ones, where nothing stood before."""
    blanks = [row for row, line in enumerate(new) if not line.strip()]
    return [(c, d, []) for c, d in pairwise(blanks) if d > c + 1]


def edits(files, find):
    """Only edits that keep the brackets balanced, as a broken old text would silence the check."""
    for earlier, path in files:
        new = lines_of(path)
        found = [(c, d, was) for c, d, was in find(earlier, new) if depth(was) == depth(new[c:d])]
        for c, d, was in random.Random(0).sample(found, min(len(found), EDITS_A_FILE)):
            yield path, new[:c] + was + new[d:], new, [(c, c + len(was), c, d)]


def new_files(files):
    for _, path in files:
        new = lines_of(path)
        yield path, [], new, [(0, 0, 0, len(new))]


def is_rejected(language, path, lines):
    """None where no judge is installed."""
    command = shlex.split(JUDGES.get(language.name, ""))
    if not command or not shutil.which(command[0]):
        return None
    with tempfile.TemporaryDirectory() as folder:
        text = "\n".join([*lines, ""])
        is_module = path.suffix == ".js" and re.search(r"(?m)^(import|export) ", text)
        copy = Path(folder, f"{path.stem}.mjs" if is_module else path.name)
        copy.write_text(text, "utf-8")
        done = subprocess.run([*command, copy], stdin=subprocess.DEVNULL, capture_output=True)
        return done.returncode != 0


def false_alarms(language, cases, sample):
    alarms = total = 0
    for path, old, new, regions in islice(cases, sample):
        total += 1
        if found := check_syntax(language, old, new, regions):
            is_false = not is_rejected(language, path, new)
            alarms += is_false
            kind = f"{'false' if is_false else 'true'} alarm, {'edit' if old else 'new file'}"
            print(f"{kind}: {path}: {found.message}", file=sys.stderr)
    return f"{alarms} of {total:,}"


def broken(language, lines, marks):
    """Drop one of these tokens, or what `=` assigns on its line. None if the file has none."""
    spots, pending = [], [language.parse("\n".join([*lines, ""]).encode()).root_node]
    while pending:
        node = pending.pop()
        pending += node.children
        if len(node.type) == 1 and node.type in marks and not node.is_missing:
            spots.append(node)
    random.Random(0).shuffle(spots)
    for node in spots:
        row, column = node.start_point
        line, after = lines[row].encode(), node.next_sibling
        if node.type == "=" and after and after.end_point[0] == row:
            return row, (line[: column + 1] + line[after.end_point[1] :]).decode()
        is_last = node.type == "," and (not after or after.type in ")]}>")
        if node.type != "=" and not is_last:
            return row, (line[:column] + line[column + 1 :]).decode()
    return None


def is_breakage(language, path, old, new):
    """Taken for granted where there is no judge."""
    return is_rejected(language, path, new) is not False and not is_rejected(language, path, old)


def caught(language, files, marks, sample):
    """What passes the check is a miss, unless a judge accepts it too."""
    if marks == ";" and language.name in OPTIONAL_SEMICOLON:
        return ""
    verdicts = []
    for _, path in files[:sample]:
        old = lines_of(path)
        if change := broken(language, old, marks):
            row, line = change
            new = [*old[:row], line, *old[row + 1 :]]
            if check_syntax(language, old, new, [(row, row + 1, row, row + 1)]):
                verdicts.append(True)
            elif is_breakage(language, path, old, new):
                verdicts.append(False)
    return f"{sum(verdicts)} of {len(verdicts)}" if verdicts else ""


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", help="a project as FOLDER, or as OLD,NEW")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/neovain-releases")
    parser.add_argument("--tuning", action="store_true", help="the projects that the rules fit")
    parser.add_argument("--languages", help="names, separated by commas")
    parser.add_argument("--sample", type=int, default=3000, help="edits of each kind")
    parser.add_argument("--breakages", type=int, default=100, help="files broken in each way")
    options = parser.parse_args()

    names = (releases.TUNING if options.tuning else releases.HELD_OUT).split()
    projects = [list(map(Path, folders.split(","))) for folders in options.folders]
    projects = projects or [releases.fetched(name, options.cache.resolve()) for name in names]
    row("Language", "Hunks", "Blocks", "New files", *map(str.title, BREAKAGES))
    print("|---" * (4 + len(BREAKAGES)) + "|")
    for language, files in files_by_language(projects):
        is_picked = not options.languages or language.name in options.languages.split(",")
        if is_picked and checker_for(language):
            kinds = edits(files, hunks), edits(files, blocks), new_files(files)
            row(
                language.name,
                *[false_alarms(language, cases, options.sample) for cases in kinds],
                *[
                    caught(language, files, marks, options.breakages)
                    for marks in BREAKAGES.values()
                ],
            )


if __name__ == "__main__":
    main()

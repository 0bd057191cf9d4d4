"""Run the verbs all over real packages, and check each result."""

import argparse
import gc
import os
import sys
from pathlib import Path

from neovain.syntax.languages import language_of
from sweep import packages
from sweep.run import source_files, sweep
from sweep.tally import Tally

COLUMNS = ("definitions", "no tree", "unjudged", "edits", "ruff", "refused", "wrong")
BY_KIND = ("edits", "refused", "wrong")


def main():
    parser = argparse.ArgumentParser("sweep", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="or files; else a default set")
    parser.add_argument("--glob", default="**/*", help="which files of the folders")
    parser.add_argument("--sample", type=int, help="try this many definitions of each package")
    parser.add_argument("--seed", type=int, default=0, help="picks the sample and the siblings")
    parser.add_argument("--diffs", action="store_true", help="show each wrong result")
    options = parser.parse_args()
    if missing := [str(folder) for folder in options.folders if not folder.exists()]:
        parser.error(f"no such folder: {', '.join(missing)}")
    os.environ["NEOVAIN_REFERENCES"] = "0"  # each file is edited without its project
    gc.set_threshold(100_000)  # at the default, collecting takes most of the time of ast.parse
    chosen = {str(folder): (folder, options.glob) for folder in options.folders}
    chosen = chosen or packages.installed() | packages.fetched(Path(sys.prefix, "sweep"))

    print_head(["package", "language"], COLUMNS)
    total = Tally()
    for name, package in chosen.items():
        paths = source_files(*package)
        tally = sweep(paths, sample=options.sample, seed=options.seed)
        languages = ", ".join(sorted({language_of(path.name, []).name for path in paths}))
        print_row([name, languages], [tally.counts[column] for column in COLUMNS])
        total.add(tally)
    print_row(["total", ""], [total.counts[column] for column in COLUMNS])
    print_head(["kind"], BY_KIND)
    for kind in dict.fromkeys(key[0] for key in total.counts if isinstance(key, tuple)):
        print_row([kind], [total.counts[kind, column] for column in BY_KIND])
    for outcome, path, step, reason, diff in total.findings:
        print(f"{outcome}: {path} {step}: {reason}" + f"\n{diff}" * bool(options.diffs and diff))
    return bool(total.counts["wrong"])


def print_head(labels, columns):
    print("\n|", " | ".join([*labels, *columns]), "|")
    print("|" + "---|" * len(labels) + "--:|" * len(columns))


def print_row(labels, counts):
    print("|", " | ".join([*labels, *(f"{count:,}" for count in counts)]), "|", flush=True)


if __name__ == "__main__":
    sys.exit(main())

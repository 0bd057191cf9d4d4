"""Find what was done alike in several files, so that it is told once."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from neovain.messages.wording import counted, quote_name
from neovain.report.blocks import ChangedBlock
from neovain.report.excerpts import BlockPrinter, kind_and_size, label
from neovain.report.file_analysis import FileAnalysis
from neovain.text.align import equal_behind
from neovain.text.drafts import Revision

_MIN_FILES = 3
_MOST_REPEATS = 8
_SHORT_EXCERPT = (2, 0, False)

_Fact = ChangedBlock | str


class Repeat(NamedTuple):
    """One thing that was done in several files, as the summary tells it."""

    row: str
    excerpt: list[str]


class Repeats:
    """The commonest facts that enough files share."""

    def __init__(self, analyses: list[FileAnalysis]) -> None:
        places: defaultdict[Hashable, dict[FileAnalysis, list[_Fact]]] = defaultdict(dict)
        for analysis in analyses:
            for key, fact in _facts(analysis):
                places[key].setdefault(analysis, []).append(fact)
        shared = [files for files in places.values() if len(files) >= _MIN_FILES]
        shared = sorted(shared, key=len, reverse=True)[:_MOST_REPEATS]
        self.found = list(map(_repeat, shared))
        self.told: defaultdict[FileAnalysis, set[_Fact]] = defaultdict(set)
        """The blocks, notes and events of each file that need no row of their own."""
        for files in shared:
            for analysis, facts in files.items():
                self.told[analysis].update(facts)


def events(revision: Revision) -> dict[str, str]:
    """Say what happened to the file itself: in words that files may share, and in its own."""
    found = {}
    if revision.old_name:
        was, now = map(quote_name, _without_shared_end(revision.old_name, revision.name))
        found[f"renamed {was} -> {now}"] = f"renamed from {quote_name(revision.old_name)}"
    if revision.modes:
        mode = "mode {:o} -> {:o}".format(*revision.modes)
        found[mode] = mode
    return found


def _without_shared_end(old_name: str, name: str) -> tuple[str, str]:
    """Turn `a/x.py` and `b/x.py` into `a/*` and `b/*`."""
    was, now = old_name.split("/"), name.split("/")
    shared = equal_behind(was, now, len(was), len(now), min(len(was), len(now)))
    if not shared:
        return old_name, name
    return "/".join([*was[:-shared], "*"]), "/".join([*now[:-shared], "*"])


def _facts(analysis: FileAnalysis) -> Iterator[tuple[Hashable, _Fact]]:
    file = analysis.file
    for words in [*events(file.revision), *analysis.notes]:
        yield words, words
    if not (analysis.blocks and file.revision.before):
        return
    old, new = analysis.blocks.old.lines, analysis.blocks.new.lines
    for block in analysis.changed_blocks:
        if block.kind in ("inserted", "deleted", "changed"):
            went = old[block.old.start : block.old.stop]
            came = new[block.new.start : block.new.stop]
            yield (tuple(map(str.lstrip, went)), tuple(map(str.lstrip, came))), block


def _repeat(files: dict[FileAnalysis, list[_Fact]]) -> Repeat:
    analysis, (fact, *_) = next(iter(files.items()))
    extent = f"in {counted(len(files), 'file')}"
    if isinstance(fact, str):
        return Repeat(f"{fact} {extent}", [])
    if (times := sum(map(len, files.values()))) > len(files):
        extent = f"at {times} places {extent}"
    old, new = analysis.file.old.lines, analysis.file.new.lines
    lines, span = (new, fact.new) if fact.new else (old, fact.old)
    example = f"{analysis.name}:{span[0] + 1}{label(lines[span[0]])}"
    row = f"{kind_and_size(fact)} {extent}, as at {example}"
    if len(fact.old) + len(fact.new) == 1:
        return Repeat(row, [])
    return Repeat(row, BlockPrinter(fact, old, new, None).excerpt(_SHORT_EXCERPT))

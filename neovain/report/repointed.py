"""Find the imports that an edit has only pointed to another module."""

import re
from collections import Counter

from neovain.messages.wording import a_few, quote_name
from neovain.report.file_diff import FileDiff
from neovain.text.lines import Region

_IMPORT = r"""\bimport\b|\bfrom ['"]|\brequire\(|^\s*(?:\w+ )?"[^" ]+"$"""
_MOST_EDITS = 50  # of one file, as each is tried with each
_LEAST_FILES = 3

_Change = tuple[str, str]
"""The words that went, and those that came."""


def without_repeats(files: list[FileDiff]) -> tuple[list[str], dict[FileDiff, list[Region]]]:
    """Give a row for each change that several files share, and every file's other edits."""
    edits = {file: _paired(file) for file in files}
    alike: dict[_Change, list[tuple[FileDiff, list[Region]]]] = {}
    for file, own in edits.items():
        if len(own) > _MOST_EDITS:
            continue
        for part in [own] if _change(file, own) else [[edit] for edit in own]:
            if change := _change(file, part):
                alike.setdefault(change, []).append((file, part))
    rows = []
    for (old, new), places in alike.items():
        names = [*dict.fromkeys(quote_name(file.revision.name) for file, _ in places)]
        if len(names) >= _LEAST_FILES:
            rows.append(f"~ imports in {len(names)} files: {old} -> {new} ({a_few(names)})")
            for file, part in places:
                edits[file] = [edit for edit in edits[file] if edit not in part]
    return rows, edits


def _paired(file: FileDiff) -> list[Region]:
    """An import that was sorted into a new place is one edit, and not two."""
    edits = [*file.edits]
    if len(edits) > _MOST_EDITS:
        return edits
    for gone in [each for each in edits if each[2] == each[3]]:
        for index, (a, b, c, d) in enumerate(edits):
            if a == b and _change(file, [gone, (a, b, c, d)]):
                edits[index] = (gone[0], gone[1], c, d)
                edits.remove(gone)
                break
    return edits


def _change(file: FileDiff, edits: list[Region]) -> _Change | None:
    """None unless, their order aside, the edits make one and the same change to imports."""
    old = Counter(line for a, b, _, _ in edits for line in file.old.lines[a:b])
    new = Counter(line for _, _, c, d in edits for line in file.new.lines[c:d])
    if old.total() != new.total():
        return None
    changes = {*map(_line_change, (old - new).elements(), (new - old).elements())}
    return changes.pop() if len(changes) == 1 else None


def _line_change(old: str, new: str) -> _Change | None:
    if len(old.split()) != len(new.split()) or not re.search(_IMPORT, old):
        return None
    changed = [(a, b) for a, b in zip(old.split(), new.split(), strict=True) if a != b]
    return _trimmed(*changed[0]) if len(changed) == 1 else None


def _trimmed(old: str, new: str) -> _Change:
    """Without the start and the end that they share, for as long as a word is left of each."""
    went, came = re.findall(r"\w+|\W", old), re.findall(r"\w+|\W", new)
    for end in (0, -1):
        while went[end] == came[end] and all(_has_word(each, end) for each in (went, came)):
            del went[end], came[end]
    return "".join(went), "".join(came)


def _has_word(tokens: list[str], without: int) -> bool:
    return bool(re.search(r"\w", "".join(tokens[:-1] if without else tokens[1:])))

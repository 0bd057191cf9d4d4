"""Say where a patch has landed. Its author knows the rest."""

from neovain.messages.wording import a_few, counted, plus_minus, quote_name
from neovain.report.file_diff import USUAL_CONTEXT, FileDiff
from neovain.report.unified import group_hunks, owner_of

_MOST_FILES = 20
_MOST_PLACES = 4


def place_rows(files: list[FileDiff]) -> list[str]:
    rows = [f"{quote_name(file.revision.name)}: {_what(file)}" for file in files[:_MOST_FILES]]
    rest = len(files) - len(rows)
    return [*rows, f"... {counted(rest, 'more file')}"] if rest else rows


def _what(file: FileDiff) -> str:
    name, before, after, old_name, modes = file.revision
    if not (before and after):
        size = counted(file.diff.added + file.diff.removed, "line")
        return f"{'created' if after else 'removed'}, {size}"
    parts = [f"renamed from {quote_name(old_name)}"] if old_name else []
    parts += ["mode {:o} -> {:o}".format(*modes)] if modes else []
    places = []
    for number, (edit, *_) in enumerate(group_hunks(file.diff.edits, USUAL_CONTEXT)):
        owner = owner_of(name, before, after, edit) if number < _MOST_PLACES else ""
        places.append(f"{edit[2] + 1} ({owner})" if owner else str(edit[2] + 1))
    if places:
        size = plus_minus(file.diff.added, file.diff.removed, file.diff.rough)
        parts.append(f"{size} at {a_few(places)}")
    return ", ".join(parts)

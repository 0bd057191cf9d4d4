"""Snapshots and diffs as a model reads them: the screen's text, then one line of JSON."""

import json
from typing import Any

from neovain.screen import Diff, Snapshot
from neovain.tools.table import Reply

Fields = dict[str, Any]

_MOST_OUTPUT = 20_000


def plain(fields: Fields) -> Reply:
    return Reply(json.dumps(fields, ensure_ascii=False, separators=(",", ":")))


def opened(seen: Snapshot, fields: Fields) -> Reply:
    """The reply for a new session: its size, without the screen."""
    return plain(fields | _size(seen) | _state(seen))


def screen(seen: Snapshot, fields: Fields) -> Reply:
    fields = fields | _size(seen) | {"cursor": _cursor(seen), "mode": _mode(seen)} | _state(seen)
    if seen.buffer and seen.window:
        fields |= {"buffer": seen.buffer._asdict(), "window": seen.window._asdict()}
        fields["floats"] = _floats(seen)
    if menu := _menu(seen):
        fields["menu"] = menu
    return Reply(f"{seen.text}\n\n{plain(fields).text}")


def changes(diff: Diff, fields: Fields) -> Reply:
    rows = [change._asdict() for change in diff.row_changes]
    fields = fields | {"changed": diff.changed, "rowChanges": rows} | _state(diff.after)
    if restyled := diff.restyled:
        fields["restyled"] = restyled
    for name, read in {"cursor": _cursor, "mode": _mode, "size": _size}.items():
        if (before := read(diff.before)) != (after := read(diff.after)):
            fields[name] = {"before": before, "after": after}
    for name, describe in {"floats": _floats, "menu": _menu}.items():
        if diff.after.state == "ready" and describe(diff.before) != describe(diff.after):
            fields[name] = describe(diff.after)
    return plain(fields)


def highlights(seen: Snapshot) -> Fields:
    """The runs of cells that each combination of highlight groups has."""
    found: Fields = {}
    for row, col, width, text, groups in seen.highlights:
        if groups[-1] != "EndOfBuffer":  # a row each, and the ~ says as much
            found.setdefault("+".join(groups), []).append([row, col, width, text.strip()])
    return found


def clipped(output: str) -> str:
    excess = len(output) - _MOST_OUTPUT
    return f"{output[:_MOST_OUTPUT]}\n[{excess} more characters]" if excess > 0 else output


def _size(seen: Snapshot) -> Fields:
    return {"rows": seen.rows, "cols": seen.cols}


def _cursor(seen: Snapshot) -> Fields:
    return seen.cursor._asdict()


def _mode(seen: Snapshot) -> Fields:
    return {"name": seen.mode.name, "index": seen.mode.index}


def _state(seen: Snapshot) -> Fields:
    return {} if seen.state == "ready" else {"state": seen.state}


def _floats(seen: Snapshot) -> list[Fields]:
    each = [box._asdict() for box in seen.floats]
    return [{"winId": fields.pop("win_id"), **fields} for fields in each]


def _menu(seen: Snapshot) -> Fields | None:
    return menu._asdict() if (menu := seen.menu) else None

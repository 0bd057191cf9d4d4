"""Snapshots and diffs as a model reads them: the screen's text, then one line of JSON."""

from neovain.screen import Diff, Snapshot
from neovain.tools.tool import Data, Reply, json_line

_MOST_OUTPUT = 20_000


def opened(seen: Snapshot, fields: Data) -> Reply:
    """The reply for a new session: its size, without the screen."""
    return Reply(data=fields | _parts(seen)["size"] | _state(seen))


def screen(seen: Snapshot, fields: Data) -> Reply:
    parts = _parts(seen)
    fields = fields | parts["size"] | {"cursor": parts["cursor"], "mode": parts["mode"]}
    fields |= _state(seen)
    if seen.buffer and seen.window:
        fields |= {"buffer": seen.buffer._asdict(), "window": seen.window._asdict()}
        fields["floats"] = parts["floats"]
    if parts["menu"]:
        fields["menu"] = parts["menu"]
    return Reply(f"{seen.text}\n\n{json_line(fields)}")


def changes(diff: Diff, fields: Data) -> Reply:
    rows = [change._asdict() for change in diff.row_changes]
    fields = fields | {"changed": diff.changed, "rowChanges": rows} | _state(diff.after)
    if restyled := diff.restyled:
        fields["restyled"] = restyled
    before, after = _parts(diff.before), _parts(diff.after)
    for name in ("cursor", "mode", "size"):
        if before[name] != after[name]:
            fields[name] = {"before": before[name], "after": after[name]}
    for name in ("floats", "menu"):
        if diff.after.state == "ready" and before[name] != after[name]:
            fields[name] = after[name]
    return Reply(data=fields)


def highlights(seen: Snapshot) -> Data:
    """The runs of cells that each combination of highlight groups has."""
    found: Data = {}
    for row, col, width, text, groups in seen.highlights:
        if groups[-1] != "EndOfBuffer":  # a row each, and the ~ says as much
            found.setdefault("+".join(groups), []).append([row, col, width, text.strip()])
    return found


def clipped(output: str) -> str:
    excess = len(output) - _MOST_OUTPUT
    return f"{output[:_MOST_OUTPUT]}\n[{excess} more characters]" if excess > 0 else output


def _parts(seen: Snapshot) -> Data:
    floats = [box._asdict() for box in seen.floats]
    return {
        "size": {"rows": seen.rows, "cols": seen.cols},
        "cursor": seen.cursor._asdict(),
        "mode": {"name": seen.mode.name, "index": seen.mode.index},
        "floats": [{"winId": box.pop("win_id"), **box} for box in floats],
        "menu": menu._asdict() if (menu := seen.menu) else None,
    }


def _state(seen: Snapshot) -> Data:
    return {} if seen.state == "ready" else {"state": seen.state}

"""Changes to files as the journal knows them: how to show, describe, record and write them."""

import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from neovain.engine import history
from neovain.engine.check import Checks, check
from neovain.engine.result import Result
from neovain.messages.diagnostics import Diagnostic
from neovain.report import render
from neovain.report.comparison import Comparison
from neovain.request import Settings
from neovain.store.entry import Caller, Entry, FileChange
from neovain.store.expiry import expire
from neovain.store.journal import add
from neovain.store.paths import is_under
from neovain.text import Text, codec
from neovain.text.diff import diff_lines
from neovain.text.drafts import Revision


def read(path: str) -> bytes | None:
    """None unless it is a regular file."""
    return Path(path).read_bytes() if os.path.isfile(path) else None


def text_of(path: str, data: bytes | None) -> Text | None:
    return None if data is None else codec.decode(path, data, None)


def shown(path: str, data: bytes | None) -> Text:
    """As Neovim would open it: what is not UTF-8 and has no BOM is taken for Latin-1."""
    text = text_of(path, data) or Text([])
    try:
        (data or b"").decode(text.encoding)
    except UnicodeError:
        return codec.decode(path, data or b"", "latin-1")
    return text


def name_in(folder: Path, path: str) -> str:
    return os.path.relpath(path, folder) if is_under(path, str(folder)) else path


def change(path: str, before: bytes | None, after: bytes | None) -> FileChange:
    old, new = (codec.decode(path, data or b"", None).lines for data in (before, after))
    diff, mode = diff_lines(old, new), 0o644
    with suppress(OSError):
        mode = stat.S_IMODE(os.stat(path).st_mode)
    return FileChange.of(path, before, after, mode)._replace(added=diff.added, removed=diff.removed)


def with_lines(file: FileChange, lines: list[str]) -> FileChange:
    """Other lines for the result, in its encoding and with its endings. Raises UnicodeError."""
    text = shown(file.path, file.after)
    edits = reversed(diff_lines(text.lines, lines).edits)
    after = text.edited(lines, edits).encode()
    counted = change(file.path, file.before, after)
    return file._replace(after=after, added=counted.added, removed=counted.removed)


def sides(folder: Path, file: FileChange) -> dict[str, str]:
    """For the plugin's diff. One string is sent faster than a list of lines."""
    return {
        "name": name_in(folder, file.path),
        "status": file.status,
        "original": "\n".join(shown(file.path, file.before).lines),
        "proposed": "\n".join(shown(file.path, file.after).lines),
    }


def summary(
    folder: Path, files: Sequence[FileChange], diagnostics: Sequence[Diagnostic] | None = None
) -> str:
    """The few rows above a diff. Without an edit's `diagnostics`, the files are checked here."""
    revisions = [
        Revision(name_in(folder, f.path), text_of(f.path, f.before), text_of(f.path, f.after))
        for f in files
    ]
    comparison = Comparison(revisions, checks_layout=diagnostics is None)
    if diagnostics is None:
        diagnostics = check(comparison, Checks("warning"))
    return render(comparison, diagnostics, "summary", brief=True).text.removesuffix("\n")


def journal(folder: Path, files: Sequence[FileChange], step: str) -> None:
    """Record what another program wrote, so that `neovain undo` in `folder` takes it back."""
    with suppress(OSError):
        add(Entry.new("edit", Caller(None, os.path.realpath(folder)), files, [step]))
    expire()


def write(folder: Path, files: Sequence[FileChange], step: str) -> Result:
    """As one transaction, if each file still holds its `before`. Raises NeovainError."""
    # It is the user's edit, even if an agent started this editor.
    return history.write(files, [step], Settings.of({}, folder)._replace(caller=None))

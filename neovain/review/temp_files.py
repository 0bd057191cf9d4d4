"""Files that exist only for a run. Each has a locked record, so an unlocked one marks a crash."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgpack
from filelock import FileLock, Timeout

from neovain import system
from neovain.messages.errors import UsageError
from neovain.review.files import read
from neovain.store.commit import remove_empty
from neovain.text import short_hash

_LONGEST_PARENT = 50  # a socket's whole path may take about 100 bytes


@contextmanager
def scratch() -> Iterator[Path]:
    is_short = len(tempfile.gettempdir()) <= _LONGEST_PARENT
    folder = Path(tempfile.mkdtemp(prefix="neovain-", dir=None if is_short else "/tmp"))
    with _recorded(folder, lambda _: None) as record:
        _write(record, msgpack.packb({"scratch": os.fsencode(folder)}))
        yield folder


@contextmanager
def placed(path: Path, notify: Callable[[str], None]) -> Iterator[Callable[[str], None]]:
    """Give a function that sets the file's content, until the block ends."""
    with _recorded(path, notify) as record:
        missing = [os.fsencode(folder) for folder in reversed(path.parents) if not folder.exists()]
        facts = {"path": os.fsencode(path), "before": read(str(path)), "folders": missing}

        def put(content: str) -> None:
            _write(record, msgpack.packb(facts | {"ours": content.encode()}))
            for folder in missing:
                Path(os.fsdecode(folder)).mkdir(0o700, exist_ok=True)
            _write(path, content.encode())

        yield put


def recover() -> list[str]:
    """Clear up after helpers that died. Gives notes for the user."""
    notes: list[str] = []
    for record in _folder().glob("*.record"):
        with suppress(Timeout, OSError, ValueError), _lock(record):
            _restore(record, notes.append)
    return notes


@contextmanager
def _recorded(path: Path, notify: Callable[[str], None]) -> Iterator[Path]:
    _folder().mkdir(0o700, parents=True, exist_ok=True)
    record = _folder() / f"{short_hash(os.fsencode(path))}.record"
    try:
        held = _lock(record).acquire()
    except Timeout:
        raise UsageError("in_use", f"another run is using {path}", "stop it first") from None
    with held:
        _restore(record, notify)
        try:
            yield record
        finally:
            _restore(record, notify)


def _restore(record: Path, notify: Callable[[str], None]) -> None:
    if not record.exists():
        return
    facts: dict[str, Any] = msgpack.unpackb(record.read_bytes())
    if "scratch" in facts:
        shutil.rmtree(os.fsdecode(facts["scratch"]), ignore_errors=True)
    else:
        path = Path(os.fsdecode(facts["path"]))
        now = read(str(path))
        if now is not None and now not in (facts["ours"], facts["before"]):
            _write(kept := Path(f"{path}.neovain-kept"), now)
            notify(f"{path} is restored; it had changed, and that version is in {kept.name}")
        if facts["before"] is None:
            path.unlink(missing_ok=True)
        else:
            _write(path, facts["before"])
        remove_empty([*map(os.fsdecode, facts["folders"])])
    record.unlink()


def _write(path: Path, data: bytes) -> None:
    """In one step, as an agent may be reading."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(data)
    with suppress(FileNotFoundError):
        shutil.copymode(path, file.name)
    os.replace(file.name, path)


def _lock(record: Path) -> FileLock:
    return FileLock(record.with_suffix(".lock"), timeout=0)


def _folder() -> Path:
    return Path(system.state_path("placed"))

"""What was installed, and what the files held before. docs/hosts.md describes the format."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from neovain.hosts import state
from neovain.hosts.formats import Setting
from neovain.hosts.formats.sections import Section
from neovain.hosts.host import InstallPlace, Part
from neovain.messages.errors import UsageError

VERSION = 1

_KINDS: dict[str, type[Part]] = {"section": Section, "setting": Setting}


class Install(NamedTuple):
    """What one host was given in one place."""

    host: str
    place: InstallPlace
    parts: list[Part]


class OriginalFile(NamedTuple):
    """What it takes to restore a file."""

    before: str | None
    """The file's text before any install; None if there was no file."""
    hash: str | None
    """Of the file as we left it; None once someone else has changed it."""


@dataclass
class InstallRecords:
    """The content of installs.json."""

    installs: list[Install] = field(default_factory=list)
    files: dict[str, OriginalFile] = field(default_factory=dict)
    """By real path, since hosts can share a file."""
    folders: list[str] = field(default_factory=list)
    """Those that installs made."""

    def find(self, host: str, place: InstallPlace) -> Install | None:
        location = host, place.is_project, place.folder.resolve()
        for each in self.installs:
            if (each.host, each.place.is_project, each.place.folder.resolve()) == location:
                return each
        return None

    def dumps(self) -> str:
        installs = [
            {"host": host, **place._asdict(), "parts": [*map(_dump_part, parts)]}
            for host, place, parts in self.installs
        ]
        files = {path: original._asdict() for path, original in self.files.items()}
        whole = {"version": VERSION, "installs": installs, "files": files, "folders": self.folders}
        return json.dumps(whole, indent=1, default=str) + "\n"


def path() -> str:
    return os.path.realpath(state.folder("installs.json"))


def read() -> InstallRecords:
    try:
        return parse(Path(path()).read_bytes())
    except FileNotFoundError:
        return InstallRecords()


def parse(data: bytes | None) -> InstallRecords:
    if data is None:
        return InstallRecords()
    try:
        whole = json.loads(data)
        if whole["version"] != VERSION:
            message = f"{path()} has format version {whole['version']}, and not {VERSION}"
            raise UsageError("records", message, "upgrade neovain")
        # Resolved anew: the file may have moved to a dotfiles folder, leaving a link.
        files = {
            os.path.realpath(name): OriginalFile(**file) for name, file in whole["files"].items()
        }
        installs = [_load_install(**each) for each in whole["installs"]]
        return InstallRecords(installs, files, whole["folders"])
    except (ValueError, LookupError, TypeError, AttributeError):
        hint = "remove it; entries that are just as neovain writes them are still recognised"
        raise UsageError("records", f"{path()} is damaged", hint) from None


def _dump_part(part: Part) -> dict[str, Any]:
    return {"kind": type(part).__name__.lower(), **part._asdict()}


def _load_install(host: str, folder: str, parts: list[dict[str, Any]], **place: Any) -> Install:
    loaded = [_KINDS[part.pop("kind")](**part) for part in parts]
    return Install(host, InstallPlace(Path(folder), **place), loaded)

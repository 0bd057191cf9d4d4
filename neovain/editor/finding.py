"""Which editors may be reached: the one that a call names, and those that registered."""

import os
from collections.abc import Container, Iterator
from contextlib import suppress
from typing import NamedTuple

import msgpack

from neovain import system
from neovain.store.paths import is_under

REVIEW_SUFFIX = ".review"


class Registration(NamedTuple):
    """As the plugin's registration.lua writes it."""

    address: str
    root: str
    files: list[str]


def serving(named: str, folder: str) -> list[str]:
    """The addresses to try for a workspace: of the nearest root first, then of the latest used."""
    if named:
        return [_own_address(named)]
    related = [r for r in _registrations() if is_under(folder, r.root) or is_under(r.root, folder)]
    return [r.address for r in sorted(related, key=lambda r: abs(len(r.root) - len(folder)))]


def holding(named: str, paths: Container[str]) -> list[str]:
    """The addresses of the editors that may have one of these real paths open."""
    named = _own_address(named)
    addresses = [named] if named else []
    for address, _, files in _registrations():
        if address == named and named in addresses:
            addresses.remove(address)  # it has said what it holds
        if address not in addresses and any(path in paths for path in files):
            addresses.append(address)
    return addresses


def review_address(named: str) -> str | None:
    """Where the edits of a hosted agent go for review; see review_client.py."""
    return named + REVIEW_SUFFIX if named and os.path.exists(named + REVIEW_SUFFIX) else None


def folder() -> str:
    return system.state_path("editors")


def _own_address(named: str) -> str:
    """Not a hosted agent's symlink to it, or the editor, which has registered, counts twice."""
    return os.readlink(named) if review_address(named) and os.path.islink(named) else named


def _registrations() -> Iterator[Registration]:
    try:
        if not system.is_private_folder(os.lstat(folder())):
            return
        with os.scandir(folder()) as listing:
            entries = [entry for entry in listing if entry.name.isdigit()]
    except OSError:
        return
    for entry in sorted(entries, key=_age):
        with suppress(OSError, ValueError, TypeError, KeyError), open(entry, "rb") as file:
            fields = msgpack.unpackb(file.read(), unicode_errors="surrogateescape")
            yield Registration(*(fields[name] for name in Registration._fields))


def _age(entry: os.DirEntry[str]) -> float:
    with suppress(OSError):
        return -entry.stat().st_mtime
    return 0

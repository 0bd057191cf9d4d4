"""Read a formatter's settings as text. A config file that is a program is never run."""

import os
import re
from contextlib import suppress

from neovain.store.projects import checkout_of, folders_up_to_checkout

RUFF = (
    "ruff.toml",
    ".ruff.toml",
    "pyproject.toml",
    ".isort.cfg",
    "setup.cfg",
    "tox.ini",
    ".flake8",
)

_MOST_CHARACTERS = 200_000
_OWN_LENGTH = "line[-_]length"
_DEFAULT_LENGTH = 88


def settings_text(folder: str, names: tuple[str, ...], top: str) -> str:
    """That of the files for a folder, the nearest first. Outside a checkout, they end at `top`."""
    texts, last = [], checkout_of(folder) or top
    for each in folders_up_to_checkout(folder):
        for path in filter(os.path.isfile, (os.path.join(each, name) for name in names)):
            with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
                texts.append(file.read(_MOST_CHARACTERS))
        if each == last:
            break
    return "\n".join(texts)


def setting(text: str, name: str, value: str) -> str | None:
    """Both are regexes."""
    found = re.search(
        rf"""(?m)(?:^|[{{,])[ \t]*["']?(?:[\w.]+\.)?{name}["']?\s*[=:]\s*["']?({value})""", text
    )
    return found[1] if found else None


def line_length(text: str) -> int:
    """A formatter's own goes before a linter's."""
    found = setting(text, _OWN_LENGTH, r"\d+") or setting(text, "max[-_]line[-_]length", r"\d+")
    return int(found or _DEFAULT_LENGTH)


def formatter_line_lengths(text: str) -> list[int]:
    """Shortest first. A formatter reads no linter's limit, but its command line can repeat one."""
    if setting(text, _OWN_LENGTH, r"\d+"):
        return [line_length(text)]
    return sorted({_DEFAULT_LENGTH, line_length(text)})

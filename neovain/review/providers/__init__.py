"""Providers by name: the modules here with no leading `_`, then other packages' entry points."""

import pkgutil
from importlib.metadata import EntryPoint, entry_points

from neovain.messages.errors import UsageError
from neovain.review.provider import Provider

GROUP = "neovain.providers"


def names() -> list[str]:
    """Those to offer, which leaves out the fake."""
    return sorted({*_own(), *entry_points(group=GROUP).names} - {"fake"})


def load(name: str) -> type[Provider]:
    point = _own().get(name) or next(iter(entry_points(group=GROUP, name=name)), None)
    if not point:
        raise UsageError("usage", f"no such provider: {name}", f"use one of {', '.join(names())}")
    provider: type[Provider] = point.load()
    return provider


def _own() -> dict[str, EntryPoint]:
    return {
        name: EntryPoint(name, f"{__name__}.{name}:PROVIDER", GROUP)
        for _, name, _ in pkgutil.iter_modules(__path__)
        if not name.startswith("_")
    }

"""An import that is to be written, and the order that isort and ruff give imports."""

import re
from typing import NamedTuple

from neovain.references.languages.python.imports import Import

SortKey = tuple[object, ...]


class Spec(NamedTuple):
    """`from source import name as alias`, or with no name `import source as alias`."""

    source: str
    """With its leading dots."""
    name: str = ""
    alias: str = ""

    @property
    def bound(self) -> str:
        return self.alias or self.name or self.source.partition(".")[0]

    @property
    def level(self) -> int:
        return len(self.source) - len(self.source.lstrip("."))

    @property
    def head(self) -> str:
        return f"from {self.source} import" if self.name else "import"

    @property
    def item(self) -> str:
        return (self.name or self.source) + (f" as {self.alias}" if self.alias else "")

    def __str__(self) -> str:
        return f"{self.head} {self.item}"

    def binding(self, name: str) -> "Spec":
        """The same, with an alias if it takes one to bind that name."""
        return self._replace(alias="" if name == (self.name or self.source) else name)


def spec_of(item: Import) -> Spec:
    return Spec("." * item.level + item.module, item.name, item.alias)


def statement_key(spec: Spec, *, mixes_forms: bool, by_type: bool) -> SortKey:
    """Within a section, `import a` goes before `from a import b` unless the forms are mixed."""
    form, module = bool(spec.name), (-spec.level, _natural(spec.source.lstrip(".")))
    name = name_key(spec, by_type=by_type)
    return (module, form, name) if mixes_forms else (form, module, name)


def name_key(spec: Spec, *, by_type: bool = True) -> SortKey:
    """By type, constants go before classes, and those before the rest."""
    name = spec.name
    kind = 0 if len(name) > 1 and name.isupper() else 1 if name[:1].isupper() else 2
    return name != "*", kind if by_type else 0, _natural(name), name, spec.alias


def _natural(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.lower())

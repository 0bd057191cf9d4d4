"""What a call has to say beside its result. It stays data until it is printed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from neovain.messages.wording import a_few, counted, quote_name

Severity = Literal["error", "warning", "note"]

# These are about the call and not its text, so they go to standard error and not into the report.
_NOTICES = ("no_effect", "interrupted", "amended", "not_undoable")


class Diagnostic(NamedTuple):
    """An error stops an edit without `--force`, a warning with `--strict`, and a note never."""

    severity: Severity
    code: str
    """Stable, for programs; docs/output.md lists them."""
    message: str
    path: str | None = None
    line: int | None = None
    """From 1."""

    @property
    def is_notice(self) -> bool:
        return self.code in _NOTICES

    def as_dict(self) -> dict[str, object]:
        return {key: value for key, value in self._asdict().items() if value is not None}


def by_file(diagnostics: Iterable[Diagnostic], most: int | None, noun: str) -> list[str]:
    """Give each message once, after the names of its files. Past `most`, the rest are counted."""
    files: defaultdict[str, list[str]] = defaultdict(list)
    for each in diagnostics:
        files[each.message] += [quote_name(each.path)] if each.path else []
    found = list(files.items())
    texts = [f"{a_few(names)}: {text}" if names else text for text, names in found[:most]]
    if rest := [names for _, names in found[len(texts) :]]:
        more = counted(sum(len(names) or 1 for names in rest), f"more {noun}")
        where = list(dict.fromkeys(name for names in rest for name in names))
        texts.append(f"{more}, in {a_few(where)}" if where else more)
    return texts

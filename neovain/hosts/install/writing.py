"""Install and uninstall: a host's files and our record of them change in one transaction."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from neovain.edits.plan import Plan
from neovain.engine.check import Checks
from neovain.engine.files import LoadedFiles
from neovain.engine.transaction import EditOutcome, transaction
from neovain.hosts import state
from neovain.hosts.formats import Setting, UnusableSettings
from neovain.hosts.host import Host, InstallPlace, Part
from neovain.hosts.install import records
from neovain.hosts.install.merge import added, is_there
from neovain.hosts.install.plan import FileParts, revise
from neovain.hosts.install.records import Install, InstallRecords
from neovain.messages.errors import UsageError
from neovain.request import Settings
from neovain.store.commit import remove_empty
from neovain.store.paths import Workspace, is_under
from neovain.store.records import Journal
from neovain.text import BOM, Text
from neovain.text.drafts import Draft

_WORD = re.compile(r"""[^\s"'{}\[\],:=]+""")


class SettingsChange(NamedTuple):
    """One file's text before and after an install. None is no file."""

    path: str
    old: str | None
    new: str | None
    parts: list[Part]

    @property
    def status(self) -> str:
        return "created" if self.old is None else "removed" if self.new is None else "changed"

    def diff(self) -> str:
        """Settings hold secrets, so this has no context, and spells out only our own words."""
        ours = {word for part in self.parts for word in _WORD.findall(added("", part, None))}

        def masked(row: str) -> str:
            if row.startswith("@@"):
                return row
            return row[0] + _WORD.sub(lambda word: word[0] if word[0] in ours else "***", row[1:])

        old, new = ((text or "").splitlines() for text in (self.old, self.new))
        rows = [*unified_diff(old, new, n=0, lineterm="")]
        names = ["/dev/null" if text is None else self.path for text in (self.old, self.new)]
        return "\n".join([f"--- {names[0]}", f"+++ {names[1]}", *map(masked, rows[2:]), ""])


def install(
    host: Host, place: InstallPlace, *, is_removal: bool = False, dry_run: bool = False
) -> list[SettingsChange]:
    """Put a host's parts into its files, or take them out. Give the files that changed."""
    while (changes := _attempt(host, place, is_removal, dry_run)) is None:
        pass
    return changes


def _attempt(
    host: Host, place: InstallPlace, is_removal: bool, dry_run: bool
) -> list[SettingsChange] | None:
    """None if another install got in between."""
    settings = Settings.of({"diff": "summary", "dry_run": dry_run})
    workspace = Workspace(None) if dry_run else settings.workspace
    known = records.read()
    earlier = known.find(host.name, place)
    with _refusing(place.folder):
        parts = [] if is_removal and earlier else host.parts(place)
    plan = Plan(Workspace(None))
    for part in [*parts, *(earlier.parts if earlier else ())]:
        plan.add(workspace.resolve(part.path))
    plan.add_paths({records.path(): records.path()})
    changes: list[SettingsChange] | None = None
    spare: list[str] = []

    def edit(files: LoadedFiles) -> EditOutcome:
        nonlocal changes, spare
        if records.parse(files.drafts[records.path()].before) == known:
            changes = _draft(files.drafts, known, Install(host.name, place, parts), is_removal)
            spare = [] if dry_run else _draft_records(files.drafts[records.path()], known)
        flag = " --uninstall" if is_removal else ""
        return EditOutcome([f"install {host.name}{flag}"], Checks(syntax=None))

    with transaction(settings, action="install") as work:
        _forget(work.run(lambda: plan, edit).id, workspace.base)
        remove_empty(spare)
    return changes


def _forget(id: str | None, folder: str) -> None:
    """The journal's entry was needed only against a crash, and holds the user's secrets.

    Kept, `neovain log` would print them, and `neovain undo` would find it before the last edit.
    """
    if id:
        os.unlink(Journal().with_id(id, folder).source)


def _draft(
    drafts: dict[str, Draft], known: InstallRecords, this: Install, is_removal: bool
) -> list[SettingsChange]:
    """Draft the host's files, and bring `known` up to date."""
    earlier = known.find(this.host, this.place)
    others = [part for each in known.installs if each is not earlier for part in each.parts]
    everywhere = FileParts(earlier.parts if earlier else [], this.parts, others)
    changes = []
    for path, draft in drafts.items():
        own, old = everywhere.within(path), _content(draft.old)
        parts = own.recorded + own.wanted
        if not parts:
            continue
        with _refusing(path):
            if is_removal and not earlier:
                found = [part for part in own.wanted if is_there(old or "", part)]
                own = own._replace(recorded=found, wanted=[])
            new, original = revise(old, known.files.get(path), own)
        if original:
            known.files[path] = original
        else:
            known.files.pop(path, None)
        if new != old:
            _set(draft, new)
            changes.append(SettingsChange(path, old, new, parts))
            if old is None and isinstance(parts[0], Setting) and not this.place.is_project:
                draft.mode = 0o600  # the host will keep its keys there

    at = known.installs.index(earlier) if earlier else len(known.installs)
    known.installs[at : at + 1] = [] if is_removal else [this]
    return changes


def _draft_records(draft: Draft, known: InstallRecords) -> list[str]:
    """Give the folders of our making that no install needs any more, the outermost first."""
    if known.installs:
        state.ready()
    missing = {str(up) for path in known.files for up in Path(path).parents if not up.exists()}
    made = sorted({*known.folders, *missing})
    known.folders = [each for each in made if any(is_under(path, each) for path in known.files)]
    _set(draft, known.dumps() if known.installs else None)
    if known.installs:
        draft.mode = 0o600
    return [each for each in made if each not in known.folders]


def _content(text: Text | None) -> str | None:
    return None if text is None else text.content().removeprefix(BOM)


def _set(draft: Draft, content: str | None) -> None:
    like = draft.old or draft.blank
    if content is None:
        draft.new = None
    else:
        draft.new = Text.split(content)._replace(bom=like.bom, encoding=like.encoding)


@contextmanager
def _refusing(path: str | Path) -> Iterator[None]:
    try:
        yield
    except (UnusableSettings, RecursionError) as error:
        hint = "nothing was written; put that right and run this again"
        raise UsageError("config", f"{path}: {error}", hint) from None

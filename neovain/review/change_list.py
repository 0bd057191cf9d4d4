"""`:Neovain changes`: list what changed since each snapshot, and revert a file."""

import asyncio
import os

from neovain.messages.errors import EditFailed
from neovain.review import files
from neovain.review.plugin import PluginConnection
from neovain.review.snapshot import FolderSnapshot
from neovain.store.entry import FileChange


class ChangeList:
    """The service that lists, shows and reverts changed files."""

    def __init__(self, plugin: PluginConnection) -> None:
        self.snapshots: dict[str, FolderSnapshot] = {}
        """By provider or service. One stays after its run, until the next takes its place."""
        self._plugin = plugin
        self._listed: dict[str, tuple[FolderSnapshot, FileChange]] = {}

    async def on_list(self) -> None:
        self._listed, rows = {}, []
        for name, snapshot in [*self.snapshots.items()]:
            found = await asyncio.to_thread(snapshot.changes)
            heading = snapshot.title if found else f"{snapshot.title}: no changes"
            if snapshot.is_partial:
                heading += " (some files are too large or too many to follow)"
            rows.append({"text": heading})
            for file in found:
                self._listed[key := f"{name}:{file.path}"] = snapshot, file
                label = f"{file.status:8}{files.name_in(snapshot.folder, file.path)}"
                rows.append({"text": f"  {label}  +{file.added} -{file.removed}", "key": key})
        self._plugin.tell("changes.reload")
        self._plugin.tell("changes.list", rows=rows or [{"text": "No agent has run yet."}])

    async def on_show(self, key: str) -> None:
        snapshot, file = self._listed[key]
        summary = await asyncio.to_thread(files.summary, snapshot.folder, [file])
        sides = files.sides(snapshot.folder, file)
        self._plugin.tell("changes.show", agent=snapshot.title, summary=summary, file=sides)

    async def on_revert(self, key: str) -> None:
        """Refused if the file has changed since it was listed."""
        snapshot, file = self._listed[key]
        mode = file.old_mode if file.after is None else None
        back = file._replace(before=file.after, after=file.before, new_mode=mode)
        try:
            await asyncio.to_thread(files.write, snapshot.folder, [back], "revert")
        except EditFailed as error:
            if error.kind != "stale":
                raise
            name = files.name_in(snapshot.folder, file.path)
            self._plugin.notify(f"not reverted: {name} is unsaved, or changed after it was listed")
        finally:
            await self.on_list()

    async def on_saved(self, path: str, earlier: list[int]) -> None:
        """`earlier` is the size, seconds and nanoseconds before the user's write, if it existed."""
        stamp = (earlier[0], earlier[1] * 10**9 + earlier[2]) if earlier else None
        for snapshot in self.snapshots.values():
            snapshot.note_user_save(os.path.realpath(path), stamp)

"""The agents that run in this editor: start, stop, and keep them told."""

import asyncio
import shlex
import shutil
from collections import defaultdict
from pathlib import Path

from neovain.messages.errors import UsageError
from neovain.review import providers
from neovain.review.change_list import ChangeList
from neovain.review.files import name_in
from neovain.review.prompts import PromptQueue
from neovain.review.provider import Mention, Provider
from neovain.review.run import HostedRun
from neovain.review.snapshot import FolderSnapshot


class Agents:
    """The service behind `:Neovain open`, `stop` and `send`."""

    def __init__(self, prompts: PromptQueue, changes: ChangeList) -> None:
        self._plugin, self._prompts, self._changes = prompts.plugin, prompts, changes
        self._running: dict[str, tuple[Provider, HostedRun]] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._selected: list[int] = []

    async def on_open(self, name: str, arguments: str, folder: str) -> None:
        async with self._turns[name]:
            if name in self._running:
                return
            kind, words = providers.load(name), _split(arguments)
            if not shutil.which(kind.program):
                raise UsageError("missing", f"{kind.title} needs `{kind.program}` on PATH")
            snapshot = FolderSnapshot(kind.title, Path(folder).resolve())
            await asyncio.to_thread(snapshot.scan)
            run = HostedRun(name, self._prompts, snapshot, words)
            try:
                await run.open()
                await run.watcher.refresh(self._selected)
                launch = await (provider := kind(run)).start()
            except BaseException:
                await run.close()
                raise
            self._running[name], self._changes.snapshots[name] = (provider, run), snapshot
            self._plugin.tell(
                "terminal.start",
                name=name,
                command=[*launch.command],
                environment={**run.environment, **launch.environment},
                folder=str(run.folder),
            )

    async def on_stop(self, name: str | None = None) -> None:
        names = [name] if name else [*self._turns]
        for each in names:
            async with self._turns[each]:
                if each in self._running:
                    _, run = self._running.pop(each)
                    self._plugin.tell("terminal.close", name=each)
                    await run.close()

    async def on_send(self, path: str, lines: list[int]) -> None:
        real, span = str(Path(path).resolve()), (lines[0], lines[1]) if lines else None
        for provider, run in [*self._running.values()]:
            await provider.mention(Mention(real, name_in(run.folder, real), span))

    async def on_context(self, selected: list[int]) -> None:
        self._selected = selected
        for _, run in [*self._running.values()]:
            await run.watcher.refresh(selected)

    async def close(self) -> None:
        await asyncio.gather(*map(self.on_stop, self._running), return_exceptions=True)


def _split(arguments: str) -> list[str]:
    try:
        return shlex.split(arguments)
    except ValueError as error:
        raise UsageError("usage", f"bad arguments: {str(error).lower()}") from None

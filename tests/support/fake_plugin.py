"""The real run of an agent, with the test in place of the plugin, its user and the agent."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from pathlib import Path

import neovain
from neovain.review.prompts import PromptQueue
from neovain.review.provider import Context
from neovain.review.run import HostedRun
from neovain.review.snapshot import FolderSnapshot

NOTE = "The user changed your edit of a.txt; read it again."
COMMENTS = "The user rejected the edit, with comments:\na.txt:1 `one`: spell it out"


class Question:
    """A review or an approval on the user's screen. The answers are those of question.lua."""

    def __init__(self, prompts: PromptQueue, id: int, command: str = "", **_: object) -> None:
        self._prompts, self._id, self.command = prompts, id, command
        self.is_closed = False

    async def accept(self, amended: str | None = None) -> None:
        edits = [] if amended is None else [(1, amended.removesuffix("\n"))]
        await self._prompts.on_answer(self._id, choice="accept", unsaved=[], edits=edits)

    async def reject(self) -> None:
        await self._prompts.on_answer(self._id, choice="reject")

    async def comment(self) -> None:
        comments = [(1, 1, "one", "spell it out")]
        await self._prompts.on_answer(self._id, choice="review", comments=comments)

    async def allow(self, is_allowed: bool) -> None:
        await self._prompts.on_answer(self._id, choice="allow_once" if is_allowed else "deny_once")


class FakePlugin:
    """Takes the helper's calls. No editor listens, so there are no buffers."""

    address = ""

    def __init__(self) -> None:
        self.prompts = PromptQueue(self)
        self.questions, self.typed, self.notices = asyncio.Queue(), [], []
        self._shown = {}

    def tell(self, function: str, **given) -> None:
        if function == "question.show":
            self._shown[given["id"]] = question = Question(self.prompts, **given)
            self.questions.put_nowait(question)
        elif function == "question.withdraw" and given["id"] in self._shown:
            self._shown[given["id"]].is_closed = True
        elif function == "terminal.paste":
            self.typed.append(given["text"] + ("\r" if given["submit"] else ""))

    async def ask(self, function: str, **given) -> None:
        """The user has typed nothing in an open review."""

    def notify(self, message: str) -> None:
        self.notices.append(message)


class WatchedRun(HostedRun):
    """Adds only ways for a test to look."""

    def __init__(self, folder: Path) -> None:
        plugin = FakePlugin()
        super().__init__("test", plugin.prompts, FolderSnapshot("Test", folder.resolve()), [])
        self.questions, self.typed, self.notices = plugin.questions, plugin.typed, plugin.notices

    async def set_context(self, context: Context) -> None:
        self.watcher._read = lambda _: context
        await self.watcher.refresh([])

    async def proposed_texts(self) -> list[str | None]:
        return [*(await self._reviews[-1].current_texts()).values()]

    def placed_json(self, pattern: str) -> dict:
        [path] = [path for path in self._placed if path.match(pattern)]
        return json.loads(path.read_text())

    def journalled(self) -> list[bytes | None]:
        """What the journal's last edit in this folder wrote."""
        return [file.before for file in neovain.undo(folder=self.folder, dry_run=True).files]


def play(folder: Path, scenario: Callable[[WatchedRun], Awaitable[None]]) -> None:
    """Needs the `home` fixture. A notice that the scenario does not take fails the test."""

    async def main() -> None:
        run = WatchedRun(folder)
        try:
            await asyncio.wait_for(scenario(run), 20)
        finally:
            await run.close()
        assert run.notices == []

    asyncio.run(main())


async def call_hook(command: str, payload: dict, environment: dict) -> dict | None:
    pipe = asyncio.subprocess.PIPE
    shell = await asyncio.create_subprocess_shell(command, pipe, pipe, env=environment)
    output, _ = await shell.communicate(json.dumps(payload).encode())
    assert shell.returncode == 0
    return json.loads(output) if output else None


async def until(condition: Callable[[], object]) -> None:
    while not condition():
        await asyncio.sleep(0.01)

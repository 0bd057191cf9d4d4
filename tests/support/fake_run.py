"""A `Run` with no editor behind it: the test is the reviewer, and the agent too."""

import asyncio
import json
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path

from neovain.edits.patches import parse_patch
from neovain.review.provider import Context, Verdict
from neovain.text.drafts import Draft

NOTE = "the user changed this edit"


class Question:
    """A proposal, or a command that waits for approval."""

    def __init__(self, subject: object) -> None:
        self.subject = subject  # the new texts by path, or the command
        self.answer = asyncio.get_running_loop().create_future()
        self.is_journalled = False

    def accept(self, amended: str | None = None) -> None:
        texts = self.subject if amended is None else dict.fromkeys(self.subject, amended)
        self.answer.set_result(Verdict("accepted", texts=texts, is_amended=amended is not None))

    def reject(self, feedback: str = "") -> None:
        self.answer.set_result(Verdict("rejected", feedback))

    async def verdict(self) -> Verdict:
        return await self.answer

    async def current_texts(self) -> dict:
        return self.subject

    def withdraw(self) -> None:
        self.answer.set_result(Verdict("withdrawn"))

    async def written(self) -> str:
        self.is_journalled = True
        return NOTE if self.answer.done() and self.answer.result().is_amended else ""


class FakeRun:
    token, editor_pid = "a-made-up-token", 4242

    def __init__(self, folder: Path, scratch: Path, cleanup: AsyncExitStack) -> None:
        self.folder, self.scratch, self.cleanup = folder, scratch, cleanup
        self.arguments, self.environment = [], {}
        self.editor = Context()
        self.changes, self.questions = asyncio.Queue(), asyncio.Queue()
        self.typed, self.notices, self.placed, self.tasks = [], [], {}, []

    async def propose(self, edit) -> Question:
        operations = parse_patch(edit) if isinstance(edit, str) else edit
        paths = {name: self.folder / name for each in operations for name in each.names}
        drafts = {n: Draft(n, p.read_bytes() if p.exists() else None) for n, p in paths.items()}
        for operation in operations:
            operation.apply(drafts)
        return self._ask({str(paths[name]): each.new.content() for name, each in drafts.items()})

    async def approve(self, command: str, detail: str = "") -> bool:
        return await self._ask(command).answer

    def _ask(self, subject: object) -> Question:
        self.questions.put_nowait(question := Question(subject))
        return question

    async def context(self) -> Context:
        return self.editor

    async def contexts(self):
        while True:
            yield self.editor
            self.editor = await self.changes.get()

    def paste(self, text: str, submit: bool = False) -> None:
        self.typed.append(text + "\r" * submit)

    def notify(self, message: str) -> None:
        self.notices.append(message)

    def place(self, path: Path, content: str) -> None:
        self.placed[path] = content

    def spawn(self, work) -> None:
        self.tasks.append(asyncio.ensure_future(work))

    def placed_json(self, pattern: str) -> dict:
        [content] = [text for path, text in self.placed.items() if path.match(pattern)]
        return json.loads(content)


def play(folder: Path, scenario: Callable[[FakeRun], Awaitable[None]]) -> None:
    """Anything that failed in the background fails the test."""

    async def main() -> None:
        async with asyncio.timeout(20), AsyncExitStack() as cleanup:
            scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            run = FakeRun(folder.resolve(), scratch, cleanup)
            try:
                await scenario(run)
            finally:
                for task in run.tasks:
                    task.cancel()
                results = await asyncio.gather(*run.tasks, return_exceptions=True)
            assert not [each for each in results if isinstance(each, Exception)]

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

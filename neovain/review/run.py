"""The `Run` of provider.py: the shared layer, as one launch of an agent sees it."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Any

from neovain.editor import Editors, finding, review_client
from neovain.edits.patches import parse_patch
from neovain.engine.apply import apply
from neovain.engine.result import Result
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import EditFailed
from neovain.request import Cancellation
from neovain.review import files, temp_files
from neovain.review.context import ContextWatcher
from neovain.review.listeners import serve_lines
from neovain.review.prompts import PromptQueue
from neovain.review.proposals import Review
from neovain.review.provider import Context, Edit
from neovain.review.snapshot import FolderSnapshot
from neovain.review.tasks import Tasks
from neovain.store.entry import FileChange

_WARM_UP = FileChange("a.py", "changed", 1, 1, None, None, None, b"a\n", b"b\n")


class HostedRun:
    """One agent's reviews, approvals, context and temporary files."""

    def __init__(
        self, name: str, prompts: PromptQueue, snapshot: FolderSnapshot, arguments: Sequence[str]
    ) -> None:
        self.folder, self.arguments = snapshot.folder, arguments
        self.editor_pid = os.getppid()
        self.token = secrets.token_urlsafe(32)
        self.cleanup = AsyncExitStack()
        self.watcher = ContextWatcher(prompts.plugin.address, self.folder)
        self.scratch = self.cleanup.enter_context(temp_files.scratch())
        self.environment: Mapping[str, str] = {"NVIM": str(self.scratch / "nvim")}
        self._name, self._prompts, self._snapshot = name, prompts, snapshot
        self._always: dict[str, bool] = {}
        self._approving = asyncio.Lock()  # so that an "always" also answers those that are waiting
        self._tasks = Tasks(self.notify)
        self._reviews: list[Review] = []
        self._files = ExitStack()
        self._placed: dict[Path, Callable[[str], None]] = {}

    async def open(self) -> None:
        alias = self.environment["NVIM"]
        os.symlink(self._prompts.plugin.address, alias)
        await serve_lines(self, Path(alias + finding.REVIEW_SUFFIX), self._review_transaction)
        # The classifier and the parsers load on first use, which should not be the first review.
        self.spawn(asyncio.to_thread(files.summary, self.folder, [_WARM_UP]))

    async def close(self) -> None:
        """Placed files go first: an editor that is quitting does not wait long."""
        async with self.cleanup:
            self.cleanup.push_async_callback(self._tasks.close)
            self._files.close()
            for review in self._reviews:
                review.withdraw()
                await review.finish()

    async def propose(self, edit: Edit) -> Review:
        result = await asyncio.to_thread(self._dry_run, edit)
        review = await self._queue(result.entry.files, result.diagnostics, in_transaction=False)
        self._reviews.append(review)
        return review

    async def approve(self, command: str, detail: str = "") -> bool:
        async with self._approving:
            if command in self._always:
                return self._always[command]
            question = {"agent": self._snapshot.title, "command": command, "detail": detail}
            choice = (await self._prompts.ask("approval", **question))["choice"]
            is_allowed = choice in ("allow_once", "allow_always")
            if choice in ("allow_always", "deny_always"):
                self._always[command] = is_allowed
            return is_allowed

    async def context(self) -> Context:
        return self.watcher.latest

    def contexts(self) -> AsyncIterator[Context]:
        return self.watcher.follow()

    def paste(self, text: str, submit: bool = False) -> None:
        plain = "".join(char for char in text if char >= " " or char in "\n\t")
        self._prompts.plugin.tell("terminal.paste", name=self._name, text=plain, submit=submit)

    def notify(self, message: str) -> None:
        self._prompts.plugin.notify(f"{self._snapshot.title}: {message}")

    def place(self, path: Path, content: str) -> None:
        if (path := path.resolve()) not in self._placed:
            self._placed[path] = self._files.enter_context(temp_files.placed(path, self.notify))
            self._snapshot.ignore(str(path))
        self._placed[path](content)

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        return self._tasks.spawn(work)

    def _dry_run(self, edit: Edit) -> Result:
        try:
            return apply(edit, self.folder, dry_run=True)
        except EditFailed:
            # It was tried on any unsaved text, which the agent has not seen.
            operations = parse_patch(edit) if isinstance(edit, str) else edit
            paths = [os.path.realpath(self.folder / n) for each in operations for n in each.names]
            editors = Editors(self._prompts.plugin.address, str(self.folder), Cancellation())
            with editors.buffers(paths) as buffers:
                if buffers and buffers.unsaved:
                    name = files.name_in(self.folder, next(iter(buffers.unsaved)))
                    why = f"{name} has unsaved changes in the editor"
                    raise EditFailed("unsaved", why, "the user must save it first") from None
            raise

    async def _queue(
        self, changed: Sequence[FileChange], found: list[Diagnostic] | None, in_transaction: bool
    ) -> Review:
        summary = await asyncio.to_thread(files.summary, self.folder, changed, found)
        paths = {file.path for file in changed}
        for earlier in [review for review in self._reviews if paths.intersection(review.paths)]:
            if await earlier.finish() and earlier in self._reviews:
                self._reviews.remove(earlier)
        for file in changed:
            if file.before == files.read(file.path):  # else it stands for an unsaved buffer
                self._snapshot.remember(file)
        return Review(self._prompts, self._snapshot, changed, summary, in_transaction)

    async def _review_transaction(self, request: dict[str, Any]) -> object:
        """The other end of editor/review_client.py."""
        changed = review_client.unpacked(request["files"])
        diagnostics = [Diagnostic(*each) for each in request["diagnostics"]] or None
        review = await self._queue(changed, diagnostics, in_transaction=True)
        verdict = await review.verdict()
        return {
            "accepted": verdict.is_accepted,
            "feedback": verdict.feedback,
            "amended": review_client.packed(review.amended),
        }

"""An edit on its way through review, and what becomes of it afterwards."""

import asyncio
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from neovain.messages.errors import EditFailed
from neovain.review import files
from neovain.review.prompts import Answer, PromptQueue
from neovain.review.provider import Comment, Verdict
from neovain.review.snapshot import FolderSnapshot
from neovain.store.entry import FileChange

_POLL_SECONDS = 0.02


class Review:
    """The `Proposal` of provider.py. It joins the queue as it is made."""

    def __init__(
        self,
        prompts: PromptQueue,
        snapshot: FolderSnapshot,
        proposed: Sequence[FileChange],
        summary: str,
        in_transaction: bool,
    ) -> None:
        """An edit `in_transaction` finds changed files and buffers itself, as it commits."""
        self.paths = [file.path for file in proposed]
        self.final = [*proposed]
        """With the reviewer's changes."""
        self._proposed = [*proposed]
        self._prompts, self._in_transaction = prompts, in_transaction
        self._title, self._folder = snapshot.title, snapshot.folder
        self._key = os.urandom(4).hex()
        self._verdict = Verdict("withdrawn")  # unless the user answers
        self._is_finished = False
        self._finishing = asyncio.Lock()
        self._asking = asyncio.create_task(self._ask(summary))

    @property
    def amended(self) -> list[FileChange]:
        """The files that the reviewer changed, as they left them."""
        return [file for file in self.final if file not in self._proposed]

    async def verdict(self) -> Verdict:
        try:
            await asyncio.wait([self._asking])
        finally:
            self.withdraw()
        if not self._asking.cancelled():
            self._asking.result()
        return self._verdict

    def withdraw(self) -> None:
        self._asking.cancel()

    async def current_texts(self) -> Mapping[str, str | None]:
        if not self._asking.done():
            with suppress(UnicodeEncodeError):  # the agent's own version stands
                self._amend(await self._prompts.plugin.ask("review.edits", key=self._key) or [])
        return self._texts()

    async def written(self, wait: float = 0) -> str:
        deadline = time.monotonic() + wait
        while not (self._is_finished or self._is_on_disk()) and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
        async with self._finishing:
            was_refused = self._verdict.outcome == "rejected"
            if self._is_finished or (was_refused and not self._is_on_disk()):
                return ""
            found = [(file, files.read(file.path)) for file in self._proposed]
            made = [
                files.change(file.path, file.before, now)._replace(old_mode=file.old_mode)
                for file, now in found
                if now != file.before
            ]
            if not made:
                return ""
            self._is_finished = True
            self.withdraw()
            try:
                note = await asyncio.to_thread(self._record, made)
            finally:
                self._prompts.plugin.tell("changes.reload")
            if self._verdict.is_accepted and not self._is_on_disk():
                self._prompts.plugin.notify(f"{self._title} did not write what you accepted")
            return note

    async def finish(self) -> bool:
        """Journal a write that nobody reported, and stop expecting one. False while it is open."""
        if self._asking.done():
            if self._is_on_disk():
                await self.written()
            self._is_finished = True
        return self._is_finished

    async def commit(self) -> str:
        if not self._verdict.is_accepted:
            raise EditFailed("rejected", "the edit was not accepted")
        self._is_finished = True
        return (await asyncio.to_thread(files.write, self._folder, self.final, self._title)).report

    async def _ask(self, summary: str) -> None:
        if not self._proposed:
            self._verdict = Verdict("accepted")
        elif conflict := self._conflict([], "has unsaved changes in the editor"):
            self._verdict = self._refuse(conflict, "the user must save it first")
        else:
            answer = await self._prompts.ask(
                "review",
                key=self._key,
                agent=self._title,
                summary=summary,
                files=[files.sides(self._folder, file) for file in self._proposed],
            )
            self._verdict = self._verdict_of(answer)

    def _verdict_of(self, answer: Answer) -> Verdict:
        if answer["choice"] == "review":
            rows = answer["comments"]
            comments = [Comment(self.paths[index - 1], *rest) for index, *rest in rows]
            return Verdict("rejected", self._feedback(comments), comments)
        if answer["choice"] != "accept":
            return Verdict("rejected")
        if conflict := self._conflict(answer["unsaved"], "changed during the review"):
            return self._refuse(conflict, "read it again")
        try:
            self._amend(answer["edits"])
        except UnicodeEncodeError as error:
            why = f"{error.encoding} cannot hold the {error.object[error.start]!r} typed in review"
            return self._refuse(why, "propose it again")
        return Verdict("accepted", texts=self._texts(), is_amended=self.final != self._proposed)

    def _conflict(self, unsaved: list[str], problem: str) -> str | None:
        if self._in_transaction:
            return None
        touched = {*map(os.path.realpath, unsaved)}
        for file in self._proposed:
            if file.path in touched or files.read(file.path) != file.before:
                return f"{self._name(file.path)} {problem}"
        return None

    def _refuse(self, why: str, advice: str) -> Verdict:
        self._prompts.plugin.notify(f"not applied: {why}")
        return Verdict("rejected", f"The edit was not applied: {why}; {advice}.")

    def _amend(self, edits: list[tuple[int, str]]) -> None:
        for index, text in edits:
            file, lines = self._proposed[index - 1], text.split("\n") if text else []
            is_same = text == "\n".join(files.shown(file.path, file.after).lines)
            self.final[index - 1] = file if is_same else files.with_lines(file, lines)

    def _texts(self) -> dict[str, str | None]:
        texts = {file.path: files.text_of(file.path, file.after) for file in self.final}
        return {path: text and text.content() for path, text in texts.items()}

    def _is_on_disk(self) -> bool:
        return all(
            files.read(asked.path) in (asked.after, final.after)
            for asked, final in zip(self._proposed, self.final, strict=True)
        )

    def _record(self, made: list[FileChange]) -> str:
        """Journal what the host made, then see that the reviewer's version is what stays."""
        files.journal(self._folder, made, self._title)
        if not self._verdict.is_accepted:
            return ""
        notes, repairs = [], []
        for asked, final in zip(self._proposed, self.final, strict=True):
            now, name = files.read(asked.path), self._name(asked.path)
            if now not in (asked.after, final.after):
                notes.append(f"{name} now differs from what the user accepted; read it again.")
            elif final != asked:
                notes.append(f"The user changed your edit of {name}; read it again.")
                if now != final.after:
                    repairs.append(files.change(asked.path, now, final.after))
        if repairs:
            files.write(self._folder, repairs, "the reviewer's changes")
        return "\n".join(notes)

    def _feedback(self, comments: list[Comment]) -> str:
        rows = [f"{self._name(c.path)}:{c.line} `{c.code.strip()}`: {c.text}" for c in comments]
        return "\n".join(["The user rejected the edit, with comments:", *rows]) if rows else ""

    def _name(self, path: str) -> str:
        return files.name_in(self._folder, path)

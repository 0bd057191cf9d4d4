"""One edit's review, which Claude Code spreads over its IDE channel and two hooks."""

import asyncio
import os

from neovain.edits.patches import Write
from neovain.messages.errors import NeovainError
from neovain.review.provider import Proposal, Run

_TRIES, _PAUSE = 40, 0.05


class EditReviews:
    """The open reviews, by path."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._proposals: dict[str, Proposal] = {}
        self._objections: dict[str, asyncio.Future[str]] = {}

    async def review(self, path: str, content: str) -> list[str] | None:
        """Give the answer to `openDiff`, or None if the answer has to come another way."""
        path = os.path.realpath(path)
        try:
            proposal = self._proposals[path] = await self._run.propose([Write(path, content)])
        except NeovainError as error:
            self._run.notify(f"answer Claude Code in its own prompt: {error}")
            return None
        verdict = await proposal.verdict()
        if verdict.is_accepted:
            # Any difference, even in line endings, is reported to the model as the user's.
            return ["FILE_SAVED", verdict.texts[path] or "" if verdict.is_amended else content]
        if verdict.feedback:  # a rejected diff has no room for words, and would end the turn
            if await self._object(path, verdict.feedback):
                return None
            self._run.notify(f"Claude Code ran no hook, so it was not told: {verdict.feedback}")
        return ["DIFF_REJECTED"]

    async def objection(self, path: str) -> str:
        """Wait until the reviewer rejects the edit of this file, and has something to say."""
        objection = self._objections[os.path.realpath(path)] = asyncio.Future[str]()
        return await objection

    async def written(self, path: str) -> str:
        proposal = self._proposals.pop(os.path.realpath(path), None)
        return await proposal.written() if proposal else ""

    async def _object(self, path: str, feedback: str) -> bool:
        """The hook is a new process, and may arrive after a quick verdict."""
        for _ in range(_TRIES):
            if (waiting := self._objections.pop(path, None)) and not waiting.done():
                waiting.set_result(feedback)
                return True
            await asyncio.sleep(_PAUSE)
        return False

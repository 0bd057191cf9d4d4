"""The queue of questions for the user: edits to review and commands to approve."""

import asyncio
from itertools import count
from typing import Any

from neovain.review.wire import PluginConnection

Answer = dict[str, Any]
"""From question.lua. Its `choice` is "closed" if the user made none."""


class PromptQueue:
    def __init__(self, wire: PluginConnection) -> None:
        self.wire = wire
        self._turn = asyncio.Lock()
        self._numbers = count(1)
        self._open: dict[int, asyncio.Future[Answer]] = {}

    async def ask(self, kind: str, **question: object) -> Answer:
        """Have the Lua module `kind` show a question in its turn. Cancelling takes it back."""
        number = next(self._numbers)
        self._open[number] = asyncio.get_running_loop().create_future()
        self._count()
        try:
            async with self._turn:
                self.wire.tell("question.show", id=number, kind=kind, **question)
                return await self._open[number]
        finally:
            del self._open[number]
            self.wire.tell("question.withdraw", id=number)
            self._count()

    async def on_answer(self, id: int, **answer: Any) -> None:
        if (awaited := self._open.get(id)) and not awaited.done():
            awaited.set_result(answer)

    async def close(self) -> None:
        for number in self._open:
            await self.on_answer(number, choice="closed")

    def _count(self) -> None:
        self.wire.tell("question.count", waiting=max(len(self._open) - 1, 0))


class Approvals:
    """One run's answers about commands."""

    def __init__(self, prompts: PromptQueue, title: str) -> None:
        self._prompts, self._title = prompts, title
        self._always: dict[str, bool] = {}
        self._turn = asyncio.Lock()  # so that an "always" also answers those that are waiting

    async def ask(self, command: str, detail: str) -> bool:
        async with self._turn:
            if command in self._always:
                return self._always[command]
            answer = await self._prompts.ask(
                "approval", agent=self._title, command=command, detail=detail
            )
            is_allowed = answer["choice"] in ("allow_once", "allow_always")
            if answer["choice"] in ("allow_always", "deny_always"):
                self._always[command] = is_allowed
            return is_allowed

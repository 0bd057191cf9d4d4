"""The queue of questions for the user: edits to review and commands to approve."""

import asyncio
from itertools import count
from typing import Any

from neovain.review.plugin import PluginConnection

Answer = dict[str, Any]
"""From question.lua. Its `choice` is "closed" if the user made none."""


class PromptQueue:
    """Shows one question at a time, in the order of asking."""

    def __init__(self, plugin: PluginConnection) -> None:
        self.plugin = plugin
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
                self.plugin.tell("question.show", id=number, kind=kind, **question)
                return await self._open[number]
        finally:
            del self._open[number]
            self.plugin.tell("question.withdraw", id=number)
            self._count()

    async def on_answer(self, id: int, **answer: Any) -> None:
        if (awaited := self._open.get(id)) and not awaited.done():
            awaited.set_result(answer)

    async def close(self) -> None:
        for number in self._open:
            await self.on_answer(number, choice="closed")

    def _count(self) -> None:
        self.plugin.tell("question.count", waiting=max(len(self._open) - 1, 0))

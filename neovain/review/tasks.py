"""Background work whose failure the user should hear of."""

import asyncio
import traceback
from collections.abc import Callable, Coroutine
from typing import Any

from neovain.messages.errors import NeovainError


class Tasks:
    """Holds running tasks, reports their failures, and cancels the rest at its close."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._running: set[asyncio.Task[object]] = set()

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finish)
        return task

    async def close(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _finish(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, NeovainError):
            self._notify("; ".join([error.message, *error.hints]))
        elif error:
            traceback.print_exception(error)
            self._notify(f"internal error: {error!r}; see :Neovain health")

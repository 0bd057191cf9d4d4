"""A provider without an agent, for tests and as a model for new ones.

Its terminal is a shell. There, `sh .fake-agent` plays the agent: it reads one request as JSON and
prints the answer.
"""

from pathlib import Path
from typing import Any

from neovain.messages.errors import NeovainError
from neovain.review.context import as_text
from neovain.review.listeners import serve_hook
from neovain.review.provider import Launch, Provider


class Fake(Provider):
    """Takes patches, commands and requests for context through one hook."""

    title = "Fake"
    program = "sh"

    async def start(self) -> Launch:
        hook = await serve_hook(self.run, self._answer, fallback={"outcome": "rejected"})
        self.run.place(self.run.folder / ".fake-agent", f"exec {hook}\n")
        return Launch([self.program, *self.run.arguments], {"PS1": "fake> "})

    async def _answer(self, request: dict[str, Any]) -> object:
        if "command" in request:
            return {"allowed": await self.run.approve(request["command"])}
        if "patch" not in request:
            return {"context": as_text(await self.run.context())}
        try:
            return await self._edit(request["patch"], request.get("writes"))
        except NeovainError as error:
            return {"outcome": "failed", "feedback": str(error)}

    async def _edit(self, patch: str, writes: dict[str, str] | None) -> object:
        """With `writes`, it acts as a host that writes its own texts once it is allowed to."""
        proposal = await self.run.propose(patch)
        verdict = await proposal.verdict()
        feedback = verdict.feedback
        if verdict.is_accepted and writes:
            for name, text in writes.items():
                Path(self.run.folder, name).write_text(text, "utf-8")
            feedback = await proposal.written()
        elif verdict.is_accepted:
            await proposal.commit()
        return {"outcome": verdict.outcome, "feedback": feedback}


PROVIDER = Fake

"""What a provider is, and what it is given. Everything runs on the helper's asyncio loop.

A provider translates between one agent program and a `Run`. It is the subclass of `Provider` that
the module `providers/NAME.py` calls `PROVIDER`, or that another package names in the entry point
group `neovain.providers`. `providers/fake.py` is a short example, and `listeners.py` has servers.
"""

from abc import ABC, abstractmethod
from asyncio import Task
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from neovain.edits.patches import Operation

Edit = str | Sequence[Operation]
"""As for `neovain.apply`: a patch, or a list of `Replacement` and `Write`."""

# For a host whose refusals must give the model a reason.
DENIED = "The user denied this command."
REJECTED = "The user rejected this edit."
GONE = "The editor that reviews this has gone."


class Launch(NamedTuple):
    """The agent's own interface, which runs in a terminal split, in the run's folder."""

    command: Sequence[str]
    environment: Mapping[str, str] = {}
    """On top of the editor's and of `Run.environment`."""


class Comment(NamedTuple):
    """What the reviewer wrote on one line."""

    path: str
    line: int
    """From 1."""
    code: str
    """What stands on that line."""
    text: str


@dataclass(frozen=True)
class Verdict:
    """How a review ended."""

    outcome: Literal["accepted", "rejected", "withdrawn"]
    """Rejected also stands for a closed review, a changed file and an editor that has gone."""
    feedback: str = ""
    """For the model: the comments, or why it could not be accepted. Empty for a plain no."""
    comments: Sequence[Comment] = ()
    texts: Mapping[str, str | None] = field(default_factory=dict)
    """If accepted, the whole text of each file by real path; None for one that is to go."""
    is_amended: bool = False
    """The reviewer changed the proposal, so `texts` is not what the agent asked for."""

    @property
    def is_accepted(self) -> bool:
        return self.outcome == "accepted"


class Proposal(Protocol):
    """An edit that is in the review queue. Nothing is written until the host or `commit` does."""

    @property
    def paths(self) -> Sequence[str]:
        """Real paths."""

    async def verdict(self) -> Verdict:
        """Wait for the reviewer. Cancelling the wait withdraws the proposal."""

    async def current_texts(self) -> Mapping[str, str | None]:
        """As `Verdict.texts`, with the reviewer's changes so far."""

    def withdraw(self) -> None:
        """Close the review, as the agent's own prompt was answered. Harmless to repeat."""

    async def written(self, wait: float = 0) -> str:
        """Check and journal what the host wrote, also after `withdraw`. Harmless to repeat.

        For a host that does not say when it has written, `wait` is how many seconds that may
        take. If the host wrote its own text and the reviewer had amended it, the reviewer's is
        put in its place. Gives a note for the model, empty if all is as the agent proposed.
        """

    async def commit(self) -> str:
        """Write an accepted proposal, for a host that does not. Gives the engine's report."""


class Position(NamedTuple):
    """Both count from 0, and `character` in UTF-16 units, as in LSP."""

    line: int
    character: int


class Selection(NamedTuple):
    """The selected text of the active file."""

    start: Position
    end: Position
    """Just after the last character. With nothing selected, both are the cursor."""
    text: str


class Diagnostic(NamedTuple):
    """One of the editor's diagnostics, in LSP's terms."""

    path: str
    start: Position
    end: Position
    severity: Literal["Error", "Warning", "Information", "Hint"]
    message: str
    source: str


class Context(NamedTuple):
    """What the user has open inside the run's folder. Paths are real."""

    files: Sequence[str] = ()
    """The active one first, then the latest used."""
    active: str | None = None
    selection: Selection | None = None
    """In the active file. It outlasts the move to the agent's terminal."""
    diagnostics: Sequence[Diagnostic] = ()


class Mention(NamedTuple):
    """A file, or some lines, that the user sends to the agent."""

    path: str
    """Real."""
    name: str
    """From the run's folder."""
    lines: tuple[int, int] | None = None
    """The first and last, from 1."""


class Run(Protocol):
    """One launch of an agent, from `:Neovain open` until its terminal or the editor ends."""

    folder: Path
    """The project's real path."""
    arguments: Sequence[str]
    """What the user typed after the provider's name, for the agent's command line."""
    environment: Mapping[str, str]
    """Add this to any process of the agent that you start, so its neovain edits are reviewed."""
    editor_pid: int
    token: str
    """A fresh secret."""
    scratch: Path
    """A private folder with a short path, removed when the run ends."""
    cleanup: AsyncExitStack
    """Unwound when the run ends."""

    async def propose(self, edit: Edit) -> Proposal:
        """Queue an edit for review. Raises NeovainError, worded for the model, if it cannot apply.

        Paths are absolute or count from `folder`.
        """

    async def approve(self, command: str, detail: str = "") -> bool:
        """Ask whether a command may run. "Always" is remembered here, for the same command.

        Cancelling the wait closes the prompt.
        """

    async def context(self) -> Context:
        """The editor as it last reported. `context.as_text` words it for a model."""

    def contexts(self) -> AsyncIterator[Context]:
        """The context now, and again whenever it changes."""

    def paste(self, text: str, submit: bool = False) -> None:
        """Type into the agent's prompt; with `submit`, press Enter after it."""

    def notify(self, message: str) -> None:
        """Tell the user of a problem."""

    def place(self, path: Path, content: str) -> None:
        """Write a file outside `scratch`, with mode 0600 if it is new and 0700 for new folders.

        What was there is put back when the run ends, or by the next helper after a crash.
        """

    def spawn(self, work: Coroutine[Any, Any, object]) -> Task[object]:
        """Run in the background until cancelled or the run ends. The user is told if it fails."""


class Provider(ABC):
    """Translates between one agent program and a `Run`."""

    title: ClassVar[str]
    """Such as "Claude Code"."""
    program: ClassVar[str]
    """What must be on PATH."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @abstractmethod
    async def start(self) -> Launch:
        """Open the agent's channel. A NeovainError is shown to the user."""

    async def mention(self, mention: Mention) -> None:
        """Put a file or some lines into the agent's prompt, without submitting it."""
        lines = "#L{}-{}".format(*mention.lines) if mention.lines else ""
        self.run.paste(f"@{mention.name}{lines} ")

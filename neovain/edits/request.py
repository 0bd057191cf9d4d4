"""A call that has steps."""

from collections.abc import Sequence
from typing import Unpack

from neovain.edits.steps.step import parse_step, split_script
from neovain.errors import UsageError
from neovain.request import Options, Path, Settings, names_of
from neovain.text import Text

MAX_STEPS = 10_000


class Request(Settings):
    """Files and steps, with their settings."""

    def __init__(
        self, files: Path | Sequence[Path], steps: str | Sequence[str], **options: Unpack[Options]
    ) -> None:
        super().__init__(**options)
        self.files = names_of(files)
        sources = split_script(Text.split(steps).lines) if isinstance(steps, str) else steps
        if not self.files or not sources:
            raise UsageError("usage", "need FILE and at least one STEP (see --help)")
        if len(sources) > MAX_STEPS:
            message = f"{len(sources)} steps are over the limit of {MAX_STEPS}"
            raise UsageError("limit", message, "repeat an edit with :g or :%s, or split the call")
        self.steps = [parse_step(number, source) for number, source in enumerate(sources, 1)]

    def seconds_for(self, size: int, files: int) -> float:
        return super().seconds_for(size, files) + len(self.steps) // 50

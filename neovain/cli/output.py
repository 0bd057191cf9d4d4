"""Print results and errors: plain for a program, coloured for a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from neovain.messages.errors import EditFailed, NeovainError
from neovain.messages.wording import as_bytes

if TYPE_CHECKING:
    from rich.progress import Progress

    from neovain.engine.result import Result

_STYLES = {
    r"^\+.*|^  \+\d+:.*": "green",
    r"^-.*|^  -\d+:.*": "red",
    r"^@@.*": "cyan",
    r"^(?:---|\+\+\+) .*": "bold default",
    r"^ *(?:WARNING|warning):.*": "yellow",
    r"^(?:FAILED|neovain:)": "bold red",
}


def show_result(result: "Result", as_json: bool) -> None:
    if as_json:
        show_json({"ok": True, **result.as_dict()})
    else:
        write(sys.stderr, result.stderr)
        write(sys.stdout, str(result))


def show_error(error: NeovainError, as_json: bool) -> None:
    if as_json:
        show_json({"ok": False, "error": error.as_dict()})
    else:
        write(sys.stderr, f"{'' if isinstance(error, EditFailed) else 'neovain: '}{error}\n")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """Appears on a terminal, once the work has proved long, and leaves no trace."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    started = time.monotonic()
    bars: list[Progress] = []

    def show(what: str, done: int, total: int) -> None:
        if not bars and (time.monotonic() - started > 0.3 or total >= 1000):
            from rich.console import Console
            from rich.progress import Progress

            bars.append(stack.enter_context(Progress(console=Console(stderr=True), transient=True)))
            bars[0].add_task(what)
        for bar in bars:
            bar.update(bar.task_ids[0], description=what, completed=done, total=total)

    with ExitStack() as stack:
        yield show


def write(stream: TextIO | None, text: str) -> None:
    """Always UTF-8, and a file's invalid bytes as they are, so that the diff applies."""
    if not stream or not text:
        return
    with suppress(OSError):  # a reader that went away does not undo the edit
        if stream.isatty():
            _write_coloured(stream, text)
            return
        stream.buffer.write(as_bytes(text))
        stream.buffer.flush()


def _write_coloured(stream: TextIO, text: str) -> None:
    from rich.console import Console
    from rich.text import Text

    # A file's own escape sequences must not drive the terminal.
    styled = Text(text.encode("utf-8", "replace").decode().replace("\x1b", "^["))
    for pattern, style in _STYLES.items():
        styled.highlight_regex(f"(?m){pattern}", style)
    Console(file=stream, soft_wrap=True).print(styled, end="")


def show_json(document: dict[str, object]) -> None:
    import json

    write(sys.stdout, json.dumps(document, separators=(",", ":")) + "\n")

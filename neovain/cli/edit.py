"""`neovain FILE STEP...`, once its options are known."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Unpack

from neovain.cli import SUBCOMMANDS
from neovain.cli.input import read_input
from neovain.cli.output import progress_bar, show_result
from neovain.edits.script.request import Request
from neovain.messages.errors import EditFailed, UsageError
from neovain.messages.wording import quote
from neovain.request import Options, Settings

if TYPE_CHECKING:
    from neovain.engine.result import Result
    from neovain.nvim.process import Process

_NEW_FILE_SECONDS = 2
_SYNONYMS = {
    **dict.fromkeys(["status", "history", "diff", "list"], "log"),
    "revert": "undo",
    "patch": "apply",
    "show": "outline",
    "check": "doctor",
}


def edit(
    words: list[str], script: str | None = None, as_json: bool = False, **options: Unpack[Options]
) -> None:
    files, given = _files_and_steps(words)
    if given and script is not None:
        raise UsageError("usage", "give steps as arguments or with --script, not both")
    with progress_bar() as options["progress"]:
        settings = Settings.of(options)
        steps = given or (_read_steps(script, files[0], settings) if files else "")
        result = _run(Request.of(files, steps, settings))
    show_result(result, as_json)


def _run(request: Request) -> "Result":
    started = _start_neovim() if request.needs_neovim() else None  # it starts while we import

    from neovain.engine.edit import Engine

    files = request.files
    with Engine(keep_spare=False, started=started) as engine:
        try:
            return engine.run(request)
        except UsageError as error:
            if error.kind == "no_such_file" and _may_be_subcommand(files[0]):
                error.hints.append(_nearest_subcommand(files[0]))
            if error.kind != "no_nvim" or os.environ.get("NEOVAIN_NVIM"):
                raise
            from neovain.cli.setup import offer_install

            if not offer_install():
                raise
            return engine.run(request)


def _start_neovim() -> "Process | None":
    from neovain.nvim.find import candidates
    from neovain.nvim.process import Process

    with suppress(OSError, StopIteration):  # the engine meets the problem again, and reports it
        return Process(next(candidates()))
    return None


def _files_and_steps(words: list[str]) -> tuple[list[str], list[str]]:
    if words[:1] == ["--"]:
        return words[1:2], words[2:]
    end = words.index("--") if "--" in words else len(words)
    count = min(1, end)
    while count < end and _names_file(words[count]):
        count += 1
    return words[:count], words[count:end] + words[end + 1 :]


def _names_file(word: str) -> bool:
    if word == "." or not os.path.exists(word):
        return False
    if word.strip("./") and ("." in word or "/" in word or os.path.isdir(word)):
        return True
    hint = f"write ./{word} for the file, or put -- before the steps"
    raise UsageError("usage", f"{quote(word)} could be a FILE or a STEP", hint)


def _read_steps(script: str | None, first: str, settings: Settings) -> str:
    """A mistyped subcommand looks like a new file whose steps are still to come."""
    if script is not None or not _may_be_subcommand(first):
        return read_input(script, "the script", settings)
    with suppress(EditFailed):
        if steps := read_input(None, "the script", settings, _NEW_FILE_SECONDS):
            return steps
    raise UsageError("usage", f"{first} is no subcommand, and no file", _nearest_subcommand(first))


def _may_be_subcommand(word: str) -> bool:
    return word.isalpha() and word.islower() and not os.path.lexists(word)


def _nearest_subcommand(word: str) -> str:
    from difflib import get_close_matches

    nearest = _SYNONYMS.get(word) or get_close_matches(word, SUBCOMMANDS, 1, cutoff=0)[0]
    return f"nearest: neovain {nearest}; `neovain help` lists them all"

"""Ask git about a folder, in a way that lets the repository's config run nothing."""

import os
import subprocess
import threading
from collections.abc import Sequence

from neovain.store.projects import is_checkout
from neovain.system.deadline import checkpoint
from neovain.system.programs import on_path

_POLL_SECONDS = 0.05
# Reading the index starts the file-system monitor. Older versions take `false` for a program.
_OPTIONS = ["--no-pager", "-c", "core.fsmonitor="]
# A partial clone would fetch a missing .gitignore, with the commands that its config names.
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
# Inside a git hook, these would speak of another repository.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def listed_names(folder: str) -> list[str] | None:
    """What is tracked or not ignored. None if git cannot say, or ignores the folder itself."""
    check_ignore = ["check-ignore", "--quiet", "--no-index", "."]
    if not is_checkout(folder) and _ask(folder, check_ignore) is not None:
        return None
    return _ask(folder, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])


def generated_marks(folder: str, names: Sequence[str]) -> dict[str, bool]:
    """The names for which .gitattributes sets `linguist-generated`, or unsets it."""
    fields = _ask(folder, ["check-attr", "-z", "--stdin", "linguist-generated"], names) or []
    marks = zip(fields[::3], fields[2::3], strict=True)
    return {name: value in ("set", "true") for name, value in marks if value != "unspecified"}


def _ask(folder: str, arguments: list[str], names: Sequence[str] = ()) -> list[str] | None:
    if not (program := on_path("git")):
        return None
    environment = {k: v for k, v in os.environ.items() if k not in _OF_A_HOOK} | _VARIABLES
    with subprocess.Popen(
        [program, *_OPTIONS, *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as git:
        answers: list[bytes] = []
        sent = b"".join(os.fsencode(name) + b"\0" for name in names)
        talking = threading.Thread(target=lambda: answers.append(git.communicate(sent)[0]))
        talking.start()
        try:
            while talking.is_alive():
                talking.join(_POLL_SECONDS)
                checkpoint()
        finally:
            git.kill()
            talking.join()
    return None if git.returncode else os.fsdecode(answers[0]).split("\0")[:-1]

"""Run ruff on copies of files, in a folder where it finds no settings."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from subprocess import PIPE, Popen, TimeoutExpired

from neovain.messages.errors import EditFailed
from neovain.store.scratch import scratch_folder
from neovain.system.deadline import checkpoint

_POLL_SECONDS = 0.05


@contextmanager
def running(
    arguments: Sequence[str], folder: str
) -> Iterator[Callable[[], tuple[int, bytes, bytes]]]:
    """Start it. The result waits for its exit code, its output and its errors."""

    def wait() -> tuple[int, bytes, bytes]:
        while True:
            try:
                output, errors = ruff.communicate(timeout=_POLL_SECONDS)
            except TimeoutExpired:
                checkpoint()
            else:
                return ruff.returncode, output, errors

    command = [_program(), *arguments, "--isolated", "--no-cache", "--no-respect-gitignore", "."]
    # Its own variables could send the output to a file, or change the rules.
    env = {name: value for name, value in os.environ.items() if not name.startswith("RUFF_")}
    with Popen(command, cwd=folder, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE) as ruff:
        try:
            yield wait
        finally:
            ruff.kill()


def formatted(texts: list[tuple[str, list[str]]], options: Sequence[str]) -> list[list[str]]:
    """Each text has its file's name. One that ruff cannot read comes back as it is."""
    with scratch_folder() as folder:
        paths = [
            os.path.join(folder, f"{n}.py{'i' * name.endswith('.pyi')}")
            for n, (name, _) in enumerate(texts)
        ]
        for path, (_, lines) in zip(paths, texts, strict=True):
            with open(path, "wb") as file:
                file.write("\n".join([*lines, ""]).encode(errors="surrogatepass"))
        with running(["format", "--config", "format.line-ending='lf'", *options], folder) as wait:
            wait()
        results = []
        for path in paths:
            with open(path, "rb") as result:
                results.append(result.read().decode(errors="surrogatepass").split("\n")[:-1])
    return results


def _program() -> str:
    from ruff import find_ruff_bin  # type: ignore[import-untyped]

    try:
        return str(find_ruff_bin())
    except FileNotFoundError:
        raise EditFailed("server", "ruff is not installed", "install neovain again") from None

"""Put a Neovim into a folder, whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from neovain.messages.errors import UsageError
from neovain.nvim.download import INSTALL_IT_YOURSELF, DownloadRequest, Progress, Source
from neovain.nvim.find import program_in
from neovain.nvim.installed import InstalledNvim, identify

# Replacing a folder deletes all it holds, so only folders that carry this file are replaced.
_MARKER = ".fetched-by-neovain"


def fetched(folder: Path, series: str) -> InstalledNvim | None:
    """Return the Neovim in `folder`, if it runs and belongs to `series`."""
    nvim = identify(program_in(str(folder)))
    return nvim if nvim and nvim.series == series else None


def fetch(
    folder: Path, series: str, source: Source, progress: Progress, *, force: bool = False
) -> InstalledNvim:
    """Make `folder` hold a Neovim of `series`, or raise UsageError and leave it as it was."""
    try:
        folder = folder.resolve()
        with scratch_beside(folder) as scratch:
            # Another process may have done the work while this one waited for the lock.
            if not force and (nvim := fetched(folder, series)):
                return nvim
            refuse_foreign(folder)
            staged = source(DownloadRequest(series, folder, scratch, progress))
            nvim = _require_running(staged, series)
            put_in_place(staged, folder, scratch)
            return nvim._replace(program=program_in(str(folder)))
    except OSError as error:
        raise UsageError(
            "fetch_failed",
            f"cannot install Neovim in {folder}: {error.strerror or error}",
            "choose another folder with `neovain setup --into DIR`, then set NEOVAIN_NVIM",
        ) from error


@contextmanager
def scratch_beside(folder: Path) -> Iterator[Path]:
    """Lock `folder` and lend a working folder on its file system, so that a rename is atomic."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = folder.parent / f".{folder.name}.partial"
    with FileLock(folder.parent / f".{folder.name}.lock"):
        shutil.rmtree(scratch, ignore_errors=True)  # left by a fetch that was killed
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def put_in_place(staged: Path, folder: Path, scratch: Path) -> None:
    (staged / _MARKER).touch()
    if folder.exists():
        folder.rename(scratch / "replaced")
    staged.rename(folder)


def refuse_foreign(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise UsageError(
            "folder_in_use",
            f"{folder} holds files that neovain did not put there",
            "move them away, or name a new folder with `neovain setup --into DIR`",
        )


def _require_running(staged: Path, series: str) -> InstalledNvim:
    if nvim := fetched(staged, series):
        return nvim
    raise UsageError(
        "fetch_failed",
        f"the Neovim {series} that was fetched does not run on this machine",
        INSTALL_IT_YOURSELF,
    )

"""Neovim and its libraries from conda-forge. rattler checks each package's SHA-256."""

import asyncio
from pathlib import Path

import rattler
from rattler.exceptions import GatewayError, InstallerError, IoError, SolverError

from neovain.nvim.download import DownloadRequest, Progress

# This build breaks with newer libraries, which its own metadata allows.
_EXTRA_SPECS = {"0.9": ["unibilium 2.1.1.*", "libtree-sitter <0.25"]}


def install(request: DownloadRequest) -> Path:
    """Install the packages inside the scratch folder, and return their prefix."""
    try:
        return asyncio.run(_install(request))
    except (GatewayError, InstallerError, IoError, SolverError) as error:
        raise request.failure(error) from error


async def _install(request: DownloadRequest) -> Path:
    client = rattler.Client(timeout=300)  # seconds for a whole download, on a slow line too
    packages = await rattler.solve(
        ["conda-forge"],
        [f"nvim =={request.version}", *_EXTRA_SPECS.get(request.series, [])],
        gateway=rattler.Gateway(cache_dir=request.scratch / "index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    size = sum(package.size or 0 for package in packages)
    staged = request.scratch / "prefix"
    await rattler.install(
        packages,
        staged,
        # Packages have their folder's path written into them: give the one they will end up in.
        alternative_target_prefix=request.destination,
        cache_dir=request.scratch / "packages",
        client=client,
        reporter=_ProgressReporter(request.progress, size),  # type: ignore[abstract]  # no-op defaults
    )
    return staged


class _ProgressReporter(rattler.InstallerReporter):
    """Add parallel downloads up into one figure."""

    def __init__(self, progress: Progress, expected: int) -> None:
        self._progress = progress
        self._expected = expected
        self._received: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._received[download_idx] = progress
        self._progress(sum(self._received.values()), self._expected)

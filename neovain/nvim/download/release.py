"""Neovim's official release archives, checked against the SHA-256 published with them."""

import hashlib
import shutil
import tarfile
from pathlib import Path
from typing import NotRequired, TypedDict

import httpx

from neovain.messages.errors import UsageError
from neovain.nvim.download import INSTALL_IT_YOURSELF, MACHINE, DownloadRequest

_RELEASES = "https://api.github.com/repos/neovim/neovim/releases"

# Each platform's archive, then what older releases have in its place.
_ARCHIVES = {
    "Darwin arm64": ["nvim-macos-arm64.tar.gz", "nvim-macos.tar.gz"],
    "Darwin x86_64": ["nvim-macos-x86_64.tar.gz", "nvim-macos.tar.gz"],
    "Linux aarch64": ["nvim-linux-arm64.tar.gz"],
    "Windows AMD64": ["nvim-win64.zip"],
    "Windows ARM64": ["nvim-win-arm64.zip", "nvim-win64.zip"],
}


class _Asset(TypedDict):
    name: str
    size: int
    browser_download_url: str
    digest: NotRequired[str | None]


def stage(request: DownloadRequest, releases: str = _RELEASES, machine: str = MACHINE) -> Path:
    """The `Source` for every machine but Linux on x86-64."""
    try:
        with httpx.Client(follow_redirects=True, timeout=30) as client:
            listing = client.get(f"{releases}/tags/v{request.version}").raise_for_status().json()
            assets = {asset["name"]: asset for asset in listing["assets"]}
            asset = _archive_for(machine, assets, request)
            checksum = _published_checksum(client, asset, assets, request)
            archive = _download(client, asset, request)
    except (httpx.HTTPError, ValueError) as error:  # ValueError: a log-in page instead of JSON
        raise request.failure(str(error).partition("\n")[0]) from error
    if hashlib.sha256(archive.read_bytes()).hexdigest() != checksum:
        raise request.failure(f"{archive.name} does not match its published checksum")
    return unpack(archive, request.scratch / "unpacked")


def _archive_for(machine: str, assets: dict[str, _Asset], request: DownloadRequest) -> _Asset:
    for name in _ARCHIVES.get(machine, []):
        if name in assets:
            return assets[name]
    raise UsageError(
        "fetch_failed", f"Neovim {request.version} has no build for {machine}", INSTALL_IT_YOURSELF
    )


def _published_checksum(
    client: httpx.Client, asset: _Asset, assets: dict[str, _Asset], request: DownloadRequest
) -> str:
    """Read GitHub's digest of the asset, or the file that releases before 0.11 put beside it."""
    if digest := asset.get("digest"):
        return digest.removeprefix("sha256:")
    if beside := assets.get(f"{asset['name']}.sha256sum"):
        return client.get(beside["browser_download_url"]).raise_for_status().text[:64].lower()
    raise request.failure(f"{asset['name']} has no published checksum")


def _download(client: httpx.Client, asset: _Asset, request: DownloadRequest) -> Path:
    archive = request.scratch / asset["name"]
    with client.stream("GET", asset["browser_download_url"]) as reply, archive.open("wb") as file:
        for chunk in reply.raise_for_status().iter_bytes():
            file.write(chunk)
            request.progress(file.tell(), asset["size"])
    return archive


def unpack(archive: Path, folder: Path) -> Path:
    if archive.suffix == ".zip":
        shutil.unpack_archive(archive, folder)
    else:
        with tarfile.open(archive) as tar:
            tar.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
            tar.extractall(folder)
    return next(path for path in folder.iterdir() if path.is_dir())

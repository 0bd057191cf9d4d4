"""Neovim from conda-forge. Its installer, rattler, takes 86 MB, so it lasts for one fetch."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from neovain.nvim.download import DownloadRequest

# The hashes are those of its x86-64 wheels for glibc and musl.
_RATTLER = (
    "py-rattler==0.30.0"
    " --hash=sha256:01f325df4a174af9f7ebdc286f2c8dcda71f9719d2c3a96c8d6768aa76714a6d"
    " --hash=sha256:fd4d8a88d71077260d1eedfe1b23e6595ef1f27cbeae95f7999f549c1f704ebc"
)


def stage(request: DownloadRequest) -> Path:
    """The `Source` for Linux on x86-64."""
    folder = request.scratch / "installer"
    shutil.unpack_archive(_download_rattler(request), folder, "zip")
    sys.path.insert(0, str(folder))
    from neovain.nvim.download import conda_packages

    return conda_packages.install(request)


def _download_rattler(request: DownloadRequest) -> Path:
    """pip does it, so that the user's index and proxy apply."""
    (request.scratch / "requirements.txt").write_text(_RATTLER)
    options = ["--only-binary=:all:", "--no-cache-dir", "--no-input", "--retries=2"]
    done = subprocess.run(
        [sys.executable, "-Pm", "pip", "download", *options, "-r", "requirements.txt", "-d", "."],
        cwd=request.scratch,
        env=os.environ | {"TMPDIR": str(request.scratch)},
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("ERROR: ")[2]
        raise request.failure(f"pip could not download its installer, py-rattler: {cause}")
    return next(request.scratch.glob("*.whl"))

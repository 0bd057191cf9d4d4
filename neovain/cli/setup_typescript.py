"""`neovain setup typescript`: fetch the native compiler, whole or not at all."""

import base64
import hashlib
import shutil
import subprocess
from pathlib import Path

import click

from neovain.messages.errors import UsageError
from neovain.nvim.download import MACHINE
from neovain.nvim.download.fetch import put_in_place, refuse_foreign, scratch_beside
from neovain.nvim.download.release import unpack
from neovain.references.servers.spec import search_path
from neovain.references.servers.typescript import VERSION, native_programs, own_folder
from neovain.system.programs import program_name

# What npm calls each machine, and the SHA-512 of its package.
PACKAGES = {
    "Darwin arm64": (
        "darwin-arm64",
        "ROVgh8dtipoZEPF/9iT0KXjmSYYqEvJkE0lZ04hCOXuJM7aaZk/cqorkjTTxTg5flNNmgTkinIMKLso7xsqQAA==",
    ),
    "Darwin x86_64": (
        "darwin-x64",
        "M6lYqP/RRk/R7qhC1/1w529Ta9j+xPmPC07VVqJffPRDcSeV6gapFu3z6kpjv8pt5D3ukjjonG7OZ+6laa4A9Q==",
    ),
    "Linux aarch64": (
        "linux-arm64",
        "zq0kYEeJC23DfgGqh8muxOJEAhNxbWpsHpjz1iSex7sO7mX5tGZsLPmIGQO7IkJPQYNLxSQRX4FHpvH094uT1w==",
    ),
    "Linux x86_64": (
        "linux-x64",
        "LSv/JtN5OWFCbptROBUlqgGaYF1f7oF8jDCvrZiGIUQJZZEfCWI6QPVzV3L/o8at0PavPSzrjVhfUPdpJvg0cg==",
    ),
    "Windows AMD64": (
        "win32-x64",
        "SNVdGaIOq1Ju3DwgbFp6ZgO3mLjR2Glav8VZkTVcfl3yrVVnU5XXKHLHzSNuuQzh/eB72A/+ekqeJ3vr8ofvgQ==",
    ),
    "Windows ARM64": (
        "win32-arm64",
        "rX04yghyJ/j+MHeTZ4tF+UEGxJd5ou3vN8/MhEP1HyiGwxDx+di6AWv7jfQppBW5L31d9eIraIgkI64SDwYiFA==",
    ),
}


def set_up(into: Path | None, *, force: bool) -> None:
    """Any native compiler will do, unless a folder is named."""
    folder = (into or Path(own_folder())).resolve()
    program = folder / "bin" / program_name("tsc")
    if into:
        present = program if _runs(program) else None
    else:
        present = next(map(Path, native_programs(search_path(str(Path.cwd())))), None)
    if present and not force:
        click.echo(f"TypeScript at {present} is ready; nothing to fetch")
        return
    click.echo(f"fetching TypeScript {VERSION}", err=True)
    try:
        with scratch_beside(folder) as scratch:
            refuse_foreign(folder)
            put_in_place(_staged(scratch), folder, scratch)
    except OSError as error:
        raise _failure(f"cannot write to {folder}: {error.strerror or error}") from error
    click.echo(f"installed TypeScript {VERSION} at {program}")
    if folder != Path(own_folder()).resolve():
        click.echo(f"note: edits use this copy only when {program.parent} is on PATH")


def _staged(scratch: Path) -> Path:
    if MACHINE not in PACKAGES:
        raise _failure(f"no build is known for {MACHINE}")
    platform, checksum = PACKAGES[MACHINE]
    archive = _download(f"@typescript/typescript-{platform}@{VERSION}", scratch)
    if hashlib.sha512(archive.read_bytes()).digest() != base64.b64decode(checksum):
        raise _failure(f"{archive.name} does not match its checksum")
    package = unpack(archive, scratch / "unpacked")
    (package / "lib").rename(package / "bin")  # the program looks for its library beside itself
    program = package / "bin" / program_name("tsc")
    program.chmod(0o755)
    if not _runs(program):
        raise _failure("it does not run on this machine")
    return package


def _download(package: str, scratch: Path) -> Path:
    """npm does it, so that the user's registry, log-in and proxy apply."""
    if not (npm := shutil.which("npm")):
        raise _failure("that takes npm, which is not on PATH")
    (scratch / "package.json").write_text("{}")  # or npm reads the settings of a project above
    command = [npm, "pack", package, "--ignore-scripts", "--loglevel=error"]
    done = subprocess.run(
        command, cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )
    archive = next(scratch.glob("*.tgz"), None)
    if done.returncode or not archive:
        raise _failure("; ".join(done.stderr.strip().splitlines()[:2]) or "npm gave no package")
    return archive


def _runs(program: Path) -> bool:
    try:
        done = subprocess.run([program, "--version"], capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return VERSION.encode() in done.stdout.split()


def _failure(cause: str) -> UsageError:
    hint = "try again, or put the `tsc` of TypeScript 7 on PATH yourself"
    return UsageError("fetch_failed", f"cannot fetch TypeScript {VERSION}: {cause}", hint)

"""Fetch into .tools/ those programs that the tests need and PATH lacks. Print a PATH with them all.

usage: tools.py TOOL...
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent / ".tools"


class Tool(NamedTuple):
    asking_version: str
    least_version: tuple[int, ...] = ()
    packages: tuple[str, ...] = ()
    """From conda-forge. With none, neovain fetches it."""


TOOLS = {
    "typescript": Tool("tsc --version", (7,)),
    "go": Tool("go version", (1, 24), ("go-nocgo",)),
    "gopls": Tool("gopls version", (0, 20), ("gopls 0.20.*",)),
    # Unpinned, libclang13 brings a second LLVM. clang-22 has the headers, such as stddef.h.
    "clangd": Tool("clangd --version", (16,), ("clang-tools 22.*", "libclang13 22.*", "clang-22")),
    "pwsh": Tool("pwsh --version", packages=("powershell",)),
    "shellcheck": Tool("shellcheck --version", packages=("shellcheck",)),
    "actionlint": Tool("actionlint --version", packages=("actionlint",)),
}
# Only linking needs these 45 MB.
UNNEEDED = "compiler-rt"


def is_usable(tool: Tool, path: str) -> bool:
    name, *arguments = tool.asking_version.split()
    if not (program := shutil.which(name, path=path)):
        return False
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    version = re.search(r"\d+(?:\.\d+)+", done.stdout)
    if not version:  # as from conda-forge's gopls
        return done.returncode == 0
    return tuple(map(int, version[0].split("."))) >= tool.least_version


async def install_packages(specs: tuple[str, ...], folder: Path) -> None:
    import rattler  # slow to import, and needed once

    client = rattler.Client(timeout=300)
    machine = rattler.VirtualPackage.detect()
    gateway = rattler.Gateway(client=client)
    packages = await rattler.solve(["conda-forge"], specs, gateway, virtual_packages=machine)
    needed = [each for each in packages if not each.name.normalized.startswith(UNNEEDED)]
    await rattler.install(needed, folder, client=client, show_progress=False)


def fetch(name: str, folder: Path) -> None:
    print(f"fetching {name} into {folder}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    if packages := TOOLS[name].packages:
        asyncio.run(install_packages(packages, folder))
    else:
        command = [sys.executable, "-m", "neovain", "setup", name, "--into", str(folder)]
        subprocess.run(command, stdout=sys.stderr, check=True)


def path_with(names: list[str]) -> str:
    path = os.environ["PATH"]
    for name in names:
        tool, programs = TOOLS[name], str(ROOT / name / "bin")
        if is_usable(tool, path):
            continue
        if not is_usable(tool, programs):
            fetch(name, ROOT / name)
        if not is_usable(tool, programs):
            sys.exit(f"`{tool.asking_version}` does not work from {programs}")
        path = os.pathsep.join([programs, path])
    return path


if __name__ == "__main__":
    if not {*sys.argv[1:]} <= TOOLS.keys():
        sys.exit(f"{__doc__}the tools are {', '.join(TOOLS)}")
    print(path_with(sys.argv[1:]), flush=True)
    os._exit(0)  # rattler's threads can outlive the interpreter's shutdown

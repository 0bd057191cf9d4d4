"""Fail unless pip can install neovain and its extras on each supported machine with no compiler."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PROCESSORS = ["x86_64", "aarch64"]
SYSTEMS = ["manylinux_2_28", "apple-darwin", "pc-windows-msvc"]
COMPILE = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-header"]


def newest_releases(project: str) -> str:
    """Pin what pip would take: the newest release of each package, with a wheel or without."""
    options = ["--extra=screenshots", "--universal", "--python-version", PYTHONS[0]]
    return subprocess.check_output([*COMPILE, *options, project], text=True)


def missing_wheel(pins: str, machine: tuple[str, str, str]) -> str | None:
    """Say which of `pins` has no wheel for `machine`, if any."""
    python, processor, system = machine
    target = ["--python-version", python, "--python-platform", f"{processor}-{system}"]
    command = [*COMPILE, *target, "--only-binary=:all:", "-"]
    done = subprocess.run(command, input=pins, capture_output=True, text=True)
    if done.returncode:
        return f"Python {python} on {processor}-{system}: {done.stderr}"
    return None


def main(project: str = "pyproject.toml") -> None:
    machines = list(product(PYTHONS, PROCESSORS, SYSTEMS))
    with ThreadPoolExecutor(6) as pool:
        results = pool.map(partial(missing_wheel, newest_releases(project)), machines)
    if failures := [result for result in results if result]:
        sys.exit("\n".join(failures))
    print(f"every package has wheels for all {len(machines)} machines")


if __name__ == "__main__":
    main(*sys.argv[1:])

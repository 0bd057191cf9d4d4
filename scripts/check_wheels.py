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
COMPILE += ["--python", sys.executable]  # or uv starts each Python on PATH to find the version


def missing_wheel(project: str, machine: tuple[str, str, str]) -> str | None:
    """Say which of the project's packages has no wheel for `machine`, if any."""
    python, processor, system = machine
    resolve = [*COMPILE, "--python-version", python, "--python-platform", f"{processor}-{system}"]
    run = partial(subprocess.run, capture_output=True, text=True, check=True)
    try:
        # Pin first, because pip takes the newest release even where only an older one has a wheel.
        pins = run([*resolve, "--extra=screenshots", project]).stdout
        run([*resolve, "--offline", "--only-binary=:all:", "-"], input=pins)
    except subprocess.CalledProcessError as error:
        return f"Python {python} on {processor}-{system}: {error.stderr}"
    return None


def main(project: str = "pyproject.toml") -> None:
    machines = list(product(PYTHONS, PROCESSORS, SYSTEMS))
    with ThreadPoolExecutor(6) as pool:
        results = pool.map(partial(missing_wheel, project), machines)
    if failures := [result for result in results if result]:
        sys.exit("\n".join(failures))
    print(f"every package has wheels for all {len(machines)} machines")


if __name__ == "__main__":
    main(*sys.argv[1:])

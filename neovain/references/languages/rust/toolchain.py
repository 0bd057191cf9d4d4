"""Find rust-analyzer and the standard library's source, without running anything.

rustup's proxies pick a toolchain by the project's files, which may name any program.
"""

import os
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from neovain.system.programs import can_run, program_name

_LIBRARY = os.path.join("lib", "rustlib", "src", "rust", "library")


def behind_proxy(program: str) -> str | None:
    """The program itself, unless it is rustup's proxy, which may have nothing to run."""
    folder, name = os.path.split(program)
    rustup = os.path.join(folder, program_name("rustup"))
    if not (os.path.exists(rustup) and os.path.samefile(program, rustup)):
        return program
    return next(filter(can_run, (os.path.join(e, "bin", name) for e in _toolchains())), None)


def standard_library(program: str, path: list[str]) -> str | None:
    """The folder of its source: beside rust-analyzer, else beside a compiler on `path`."""
    programs = [program, *(os.path.join(folder, program_name("rustc")) for folder in path)]
    real = (os.path.realpath(each) for each in programs if os.path.exists(each))
    prefixes = [os.path.dirname(os.path.dirname(each)) for each in real]
    folders = [os.path.join(each, _LIBRARY) for each in [*prefixes, *_toolchains()]]
    for folder in [os.environ.get("RUST_SRC_PATH", ""), *folders]:
        if os.path.isabs(folder) and os.path.isfile(os.path.join(folder, "std", "src", "lib.rs")):
            return os.path.realpath(folder)
    return None


def _toolchains() -> Iterator[str]:
    """rustup's default comes first."""
    home = os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")
    folder, default = os.path.join(home, "toolchains"), ""
    with suppress(OSError, ValueError), open(os.path.join(home, "settings.toml"), "rb") as file:
        default = str(tomllib.load(file).get("default_toolchain", ""))
    names = sorted(os.listdir(folder)) if os.path.isabs(folder) and os.path.isdir(folder) else []
    for name in sorted(names, key=lambda name: not name.startswith(default)):
        yield os.path.join(folder, name)

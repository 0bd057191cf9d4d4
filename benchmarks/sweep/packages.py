"""The sweep's default packages. Those that a dev install lacks come from npm and conda-forge."""

import asyncio
import shutil
import subprocess
import sys
import sysconfig
from itertools import chain
from pathlib import Path

from neovain.nvim.installed import first_usable

_NPM = {"rxjs": "7.8.1", "immer": "10.1.1", "tree-sitter": "0.22.4"}
_CONDA = ["go ==1.26.3", "rust-src ==1.96.0"]


def installed():
    """A package is a folder or a file, and a pattern for the files in it."""
    site = Path(sysconfig.get_path("purelib"))
    packages = {name: (site / name, "**/*.py") for name in ("markdown_it", "pluggy", "h11")}
    if nvim := first_usable():
        ask = [nvim.program, "--clean", "--headless", "+lua io.write(vim.env.VIMRUNTIME)", "+q"]
        runtime = Path(_output(*ask), "lua", "vim")
        packages |= {f"vim.{name}": (runtime / name, "*.lua") for name in ("treesitter", "_core")}
    return packages


def fetched(folder):
    conda, npm = folder / "conda", folder / "node_modules"
    go, rust = conda / "go/src", conda / "lib/rustlib/src/rust/library"
    if not (go.exists() and rust.exists()):
        print("fetching the sources of Go and Rust", file=sys.stderr)
        asyncio.run(_install_conda(conda))
    if not all((npm / name).exists() for name in _NPM):
        if not shutil.which("npm"):
            sys.exit("the default set needs npm; install it, or name the folders to sweep")
        wanted = [f"{name}@{version}" for name, version in _NPM.items()]
        _output("npm", "install", "--ignore-scripts", "--prefix", folder, *wanted)
    return {
        "rxjs": (npm / "rxjs/src", "**/*.ts"),
        "immer": (npm / "immer/src", "**/*.ts"),
        "container": (go / "container", "**/*.go"),
        "encoding/csv": (go / "encoding/csv", "**/*.go"),
        "text/tabwriter": (go / "text/tabwriter", "**/*.go"),
        "std::sync::mpmc": (rust / "std/src/sync/mpmc", "**/*.rs"),
        "test": (rust / "test/src", "**/*.rs"),
        "tree-sitter": (npm / "tree-sitter/vendor/tree-sitter/lib/src", "[a-o]*.c"),
        "runtime/cgo": (go / "runtime/cgo", "*.c"),
        "Go's JSON": (conda / "go", "**/*.json"),
        "npm's JSON": (npm, "*/*.json"),
        "Rust's YAML": (conda / "lib", "**/*.yml"),
        "Rust's TOML": (conda / "lib", "**/*.toml"),
    }


async def _install_conda(prefix):
    """Without dependencies: only the sources are wanted."""
    import rattler

    platforms = ["linux-64", "noarch"]
    found = await rattler.Gateway().query(["conda-forge"], platforms, _CONDA, recursive=False)
    largest = {r.name.normalized: r for r in sorted(chain(*found), key=lambda r: r.size)}
    await rattler.install(list(largest.values()), prefix, show_progress=sys.stderr.isatty())


def _output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

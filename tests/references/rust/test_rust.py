"""Rust through a real rust-analyzer. support/compiled_cases.py describes the tables in cases/."""

import os
import subprocess
import tomllib
from functools import partial
from pathlib import Path

import pytest
from compiled_cases import cases_in, check_case, files_of, read, write

from neovain.references.languages.rust.analyzer import ANALYZER
from neovain.references.languages.rust.toolchain import standard_library

PROJECT = """--- src/lib.rs
pub struct A;
impl A { pub fn «len|size»(&self) -> usize { 1 } }
pub fn f(v: Vec<A>) -> usize { v.len() + v.first().unwrap().«len|size»() }
"""


@pytest.fixture(autouse=True)
def _analyzer():
    program = ANALYZER.program(None)
    assert program and standard_library(program, os.get_exec_path()), ANALYZER.how_to_get


def compile(folder, output):
    """With the cfg `other` too, which switches on the code that rust-analyzer does not see."""
    command = ["rustc", "--edition=2021", "--crate-type=lib", "--emit=metadata", "-Awarnings"]
    for more in ([], ["--cfg=other"]):
        subprocess.run([*command, *more, "--out-dir", output, folder / "src/lib.rs"], check=True)


@pytest.mark.parametrize("case", cases_in(Path(__file__).with_name("cases")))
def test_case(case, run, tmp_path, tmp_path_factory):
    check_case(case, run, tmp_path, partial(compile, output=tmp_path_factory.mktemp("built")))


def test_nothing_of_the_project_runs_and_nothing_is_written(run, tmp_path, tmp_path_factory):
    """Nor does any Cargo or compiler. HOME is a file, in which not even root can write."""
    outside = tmp_path_factory.mktemp("outside")
    marker, tool = outside / "marker", tmp_path / "tools" / "bin" / "rustc"
    script = f'#!/bin/sh\necho "$0 $*" >>{marker}\n'
    tools = ["cargo", "rustc", "rustup", "rust-analyzer"]
    settings = {
        "Cargo.toml": '[package]\nname = "a"\nedition = "2021"\n',
        "build.rs": f'fn main() {{ std::fs::write("{marker}", "build").unwrap(); }}\n',
        ".cargo/config.toml": f'[build]\nrustc = "{tool}"\nrustc-wrapper = "{tool}"\n',
        "rust-toolchain.toml": f'[toolchain]\npath = "{tmp_path}/tools"\n',
        "rust-project.json": f'{{"sysroot": "{tmp_path}/tools", "crates": []}}',
        "rust-analyzer.toml": f'checkOnSave = true\n[check]\noverrideCommand = ["{tool}"]\n'
        f'[cargo.buildScripts]\nenable = true\noverrideCommand = ["{tool}"]\n',
        **{f"tools/bin/{name}": script for name in tools},
    }
    assert all(map(tomllib.loads, [text for name, text in settings.items() if ".toml" in name]))
    write(tmp_path, files_of(PROJECT) | settings)
    write(outside, {"home": "", **{f"bin/{name}": script for name in tools[:-1]}})
    for program in [*tool.parent.iterdir(), *(outside / "bin").iterdir()]:
        program.chmod(0o755)
    env = {"HOME": str(outside / "home"), "XDG_CACHE_HOME": ""}
    env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")
    env["PATH"] = f"{tool.parent}:{outside}/bin:{os.environ['PATH']}"
    done = run("src/lib.rs", ":Rename A.len size", env=env)
    assert not marker.exists(), marker.read_text()
    assert (done.returncode, read(tmp_path)) == (0, files_of(PROJECT, 2) | settings), done.err

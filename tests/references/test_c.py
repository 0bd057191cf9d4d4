"""C and C++ through a real clangd. support/compiled_cases.py describes the tables in c_cases/."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from compiled_cases import cases_in, check_case, files_of, read, write

import neovain

PROJECT = """--- a.h
int «old|new_name»(void);
--- a.c
#include "a.h"
int «old|new_name»(void) { return 1; }
--- b.c
#include "a.h"
int b(void) { return «old|new_name»(); }
"""


@pytest.fixture(autouse=True)
def _clangd():
    assert shutil.which("clangd"), "clangd is not on PATH; `make test` fetches it"


def compile(folder):
    """With the macro OTHER too, which switches on the code that clangd does not see."""
    sources = [path for path in folder.rglob("*.c*") if path.suffix in (".c", ".cc")]
    flags = ["-fsyntax-only", "-Werror=implicit-function-declaration", "-Iinclude"]
    for defined in ("-UOTHER", "-DOTHER"):
        subprocess.run(["cc", *flags, defined, *sources], cwd=folder, check=True)


@pytest.mark.parametrize("case", cases_in(Path(__file__).with_name("c_cases")))
def test_case(case, run, tmp_path):
    check_case(case, run, tmp_path, compile)


def test_the_recorded_flags_decide_what_is_active(run, tmp_path):
    text = """--- a.c
#include <b.h>
static int «n|count»;
#ifdef ON
int f(struct s s) { return s.n + «n|count»; }
#endif
--- deep/b.h
struct s { int n; };
"""
    entry = {"directory": str(tmp_path / "build"), "file": "../a.c"}
    entry["command"] = "gcc -Werror -fgcc-only -D ON -I../deep -c ../a.c"
    database = {"build/compile_commands.json": json.dumps([entry])}
    write(tmp_path, files_of(text) | database)
    done = run("a.c", ":Rename n count")
    assert (done.returncode, read(tmp_path)) == (0, files_of(text, 2) | database), done.err


@pytest.mark.parametrize("text", ["[", "[1]", '[{"file": 3}]', '{"a": 1}', "null"])
def test_a_broken_database_counts_as_none(text, run, tmp_path):
    write(tmp_path, files_of(PROJECT) | {"compile_commands.json": text})
    assert "3 uses in 3 files" in run("a.c", ":Rename old new_name").out


@pytest.mark.parametrize("overrider", ["int old()", "virtual int old()", "int old() override"])
def test_a_method_that_overrides_a_library_is_refused(overrider, run, tmp_path, tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    write(library, {"base.h": "struct Base { virtual int old(); };\n"})
    source = f"#include <base.h>\nstruct A : Base {{\n  {overrider} {{ return 1; }}\n}};\n"
    write(tmp_path, {"a.cc": source, "compile_flags.txt": f"-I\n{library}\n"})
    done = run("a.cc", ":Rename A.old other")
    assert done.returncode == 1 and "does not define this old" in done.err


def test_nothing_of_the_project_runs_and_nothing_is_written(run, tmp_path, tmp_path_factory):
    """HOME is a file, in which not even root can write."""
    outside = tmp_path_factory.mktemp("outside")
    compiler, marker = tmp_path / "bin" / "gcc", outside / "marker"
    flags = [f"-MJ{marker}", "-fmodules", f"-fmodules-cache-path={tmp_path}/modules"]
    flags += ["-Xclang", "-load", "-Xclang", str(compiler), f"-fplugin={compiler}"]
    entries = [
        {"directory": str(tmp_path), "file": name, "arguments": [str(compiler), *flags, name]}
        for name in ("a.c", "b.c")
    ]
    settings = {
        "compile_commands.json": json.dumps(entries),
        ".clangd": "CompileFlags:\n  Add: [-Dold=hidden]\nIndex:\n  Background: Build\n",
        **dict.fromkeys(["bin/gcc", "bin/clang", "bin/clangd"], f"#!/bin/sh\n: >{marker}\n"),
    }
    write(tmp_path, files_of(PROJECT) | settings)
    for program in compiler.parent.iterdir():
        program.chmod(0o755)
    (outside / "home").touch()
    env = {"HOME": str(outside / "home"), "XDG_CACHE_HOME": "", "CLANGD_FLAGS": "--query-driver=**"}
    env["PATH"] = f"{compiler.parent}:{Path(shutil.which('clangd')).parent}:/usr/bin:/bin"
    done = run("a.c", ":Rename old new_name", env=env)
    assert (done.returncode, read(tmp_path)) == (0, files_of(PROJECT, 2) | settings), done.err
    assert not marker.exists()
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["bin"]


def test_an_engine_sees_what_changed_between_calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, files_of(PROJECT))
    with neovain.Engine() as engine:
        engine.edit("a.c", [":Uses old"])
        write(tmp_path, {"c.c": '#include "a.h"\nint c(void) { return old(); }\n'})
        engine.edit("a.c", [":Rename old new_name"])
    assert "new_name()" in (tmp_path / "c.c").read_text()


@pytest.mark.parametrize(("folder", "is_found"), [("include", True), ("lib", False)])
def test_an_installed_copy_of_a_header(folder, is_found, run, tmp_path, tmp_path_factory):
    system = tmp_path_factory.mktemp("system")
    text = f"--- {folder}/a.h\ntypedef int «old|fresh»;\n--- a.c\n#include <a.h>\n«old|fresh» n;\n"
    write(system, {"a.h": "typedef int old;\n"})
    write(tmp_path, files_of(text))
    env = {"C_INCLUDE_PATH": str(system)}
    done = run(f"{folder}/a.h", ":Rename old fresh", env=env)
    assert read(tmp_path) == files_of(text, 2 if is_found else 1), done.err
    assert is_found or "two headers of one name" in done.err

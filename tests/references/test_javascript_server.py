"""Finding tsc, keeping it from running a project's code, and keeping it warm."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import tree

import neovain
from neovain.references.languages.javascript.tsc import TSC, Tsc

PROJECT = {
    "a.js": "export class Job { schedule() {} }\nexport function load() {}\n",
    "b.js": 'import { Job, load } from "./a.js"\nload(new Job().schedule())\n',
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def marking(path, marker):
    """A program that only leaves a marker."""
    write(path.parent, {path.name: f"#!/bin/sh\n: > '{marker}'\n"})
    path.chmod(0o755)


@pytest.fixture
def outside(tmp_path_factory):
    return tmp_path_factory.mktemp("outside")


@pytest.fixture
def native():
    program = TSC.program(None)
    assert program, "the tests need TypeScript 7: run them with `make test`"
    return Path(program)


def test_npms_script_leads_to_the_native_program(outside, monkeypatch):
    package = outside / "lib/node_modules/typescript"
    program = package / "node_modules/@typescript/typescript-linux-x64/lib/tsc"
    for each in (package / "bin/tsc", program):
        marking(each, outside / "ran")
    (program.parent / "lib.d.ts").touch()
    (outside / "bin").mkdir()
    (outside / "bin/tsc").symlink_to(package / "bin/tsc")
    monkeypatch.setenv("PATH", str(outside / "bin"))
    assert TSC.program(None) == str(program)
    assert not (outside / "ran").exists()


def test_an_older_tsc_is_passed_over_and_never_run(run, tmp_path, outside, native):
    write(tmp_path, PROJECT)
    marking(outside / "node_modules/typescript/bin/tsc", outside / "ran")
    write(outside, {"node_modules/typescript/lib/lib.d.ts": ""})
    old = str(outside / "node_modules/typescript/bin")
    alone = run("a.js", ":s/Job/Task/", env={"PATH": old, "XDG_DATA_HOME": str(outside)})
    assert alone.returncode == 0, alone.err
    done = run("a.js", ":Rename load read", env={"PATH": f"{old}{os.pathsep}{native.parent}"})
    assert "read(new" in (tmp_path / "b.js").read_text(), done.err
    assert not (outside / "ran").exists()


def test_nothing_of_the_project_runs_and_nothing_is_written_into_it(run, tmp_path, outside, native):
    marker = outside / "ran"
    script = f"require('fs').writeFileSync({json.dumps(str(marker))}, '')\n"
    mapper = {"name": "tool", "version": "1.0.0", "main": "index.js"}
    mapper["typescript"] = {"contentMapper": {"exec": [str(tmp_path / "node_modules/.bin/tsc")]}}
    config = {"allowJs": True, "incremental": True, "plugins": [{"name": "tool"}]}
    mappers = [{"package": "tool", "extensions": [".x"]}]
    files = {
        "tsconfig.json": json.dumps({"compilerOptions": config, "contentMappers": mappers}),
        "node_modules/tool/package.json": json.dumps(mapper),
        "node_modules/tool/index.js": script,
        "node_modules/.bin/lib.d.ts": "",
        "c.x": "x\n",
    }
    write(tmp_path, PROJECT | files)
    marking(tmp_path / "node_modules/.bin/tsc", marker)
    path = os.pathsep.join([str(tmp_path / "node_modules/.bin"), os.environ["PATH"]])
    before = tree(tmp_path)
    done = run("a.js", ":Rename Job.schedule submit", env={"PATH": path})
    assert "2 uses in 2 files" in done.out, done.err
    after = tree(tmp_path)
    assert {name for name in after if after[name] != before.get(name)} == {"a.js", "b.js"}
    assert not marker.exists()


@pytest.mark.parametrize("is_guarded", [True, False])
def test_npm_is_not_started_to_fetch_types(tmp_path, outside, native, monkeypatch, is_guarded):
    """Without the option it is, which shows that the marker works."""
    write(tmp_path, PROJECT | {"package.json": '{"dependencies": {"left-pad": "1"}}'})
    marking(outside / "npm", marker := outside / "ran")
    monkeypatch.setenv("PATH", f"{outside}{os.pathsep}{native.parent}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(outside / "cache"))
    monkeypatch.chdir(tmp_path)
    if not is_guarded:
        monkeypatch.setattr(Tsc, "options", {})
    with neovain.Engine() as engine:
        for _ in range(5 if is_guarded else 100):
            if not marker.exists():
                assert "1 use" in engine.edit("a.js", [":Uses Job.schedule"]).printed
    assert marker.exists() != is_guarded


def test_a_warm_server_sees_what_has_changed_on_disk(tmp_path, monkeypatch):
    """The file that changes does not spell the name, so the server reads it by itself."""
    files = {
        "tsconfig.json": "{}",
        "a.ts": "export class A { go() {} a = 1 }\nexport class B { go() {} b = 1 }\n",
        "made.ts": 'import { A } from "./a"\nexport const made = new A()\n',
        "use.ts": 'import { made } from "./made"\nmade.go()\n',
    }
    write(tmp_path, files)
    monkeypatch.chdir(tmp_path)
    with neovain.Engine() as engine:

        def uses():
            return engine.edit("a.ts", [":Uses A.go"]).printed

        assert "made.go()" in uses()
        write(tmp_path, {"made.ts": files["made.ts"].replace("A", "B")})
        assert "made.go()" not in uses()
        (tmp_path / "made.ts").unlink()
        write(tmp_path, {"made/index.ts": files["made.ts"].replace("./a", "../a")})
        assert "made.go()" in uses() and "unsure" not in uses()


def test_refactored_code_compiles_and_runs(run, tmp_path, native):
    """In several projects, with a file that no config includes."""
    options = {"module": "commonjs", "outDir": "../out", "rootDir": "..", "strict": True}
    files = {
        "lib/tsconfig.json": json.dumps({"compilerOptions": options, "include": ["src"]}),
        "lib/src/job.ts": "const STEP = 2\nexport class Job { advance() { return STEP } }\n",
        "lib/src/index.ts": 'export * from "./job"\n',
        "lib/test/job.ts": 'import { Job } from "../src"\nnew Job().advance()\n',
        "app/tsconfig.json": json.dumps({"compilerOptions": options}),
        "app/main.ts": 'import { Job } from "../lib/src"\n'
        "class Twice extends Job { advance() { return 2 * super.advance() } }\n"
        "const job: Job = new Twice()\nconsole.log(job.advance())\n",
    }
    write(tmp_path, files)
    steps = [":Rename Job.advance step", ":Move Job to lib/src/model/task.ts", ":Rename Job Task"]
    done = run("lib/src/job.ts", *steps, ":RenameFile lib/src lib/core")
    assert done.returncode == 0 and "WARNING" not in done.out, done.out + done.err
    assert (tmp_path / "lib/test/job.ts").read_text().endswith('"../core"\nnew Task().step()\n')
    for project in ("lib", "app"):
        subprocess.run([native, "-p", project], cwd=tmp_path, check=True)
    printed = subprocess.check_output([shutil.which("node"), tmp_path / "out/app/main.js"])
    assert printed == b"4\n"

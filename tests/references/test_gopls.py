"""gopls runs nothing of the project's, fetches and writes nothing, and never answers stale."""

import os
import subprocess
import zipfile

import pytest
from conftest import tree

import neovain

MODULE = "module x.test/m\n\ngo 1.22\n"
SOURCE = "package m\n\ntype T struct{ n int }\n\nvar _ = T{}.n\n"
RENAME = ":Rename a.go:T.n size"


@pytest.fixture
def outside(tmp_path_factory):
    return tmp_path_factory.mktemp("outside")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def assert_only_renames(run, folder, env):
    """The FILEs take in go.mod, which Go cannot read while that is locked."""
    before = tree(folder)
    done = run(".", RENAME, env=env)
    assert (done.returncode, done.err) == (0, "") and "not checked" not in done.out
    assert (folder / "a.go").read_text().count("size") == 2
    assert tree(folder) | {"a.go": before["a.go"]} == before


def plain_gopls(folder, env):
    command = ["gopls", "symbols", "a.go"]
    subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, timeout=60)


@pytest.mark.skipif(os.name == "nt", reason="the markers are shell scripts")
@pytest.mark.parametrize(
    ("program", "files", "env"),
    [
        ("go1.99.0", {"go.mod": f"{MODULE}\ntoolchain go1.99.0\n"}, {"GOTOOLCHAIN": "path"}),
        (
            "marked-cc",
            {"c.go": 'package m\n\nimport "C"\n'},
            {"CGO_ENABLED": "1", "CC": "marked-cc"},
        ),
        ("gopackagesdriver", {}, {}),
    ],
    ids=["toolchain", "cgo", "driver"],
)
def test_no_program_is_run(run, tmp_path, outside, program, files, env):
    write(tmp_path, {"go.mod": MODULE, "a.go": SOURCE} | files)
    (outside / program).write_text(f"#!/bin/sh\n: > '{outside}/marker'\nexit 1\n")
    (outside / program).chmod(0o755)
    env = env | {"PATH": f"{outside}{os.pathsep}{os.environ['PATH']}", "GOPROXY": "off"}
    assert_only_renames(run, tmp_path, env)
    assert not (outside / "marker").exists()
    plain_gopls(tmp_path, env)
    assert (outside / "marker").exists()


def test_nothing_is_downloaded(run, tmp_path, outside):
    versions = outside / "proxy/x.test/dep/@v"
    write(versions, {"v1.0.0.mod": "module x.test/dep\n", "v1.0.0.info": '{"Version":"v1.0.0"}'})
    with zipfile.ZipFile(versions / "v1.0.0.zip", "w") as archive:
        archive.writestr("x.test/dep@v1.0.0/dep.go", "package dep\n")
    write(tmp_path, {"go.mod": f"{MODULE}\nrequire x.test/dep v1.0.0\n", "a.go": SOURCE})
    write(tmp_path, {"b.go": 'package m\n\nimport _ "x.test/dep"\n'})
    env = {"GOPROXY": (outside / "proxy").as_uri(), "GOMODCACHE": str(outside / "modules")}
    env |= {"GOSUMDB": "off", "GOFLAGS": "-mod=mod -modcacherw"}
    assert_only_renames(run, tmp_path, env)
    assert not [*outside.glob("modules/**/*.go")]
    subprocess.run(["go", "list", "-deps"], cwd=tmp_path, env=os.environ | env, check=True)
    assert [*outside.glob("modules/**/*.go")] and (tmp_path / "go.sum").exists()


def test_home_need_not_be_writable(run, tmp_path, outside):
    write(tmp_path, {"go.mod": MODULE, "a.go": SOURCE})
    write(outside, {"file": ""})
    home = str(outside / "file/home")  # not even root can make that
    assert_only_renames(run, tmp_path, {"HOME": home, "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": ""})


def test_a_warm_server_sees_what_changed_on_disk(tmp_path):
    types = "package m\n\ntype T struct{ N int }\n\ntype U struct{ N, m int }\n"
    write(tmp_path, {"go.mod": MODULE, "a.go": types, "get.go": "package m\n\nvar x T\n"})
    write(tmp_path, {"b.go": "package m\n\nvar _ = x.N\n"})
    with neovain.Engine() as engine:

        def uses():
            return str(engine.edit(["a.go"], [":Uses T.N"], tmp_path))

        assert "x.N" in uses()
        write(tmp_path, {"get.go": "package m\n\nvar x U\n"})
        assert "x.N" not in uses()
        (tmp_path / "get.go").unlink()
        write(tmp_path, {"c/c.go": 'package c\n\nimport "x.test/m"\n\nvar _ = m.T{}.N\n'})
        write(tmp_path, {"new.go": "package m\n\nvar x *T\n"})
        found = uses()
        assert "x.N" in found and "m.T{}.N" in found and "unsure" not in found
        with pytest.raises(neovain.EditFailed):  # its drafts must not linger
            engine.edit(["new.go"], [":%s/T/U/", ":Uses x", ":Rename x T"], tmp_path)
        assert uses() == found

"""When rust-analyzer must not run. rust/ has the tests that need the real one."""

import os

from compiled_cases import write
from entry_points import entry_point


def test_it_never_runs_under_mcp(run, tmp_path, tmp_path_factory, monkeypatch):
    outside = tmp_path_factory.mktemp("bin")
    write(outside, {"rust-analyzer": f"#!/bin/sh\n: >{outside}/marker\n"})
    (outside / "rust-analyzer").chmod(0o755)
    monkeypatch.setenv("PATH", f"{outside}:{os.environ['PATH']}")
    write(tmp_path, {"lib.rs": "fn old() {}\nfn g() { old() }\n"})
    monkeypatch.chdir(tmp_path)
    with entry_point("mcp") as mcp:
        mcp.edit(["lib.rs"], [":Rename old new"])
    assert (tmp_path / "lib.rs").read_text() == "fn new() {}\nfn g() { new() }\n"
    assert not (outside / "marker").exists()

    done = run("lib.rs", ":Rename new old")
    assert (outside / "marker").exists()
    assert done.returncode == 1 and "rust-analyzer stopped before it answered" in done.err

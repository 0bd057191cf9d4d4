"""`neovain setup typescript`, with a stand-in for npm. `make test` runs it with the real one."""

import base64
import hashlib
import io
import tarfile

import pytest

from neovain.cli import setup_typescript
from neovain.messages.errors import UsageError
from neovain.references.languages.javascript.tsc import TSC
from neovain.references.servers.typescript import VERSION


@pytest.fixture
def checksum(tmp_path, monkeypatch):
    """Of the package that npm then gives."""
    archive, npm = tmp_path / "package.tgz", tmp_path / "bin/npm"
    with tarfile.open(archive, "w:gz") as tar:
        for name, text in {"tsc": f"#!/bin/sh\necho Version {VERSION}\n", "lib.d.ts": ""}.items():
            member = tarfile.TarInfo(f"package/lib/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    npm.parent.mkdir()
    npm.write_text(f"#!/bin/sh\n/bin/cp '{archive}' .\n")
    npm.chmod(0o755)
    monkeypatch.setenv("PATH", str(npm.parent))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return base64.b64encode(hashlib.sha512(archive.read_bytes()).digest())


def test_the_fetched_copy_is_found(checksum, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(setup_typescript.PACKAGES, setup_typescript.MACHINE, ("any", checksum))
    assert TSC.program(None) is None
    setup_typescript.set_up(None, force=False)
    assert TSC.program(None) == str(tmp_path / "data/neovain/typescript/bin/tsc")
    setup_typescript.set_up(None, force=False)
    assert "nothing to fetch" in capsys.readouterr().out


def test_another_package_is_refused(checksum, tmp_path):
    with pytest.raises(UsageError, match="does not match its checksum"):
        setup_typescript.set_up(tmp_path / "into", force=False)
    assert not (tmp_path / "into").exists()


def test_without_npm_it_says_so(run, tmp_path):
    done = run("setup", "typescript", "--into", "into", env={"PATH": str(tmp_path)})
    assert done.returncode == 2
    assert "that takes npm, which is not on PATH" in done.err

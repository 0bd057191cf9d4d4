"""Finding Neovim, fetching it, and offering to."""

import hashlib
import json
import os
import pty
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from neovain.messages.errors import UsageError
from neovain.nvim.download import MACHINE, VERSIONS, DownloadRequest, conda, release
from neovain.nvim.download.fetch import fetch
from neovain.nvim.find import candidates, private_folder
from neovain.nvim.installed import first_usable

NEOVAIN = [sys.executable, "-m", "neovain"]
EDIT = [*NEOVAIN, "a.txt", ":s/old/new/"]


@pytest.fixture
def real_nvim() -> str:
    nvim = first_usable()
    assert nvim, "the tests need Neovim: run them with `make test`"
    return nvim.program


@pytest.fixture(autouse=True)
def private(real_nvim: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Move to a machine without Neovim, and return the folder for its private copy."""
    for name in ["NEOVAIN_NVIM", "NEOVAIN_INSTALL_NVIM", "XDG_DATA_HOME"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "my home"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("old\n")
    return Path(private_folder())


def run(*command: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, env=os.environ | variables, input="", capture_output=True, text=True, timeout=300
    )


def pretend_nvim(folder: Path, version: str) -> str:
    program = folder / "bin/nvim"
    program.parent.mkdir(parents=True, exist_ok=True)
    program.write_text(f"#!/bin/sh\necho 'NVIM v{version}'\n")
    program.chmod(0o755)
    return str(program)


def beside_the_lock(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir() if path.suffix != ".lock")


# Finding


def test_path_comes_before_the_private_copy(private: Path, tmp_path: Path) -> None:
    assert list(candidates()) == []
    programs = [pretend_nvim(tmp_path, "0.10.0"), pretend_nvim(private, "0.12.2")]
    assert list(candidates()) == programs


def test_the_variable_rules_out_all_others(private: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    program = pretend_nvim(private, "0.12.2")
    monkeypatch.setenv("NEOVAIN_NVIM", "/my/nvim")
    assert list(candidates()) == ["/my/nvim"]
    monkeypatch.setenv("NEOVAIN_NVIM", "")
    assert list(candidates()) == [program]


def test_the_current_folder_cannot_supply_neovim(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    shutil.copy(pretend_nvim(tmp_path, "0.12.2"), "nvim")
    pretend_nvim(tmp_path / "neovain/nvim", "0.12.2")
    monkeypatch.setenv("PATH", ":.:bin")
    monkeypatch.setenv("XDG_DATA_HOME", ".")
    assert list(candidates()) == []


def test_an_old_neovim_is_passed_over(private: Path, tmp_path: Path) -> None:
    pretend_nvim(tmp_path, "0.7.2")
    assert first_usable() is None
    program = pretend_nvim(private, "0.10.0-dev")
    assert first_usable() == (program, (0, 10, 0))


def test_finding_imports_nothing() -> None:
    script = """
import os, sys, neovain.nvim, neovain.system.programs  # needed to start Neovim anyway
before = set(sys.modules)
from neovain.nvim.find import candidates
list(candidates())
print(*set(sys.modules) - before)
"""
    assert run(sys.executable, "-c", script).stdout == "neovain.nvim.find\n"


# The setup command


def test_setup_leaves_a_usable_neovim_alone(private: Path, real_nvim: str) -> None:
    done = run(*NEOVAIN, "setup", NEOVAIN_NVIM=real_nvim)
    assert done.returncode == 0
    assert f"{real_nvim} is ready; nothing to fetch" in done.stdout
    assert not private.parent.exists()


def test_setup_does_not_fetch_what_the_variable_would_hide(private: Path) -> None:
    done = run(*NEOVAIN, "setup", NEOVAIN_NVIM="/no/nvim")
    assert done.returncode == 2
    assert "NEOVAIN_NVIM names /no/nvim" in done.stderr
    assert not private.parent.exists()


def test_setup_never_replaces_a_folder_it_did_not_make(tmp_path: Path) -> None:
    program = pretend_nvim(tmp_path / "local", "0.12.2")
    done = run(*NEOVAIN, "setup", "--force", "--into", "local")
    assert done.returncode == 2
    assert "files that neovain did not put there" in done.stderr
    assert Path(program).exists()


def test_a_home_that_cannot_be_written_is_named(tmp_path: Path) -> None:
    done = run(*NEOVAIN, "setup", HOME=str(tmp_path / "a.txt"))  # unlike a mode, this stops root
    assert done.returncode == 2
    assert f"neovain: cannot install Neovim in {tmp_path}/a.txt/" in done.stderr
    assert "--into DIR" in done.stderr


@pytest.mark.parametrize(
    "has_installer", [False, pytest.param(True, marks=pytest.mark.network)], ids=["pip", "conda"]
)
def test_no_network_is_an_error_with_a_next_step(
    private: Path, monkeypatch: pytest.MonkeyPatch, has_installer: bool
) -> None:
    if has_installer:
        if MACHINE != "Linux x86_64":
            pytest.skip("needs Linux on x86-64")
        run(sys.executable, "-m", "pip", "download", conda._RATTLER.split()[0]).check_returncode()
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("PIP_FIND_LINKS", Path.cwd().as_uri())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        done = run(
            *NEOVAIN, "setup", HTTPS_PROXY=proxy, https_proxy=proxy, NO_PROXY="", no_proxy=""
        )
    assert done.returncode == 2
    assert "neovain: cannot fetch Neovim" in done.stderr
    assert "check the network" in done.stderr
    assert not (has_installer and "pip could not" in done.stderr)
    assert beside_the_lock(private.parent) == []


@pytest.mark.skipif(MACHINE != "Linux x86_64", reason="needs Linux on x86-64")
def test_an_altered_installer_is_refused(private: Path) -> None:
    version = conda._RATTLER.split()[0].partition("==")[2]
    Path(f"py_rattler-{version}-py3-none-any.whl").write_text("altered")
    done = run(*NEOVAIN, "setup", PIP_NO_INDEX="1", PIP_FIND_LINKS=Path.cwd().as_uri())
    assert done.returncode == 2
    assert "DO NOT MATCH THE HASHES" in done.stderr
    assert beside_the_lock(private.parent) == []


@pytest.mark.network
def test_a_killed_fetch_leaves_nothing_usable_and_the_next_one_works(private: Path) -> None:
    with subprocess.Popen([*NEOVAIN, "setup"], stderr=subprocess.DEVNULL) as setup:
        while setup.poll() is None and not list(private.parent.glob(".*.partial/packages/*")):
            time.sleep(0.005)
        setup.kill()
    assert setup.returncode == -signal.SIGKILL
    assert list(candidates()) == []

    done = run(*NEOVAIN, "setup")
    assert done.stdout == f"installed Neovim {VERSIONS['0.12']} at {private}/bin/nvim\n"
    assert beside_the_lock(private.parent) == ["nvim"]
    show_runtime = [private / "bin/nvim", "--clean", "--headless", "+echo $VIMRUNTIME", "+q"]
    bare = subprocess.run(show_runtime, env={"HOME": os.getcwd()}, capture_output=True, text=True)
    assert bare.stderr == f"{private}/share/nvim/runtime"


# The offer on first use


def edit_on_a_terminal(answer: bytes) -> tuple[int, str, str]:
    """Return the exit code, what the terminal showed, and stdout."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(EDIT, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE) as edit:
        os.close(theirs)
        os.write(ours, answer)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
        os.close(ours)
        stdout, _ = edit.communicate()
    return edit.returncode, shown.decode(), stdout.decode()


@pytest.mark.network
def test_yes_on_a_terminal_fetches_with_a_bar_and_then_edits() -> None:
    code, shown, stdout = edit_on_a_terminal(b"y\n")
    assert code == 0, shown
    assert "Fetch a copy into" in shown
    assert "MB" in shown
    assert "Neovim" not in stdout
    assert Path("a.txt").read_text() == "new\n"


def test_no_on_a_terminal_fetches_nothing(private: Path) -> None:
    code, shown, stdout = edit_on_a_terminal(b"n\n")
    assert (code, stdout) == (2, "")
    assert "Fetch a copy into" in shown
    assert not private.parent.exists()


def test_an_answer_ahead_spares_the_question(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("NEOVAIN_INSTALL_NVIM", "no")
    code, shown, _ = edit_on_a_terminal(b"n\n")
    assert code == 2
    assert "Fetch a copy into" not in shown


def test_without_a_terminal_nothing_is_asked_or_fetched(private: Path) -> None:
    done = run(*EDIT)
    assert (done.returncode, done.stdout) == (2, "")
    assert "neovain setup" in done.stderr
    assert not private.parent.exists()


def test_an_unclear_answer_ahead_is_refused() -> None:
    done = run(*EDIT, NEOVAIN_INSTALL_NVIM="maybe")
    assert done.returncode == 2
    assert 'must be yes or no, not "maybe"' in done.stderr


# Release archives, from a server on this machine


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        """Keep the request log out of the test output."""


class Releases:
    """Serves one release in the shape of GitHub's API."""

    def __init__(self, root: Path, url: str) -> None:
        self.root, self.url = root, url
        self.progress: list[tuple[int, int]] = []

    def publish(
        self,
        name: str = "nvim-macos-arm64.tar.gz",
        series: str = "0.12",
        checksum_in: str = "digest",
        runs: bool = True,
    ) -> Path:
        stem, suffix = name.split(".", 1)
        pretend_nvim(self.root / stem, VERSIONS[series] if runs else "")
        kind = "zip" if suffix == "zip" else "gztar"
        archive = Path(shutil.make_archive(str(self.root / stem), kind, self.root, stem))
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        assets = [self._asset(archive, f"sha256:{checksum}" if checksum_in == "digest" else None)]
        if checksum_in == "file":
            beside = self.root / f"{name}.sha256sum"
            beside.write_text(f"{checksum}  {name}\n")
            assets.append(self._asset(beside, None))
        (self.root / f"tags/v{VERSIONS[series]}").write_text(json.dumps({"assets": assets}))
        return archive

    def _asset(self, file: Path, digest: str | None) -> dict[str, object]:
        return {
            "name": file.name,
            "size": file.stat().st_size,
            "digest": digest,
            "browser_download_url": f"{self.url}/{file.name}",
        }

    def fetch(
        self, folder: Path, series: str = "0.12", machine: str = "Darwin arm64", force: bool = False
    ) -> str:
        source = partial(release.stage, releases=self.url, machine=machine)
        nvim = fetch(folder, series, source, lambda *at: self.progress.append(at), force=force)
        return nvim.program


@pytest.fixture
def releases(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Releases]:
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    root = tmp_path / "served"
    (root / "tags").mkdir(parents=True)
    with HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield Releases(root, f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


@pytest.mark.parametrize(
    ("machine", "name", "series", "checksum_in"),
    [
        ("Darwin arm64", "nvim-macos-arm64.tar.gz", "0.12", "digest"),
        ("Linux aarch64", "nvim-linux-arm64.tar.gz", "0.10", "file"),
        ("Darwin x86_64", "nvim-macos.tar.gz", "0.9", "file"),
    ],
)
def test_a_release_archive_is_installed(
    releases: Releases, private: Path, machine: str, name: str, series: str, checksum_in: str
) -> None:
    size = releases.publish(name, series, checksum_in).stat().st_size
    assert [releases.fetch(private, series, machine)] == list(candidates())
    assert releases.progress[-1] == (size, size)
    assert beside_the_lock(private.parent) == ["nvim"]


def test_a_windows_archive_is_unpacked(releases: Releases, tmp_path: Path) -> None:
    releases.publish("nvim-win64.zip")
    request = DownloadRequest("0.12", tmp_path / "nvim", tmp_path, lambda *_: None)
    assert (release.stage(request, releases.url, "Windows AMD64") / "bin/nvim").is_file()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda releases: releases.publish().write_text("x"), "does not match its published"),
        (lambda releases: releases.publish().unlink(), "404"),
        (lambda releases: releases.publish(checksum_in="nowhere"), "no published checksum"),
        (lambda releases: releases.publish("nvim-win64.zip"), "no build for Darwin arm64"),
        (lambda releases: releases.publish(runs=False), "does not run on this machine"),
    ],
    ids=["altered", "missing", "unchecked", "other platform", "does not run"],
)
def test_a_failed_fetch_keeps_the_copy_that_was_there(
    releases: Releases, private: Path, spoil: Callable[[Releases], object], cause: str
) -> None:
    releases.publish(series="0.11")
    program = releases.fetch(private, "0.11")
    spoil(releases)
    with pytest.raises(UsageError, match=cause):
        releases.fetch(private)
    assert first_usable() == (program, (0, 11, 7))
    assert beside_the_lock(private.parent) == ["nvim"]


def test_force_replaces_the_copy(releases: Releases, private: Path) -> None:
    releases.publish()
    releases.fetch(private)
    (private / "stray").touch()
    assert [releases.fetch(private, force=True)] == list(candidates())
    assert not (private / "stray").exists()


def test_fetches_at_once_share_one_download(releases: Releases, private: Path) -> None:
    releases.publish()
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(releases.fetch, [private] * 4)) == {f"{private}/bin/nvim"}
    assert len(releases.progress) == 1

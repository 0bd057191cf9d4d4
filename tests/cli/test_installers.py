"""Both installers, run for real in a throwaway home whose path has a space."""

import os
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import neovain
from neovain.nvim.installed import first_usable

ROOT = Path(__file__).parents[2]
WINDOWS = sys.platform == "win32"
POWERSHELL = shutil.which("pwsh")
unix_only = pytest.mark.skipif(WINDOWS, reason="needs a Unix shell")
needs_powershell = pytest.mark.skipif(not POWERSHELL, reason="needs PowerShell")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
each_script = pytest.mark.parametrize(
    "script", [pytest.param("sh", marks=unix_only), pytest.param("ps1", marks=needs_powershell)]
)


class User:
    """Someone with an empty home."""

    def __init__(self, home):
        self.home = home
        self.command = home / ".local/bin" / ("neovain.exe" if WINDOWS else "neovain")
        self.installs = home / "data/neovain/app"
        self.environment = os.environ | {
            **dict.fromkeys(["HOME", "USERPROFILE"], str(home)),
            **dict.fromkeys(["XDG_DATA_HOME", "LOCALAPPDATA"], str(home / "data")),
            "XDG_STATE_HOME": str(home / "state"),
            "QWEN_HOME": str(home / "qwen"),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "NEOVAIN_NVIM": first_usable().program,
            "SHELL": "/bin/sh",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",  # a bare machine has no ICU
            "no_proxy": "127.0.0.1",
        }

    def run(self, *command, stdin="", **variables):
        done = subprocess.run(
            command,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.home,
            env=self.environment | {name: str(value) for name, value in variables.items()},
            text=True,
            timeout=300,
        )
        assert "Traceback" not in done.stdout, done.stdout
        return done

    def install(self, script, *options, **variables):
        shell = ["sh"] if script == "sh" else [POWERSHELL, "-NoProfile", "-File"]
        return self.run(*shell, ROOT / f"install.{script}", *options, **variables)

    def pipe(self, script, **variables):
        evaluate = [POWERSHELL, "-NoProfile", "-Command", "[Console]::In.ReadToEnd() | iex"]
        text = (ROOT / f"install.{script}").read_text()
        return self.run(*(["sh"] if script == "sh" else evaluate), stdin=text, **variables)

    def can_edit(self):
        (self.home / "a.txt").write_text("old\n")
        self.run(self.command, "a.txt", "ciwnew<Esc>")
        return (self.home / "a.txt").read_text() == "new\n"


@pytest.fixture
def user(tmp_path):
    (tmp_path / "my home").mkdir()
    return User(tmp_path / "my home")


@pytest.fixture
def wheel(tmp_path):
    """Its installer runs, but pip refuses it, as it has no metadata."""
    path = tmp_path / f"neovain-{neovain.__version__}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for file in ROOT.glob("neovain/**/*.py"):
            archive.write(file, file.relative_to(ROOT))
    return path


@pytest.fixture
def repository(tmp_path):
    """The working files, tagged v9.0.0 and with that version, under a commit that is broken."""
    folder = tmp_path / "repository"
    shutil.copytree(ROOT / "neovain", folder / "neovain")
    for name in ["pyproject.toml", "README.md", "LICENSE", ".gitignore"]:
        shutil.copy(ROOT / name, folder)
    about = folder / "neovain/__init__.py"
    about.write_text(about.read_text().replace(neovain.__version__, "9.0.0"))
    git = "git -c user.name=test -c user.email=test@example.com -c commit.gpgSign=false"
    for step in ["init", "add .", "commit -m Good", "tag v9.0.0", "rm -r neovain", "commit -m Bad"]:
        subprocess.run(f"{git} {step}".split(), cwd=folder, check=True, capture_output=True)
    return folder.as_uri()


def succeeded(done):
    assert done.returncode == 0, done.stdout
    return done.stdout


def failed(done):
    assert done.returncode != 0, done.stdout
    return done.stdout


@pytest.mark.network
@unix_only
@needs_git
def test_sh_installs_upgrades_survives_a_failure_and_uninstalls(user, repository, wheel):
    profile = user.home / ".profile"
    profile.write_text("# mine\n")
    succeeded(user.install("sh", NEOVAIN_ADD_TO_PATH="yes", NEOVAIN_INSTALL_TYPESCRIPT="yes"))
    assert user.can_edit()
    assert (user.installs.parent / "typescript/bin/tsc").exists() == bool(shutil.which("npm"))
    assert list(user.installs.glob("*/lib/*/site-packages/neovain/__pycache__/request.*.pyc"))
    assert user.run("sh", "-c", ". ./.profile; command -v neovain").stdout == f"{user.command}\n"

    succeeded(user.run(user.command, "install", "qwen"))
    (user.home / "qwen/QWEN.md").unlink()  # out of date, as after any change to the guide

    upgrade = {"NEOVAIN_SOURCE": repository, "NEOVAIN_VERSION": "v9.0.0"}
    assert "need attention" in succeeded(user.pipe("sh", NEOVAIN_ADD_TO_PATH="yes", **upgrade))
    assert user.run(user.command, "-V").stdout == "neovain 9.0.0\n"
    assert profile.read_text().count("PATH=") == 1

    assert "installing packages failed" in failed(user.pipe("sh", NEOVAIN_SOURCE=wheel))
    assert user.can_edit()
    assert len(list(user.installs.iterdir())) == 1

    succeeded(user.install("sh", "--uninstall"))
    assert not os.path.lexists(user.command)
    assert not user.installs.parent.exists()
    assert not (user.home / "qwen").exists()
    assert profile.read_text() == "# mine\n"


@pytest.mark.network
@needs_powershell
@needs_git
def test_powershell_installs_when_piped_and_uninstalls(user, repository):
    said = succeeded(user.pipe("ps1", NEOVAIN_SOURCE=repository, NEOVAIN_VERSION="v9.0.0"))
    assert "NEOVAIN_ADD_TO_PATH=yes" in said  # with no terminal, the answer was no
    assert user.can_edit()
    succeeded(user.install("ps1", "-Uninstall"))
    assert not os.path.lexists(user.command)
    assert not user.installs.exists()


@each_script
def test_piped_needs_a_source(user, script):
    assert "NEOVAIN_SOURCE" in failed(user.pipe(script))


@each_script
@needs_git
def test_unknown_version_is_refused(user, script, repository):
    done = user.install(script, NEOVAIN_SOURCE=repository, NEOVAIN_VERSION="v8")
    assert "v8" in failed(done)
    assert not user.installs.exists()


@each_script
def test_wheel_is_downloaded_and_its_version_checked(user, script, wheel):
    handler = partial(SimpleHTTPRequestHandler, directory=wheel.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{wheel.name}"
        done = user.pipe(script, NEOVAIN_SOURCE=url, NEOVAIN_VERSION="8")
    assert f"the wheel holds neovain {neovain.__version__}" in failed(done)


@each_script
def test_someone_elses_command_is_kept(user, script):
    user.command.parent.mkdir(parents=True)
    user.command.write_text("mine")
    assert "not put there by this installer" in failed(user.install(script))
    succeeded(user.install(script, "--uninstall" if script == "sh" else "-Uninstall"))
    assert user.command.read_text() == "mine"


@unix_only
def test_an_install_that_no_longer_runs_can_be_removed(user):
    user.command.parent.mkdir(parents=True)
    user.command.symlink_to(user.installs / "gone/bin/neovain")
    assert "settings stay" in succeeded(user.install("sh", "--uninstall"))
    assert not os.path.lexists(user.command)


@unix_only
def test_unclear_answer_is_refused(user):
    assert "must be yes or no" in failed(user.install("sh", NEOVAIN_INSTALL_NVIM="maybe"))


@pytest.mark.parametrize(
    "check",
    [["shellcheck", "install.sh", ".ci/run"], ["actionlint", *ROOT.glob(".github/workflows/*")]],
    ids=["shellcheck", "actionlint"],
)
def test_scripts_pass_their_linter(check):
    if not shutil.which(check[0]):
        pytest.skip(f"needs {check[0]}")
    succeeded(subprocess.run(check, cwd=ROOT, stdout=subprocess.PIPE, text=True))

"""An installed neovain works away from the checkout, and make explains a Python it cannot use."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement: str | Path, folder: Path) -> Path:
    """Install into a fresh virtual environment, and return its `neovain` command."""
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=folder)
    run(*PIP, "--python", "venv/bin/python", "install", "--no-compile", requirement, cwd=folder)
    return folder / "venv/bin/neovain"


@pytest.mark.network
def test_a_wheel_fetches_neovim_and_edits_on_a_bare_machine(tmp_path: Path) -> None:
    run(*PIP, "wheel", "--no-deps", ROOT, cwd=tmp_path)
    neovain = install(next(tmp_path.glob("neovain-*.whl")), tmp_path)
    (tmp_path / "a.txt").write_text("old\n")
    bare = dict.fromkeys(["HOME", "PATH", "XDG_DATA_HOME"], str(tmp_path / "home"))
    bare |= {"NEOVAIN_NVIM": "", "NEOVAIN_INSTALL_NVIM": "yes"}
    run(neovain, "a.txt", "ciwnew<Esc>", cwd=tmp_path, env=os.environ | bare)
    assert (tmp_path / "a.txt").read_text() == "new\n"
    assert (tmp_path / "home/neovain/nvim/bin/nvim").exists()


@pytest.mark.network
def test_a_screenshot_names_the_command_that_enables_it(tmp_path: Path) -> None:
    (folder := tmp_path / "my tools").mkdir()
    python = install(ROOT, folder).with_name("python")
    script = """
import subprocess
from neovain.screen import ScreenError, launch
with launch(clean=True) as nvim:
    try:
        nvim.observe().png()
    except ScreenError as error:
        print(error.kind, flush=True)
        subprocess.run(error.message.partition("run: ")[2], shell=True, check=True)
    nvim.observe().png("screen.png")
"""
    assert run(python, "-c", script, cwd=folder).startswith("no_pillow\n")
    assert (folder / "screen.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.network
def test_an_install_with_ty_and_ruff_stays_under_210_mb(tmp_path: Path) -> None:
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    run(tmp_path / "venv/bin/pip", "install", ROOT, "ty", "ruff", cwd=tmp_path)
    assert int(run("du", "-sm", "venv", cwd=tmp_path).split()[0]) < 210


@pytest.mark.network
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_an_install_from_a_git_url_edits(tmp_path: Path) -> None:
    # A repository of its own, so that the working files are tested and not the last commit.
    repository = tmp_path / "repository"
    shutil.copytree(ROOT / "neovain", repository / "neovain")
    for name in ["pyproject.toml", "README.md", "LICENSE", ".gitignore"]:
        shutil.copy(ROOT / name, repository)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in [["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]]:
        run(*git, *arguments, cwd=repository)

    neovain = install(f"git+{repository.as_uri()}", tmp_path)
    (tmp_path / "a.txt").write_text("old\n")
    run(neovain, "a.txt", "ciwnew<Esc>", cwd=tmp_path)
    assert (tmp_path / "a.txt").read_text() == "new\n"


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    ("handicap", "advice"),
    [
        ("sys.version_info = (3, 10, 0)", "needs Python 3.11 or newer"),
        ("sys.modules['ensurepip'] = None", "apt install python3-venv"),
    ],
    ids=["too old", "no venv"],
)
def test_make_explains_an_unfit_python(tmp_path: Path, handicap: str, advice: str) -> None:
    for name in ["Makefile", "pyproject.toml"]:
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "sitecustomize.py").write_text(f"import sys\n{handicap}\n")
    done = subprocess.run(
        ["make", "demo", f"PYTHON={sys.executable}"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode != 0
    assert advice in done.stderr
    assert not (tmp_path / ".venv").exists()

"""An installed neovain works away from the checkout, and make explains a Python it cannot use."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.network
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_an_install_from_a_git_url_is_small_and_works_on_a_bare_machine(tmp_path: Path) -> None:
    """One test, because installing takes most of its time."""
    (folder := tmp_path / "my tools").mkdir()
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", git_url(tmp_path / "repository"), cwd=folder)
    assert int(run("du", "-sm", "venv", cwd=folder).split()[0]) < 210
    check_first_edit_fetches_neovim(folder)
    check_screenshot_names_the_command_that_enables_it(folder)


def git_url(repository: Path) -> str:
    """A repository of its own, so that the working files are tested and not the last commit."""
    shutil.copytree(ROOT / "neovain", repository / "neovain")
    for name in ["pyproject.toml", "README.md", "LICENSE", ".gitignore"]:
        shutil.copy(ROOT / name, repository)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in [["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]]:
        run(*git, *arguments, cwd=repository)
    return f"git+{repository.as_uri()}"


def check_first_edit_fetches_neovim(folder: Path) -> None:
    (folder / "a.txt").write_text("old\n")
    bare = dict.fromkeys(["HOME", "PATH", "XDG_DATA_HOME"], str(folder / "home"))
    bare |= {"NEOVAIN_NVIM": "", "NEOVAIN_INSTALL_NVIM": "yes"}
    run(folder / "venv/bin/neovain", "a.txt", "ciwnew<Esc>", cwd=folder, env=os.environ | bare)
    assert (folder / "a.txt").read_text() == "new\n"
    assert (folder / "home/neovain/nvim/bin/nvim").exists()


def check_screenshot_names_the_command_that_enables_it(folder: Path) -> None:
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
    assert run(folder / "venv/bin/python", "-c", script, cwd=folder).startswith("no_pillow\n")
    assert (folder / "screen.png").read_bytes().startswith(b"\x89PNG")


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

"""The manual's examples run as printed."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/report/manual"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(language):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(re.findall(f"(?s)```{language}\n(.*?)```", page.read_text()))
    ]


def copy_samples(source, folder):
    folder.mkdir(exist_ok=True)
    for sample in source.glob("*.py.txt"):
        shutil.copy(sample, folder / sample.stem)


@pytest.fixture(autouse=True)
def _samples(tmp_path, monkeypatch):
    copy_samples(SAMPLES, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(COMMAND).parent), prepend=os.pathsep)


def without_ids(text):
    return re.sub(r"(?<=undo id )\w+|(?<=^undo )\w+ [\d :-]+", "", text, flags=re.MULTILINE)


def shell(script):
    return subprocess.run(["sh", "-c", script], stdout=-1, stderr=subprocess.STDOUT, text=True)


@pytest.mark.parametrize("block", examples("console"))
def test_console_example(block, tmp_path):
    if " shop" in block:  # a project of several files, in place of the single ones
        for file in tmp_path.glob("*.py"):
            file.unlink()
        copy_samples(SAMPLES / "shop", tmp_path / "shop")
    for example in re.split(r"(?m)^\$ ", block)[1:]:
        command, expected = re.fullmatch(r"(.*\n(?:>.*\n)*)((?s:.*))", example).groups()
        assert without_ids(shell(re.sub(r"(?m)^> ?", "", command)).stdout) == without_ids(expected)


@pytest.mark.parametrize("block", examples("python"))
def test_python_example(block):
    exec(block, {})


def test_guide_is_short_and_its_example_runs(run):
    guide = run("guide").out
    assert len(guide) <= 1900
    done = shell(re.search("(?s)```sh\n(.*?)```", guide)[1])
    assert (done.returncode, "WARNING" in done.stdout) == (0, False), done.stdout


def test_every_option_is_documented(run):
    page = (ROOT / "docs/command.md").read_text()
    assert [
        flag for flag in re.findall(r"--[a-z-]+", run("-h").out) if f"`{flag}" not in page
    ] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([\w/.-]+\.md)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)


WRAP = ["@def reserve", ":+2,+8>", "@def reserve", ":+1a\n        with self.source.lock():\n."]
STORE = [r":%s/\<fetch_value\>/lookup/g", *WRAP, r":g/^def old_/-2,/^\S/-3d", "@^class Pricing"]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("app-move", ["app.py", "@^def save", ":.,/^def main/-1m$"]),
        ("store", ["store.py", *STORE, r":-2,/^\S/-3m$"]),
    ],
)
def test_report_of_a_sample_edit(run, name, arguments):
    expected = (SAMPLES / f"{name}.out.txt").read_text()
    assert without_ids(run(*arguments).out).startswith(f"{expected}(undo id ")

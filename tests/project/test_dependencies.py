"""The checks of licences and wheels refuse what they should."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Run a script on a project whose extra needs `inner` on Windows, by way of `outer`."""
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("UV_NO_CACHE", "1")
    monkeypatch.setenv("UV_FIND_LINKS", str(tmp_path))
    (tmp_path / "pyproject.toml").write_text(
        '[project]\nname = "sample"\nversion = "1"\noptional-dependencies.screenshots = ["outer"]\n'
    )

    def publish(name, fields, tag="py3-none-any"):
        with zipfile.ZipFile(tmp_path / f"{name}-1-{tag}.whl", "w") as wheel:
            metadata = f"Metadata-Version: 2.4\nName: {name}\nVersion: 1\n{fields}\n"
            wheel.writestr(f"{name}-1.dist-info/METADATA", metadata)
            wheel.writestr(f"{name}-1.dist-info/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")
            wheel.writestr(f"{name}-1.dist-info/RECORD", "")

    def run(script, *inner):
        publish("outer", "License: MIT\nRequires-Dist: inner; sys_platform == 'win32'")
        publish("inner", *inner)
        command = [sys.executable, SCRIPTS / script]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    "fields",
    [
        "License-Expression: MIT AND GPL-2.0-or-later",
        "Classifier: License :: OSI Approved :: GNU General Public License v2 (GPLv2)",
        "License: LGPL",
        "",
    ],
)
def test_a_copyleft_or_missing_licence_is_refused(check, fields):
    done = check("check_licences.py", fields)
    assert done.returncode == 1
    assert done.stderr.startswith("inner: ")


def test_a_permissive_licence_passes(check):
    assert check("check_licences.py", "License-Expression: (MIT OR Apache-2.0)").returncode == 0


def test_a_missing_wheel_is_named_with_its_machine(check):
    done = check("check_wheels.py", "", "py3-none-win_amd64")
    assert done.returncode == 1
    assert "Python 3.15 on aarch64-pc-windows-msvc" in done.stderr
    assert "on x86_64" not in done.stderr

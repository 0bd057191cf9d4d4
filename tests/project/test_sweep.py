"""A seeded sample of the sweep in benchmarks/, and proof that its oracle can fail."""

from importlib import import_module
from pathlib import Path

import pytest

PYTHON = "a = 1\n\n\n# About b.\ndef b():\n    pass\n\n\ndef c():\n    return 1\n"
RUST = "// About a.\n#[inline]\nfn a() {}\n\n// Alone.\n\nfn b() {}\n\nfn c() {}\n"


@pytest.fixture
def sweep(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("sweep")


@pytest.mark.parametrize("package", ["pluggy", "vim.treesitter"])
def test_a_sample_has_no_wrong_result(sweep, package):
    tally = sweep.sweep(sweep.source_files(*sweep.sweep_packages.installed()[package]), sample=20)
    assert tally.counts["edits"] > 30
    assert tally.findings == []


@pytest.mark.parametrize(
    ("name", "step", "old", "new", "reason"),
    [
        ("f.py", ":Delete b", "def c", "# About b.\ndef c", "strands"),
        ("f.py", ":Delete c", "# About b.\n", "", "loses"),
        ("f.py", ":Delete a", "def c():\n    return 1", "    def c():\n        return 1", "tree"),
        ("f.py", ":Delete a", "    pass", "pass", "does not parse"),
        ("f.py", ":Delete b", "\n\n\ndef c", "\ndef c", "ruff"),
        ("f.rs", ":Delete a", "fn b", "#[inline]\nfn b", "tree"),
        ("f.rs", ":Delete b", "// Alone.\n\n", "// Alone.\n", "on other code"),
        ("f.rs", ":Swap", "fn c() {}", "fn c() { }", "restore"),
        ("f.rs", ":Move", "fn c() {}", "", "tree"),
    ],
)
def test_the_oracle_finds_a_spoilt_result(
    sweep, monkeypatch, tmp_path, name, step, old, new, reason
):
    path, edited = tmp_path / name, sweep.edited
    path.write_text(PYTHON if name == "f.py" else RUST + "\nfn d() {}\n\nfn e() {}\n")

    def spoilt(path, lines, taken):
        text = "\n".join(edited(path, lines, taken))
        return (text.replace(old, new) if taken.startswith(step) else text).split("\n")

    assert sweep.sweep([path]).findings == []
    monkeypatch.setattr(sweep, "edited", spoilt)
    findings = sweep.sweep([path]).findings
    assert any(found.outcome == "wrong" and reason in found.reason for found in findings), findings

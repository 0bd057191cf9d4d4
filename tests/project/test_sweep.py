"""A seeded sample of the sweep in benchmarks/, and proof that its judges can fail."""

import pytest
from sweep import editing, packages
from sweep.run import source_files, sweep, sweep_file

FILES = {
    "f.py": "a = 1\n\n\n# About b.\ndef b():\n    pass\n\n\ndef c():\n    return 1\n",
    "g.py": "class A:\n    def a(self):\n        x = 1\n        return x\n\n    def b(self):\n"
    "        pass\n\n\nclass B:\n    def c(self):\n        return 2\n",
    "f.rs": "// About a.\n#[inline]\nfn a() {}\n\n// Alone.\n\nfn b() {}\n\nfn c() {}\n"
    "\nfn d() {}\n\nfn e() {}\n",
    "g.rs": "fn a() {\n    one();\n}\n\nfn b() {\n    two();\n}\n",
    "f.json": '{\n  "a": 1,\n  "b": 2\n}\n',
    "f.yaml": "a: 1  # Why.\nb:\n  c: 2\n",
    "f.toml": "[a]\nb = 1\nc = 2\n",
}


@pytest.fixture(autouse=True)
def _without_references(monkeypatch):
    monkeypatch.setenv("NEOVAIN_REFERENCES", "0")


@pytest.mark.parametrize("package", ["pluggy", "vim.treesitter"])
def test_a_sample_has_no_wrong_result(package):
    tally = sweep(source_files(*packages.installed()[package]), sample=20)
    assert tally.counts["edits"] > 200
    assert [found for found in tally.findings if found.outcome != "refused"] == []


@pytest.mark.parametrize(
    ("name", "step", "old", "new", "reason"),
    [
        ("f.py", ":Delete b", "def c", "# About b.\ndef c", "strands"),
        ("f.py", ":Delete c", "# About b.\n", "", "loses"),
        ("f.py", ":Delete a", "def c():\n    return 1", "    def c():\n        return 1", "tree"),
        ("f.py", ":Delete a", "    pass", "pass", "does not parse"),
        ("f.py", ":Delete b", "\n\n\ndef c", "\ndef c", "ruff"),
        ("f.py", ":Swap", " = = 1", "", "other lines"),
        ("g.py", ":Delete! /", "return 2", "return 3", "tree"),
        ("g.py", ":Move A.a into", "x = 1", "x = 2", "tree"),
        ("g.py", ":Prepend", "x = 1", "x = 2", "tree"),
        ("f.rs", ":Delete a", "fn b", "#[inline]\nfn b", "tree"),
        ("f.rs", ":Delete b", "// Alone.\n\n", "// Alone.\n", "on other code"),
        ("f.rs", ":Swap", "fn c() {}", "fn c() { }", "restore"),
        ("f.rs", ":Move", "fn c() {}", "", "tree"),
        ("g.rs", ":After", "    one", "one", "indent"),
        ("g.rs", ":ReplaceBody", "    one", "one", "indent"),
        ("g.rs", ":Wrap", "        one", "    one", "indent"),
        ("f.json", ":Set a", "2", "3", "other values"),
        ("f.json", ":Swap", '"b": 2,\n  "a": 1', '"a": 1,\n  "b": 2', "order"),
        ("f.yaml", ":Swap", "  # Why.", "", "comment"),
        ("f.toml", ":Delete a.b", "[a]", "[d]", "other values"),
    ],
)
def test_the_judges_find_a_spoilt_result(monkeypatch, tmp_path, name, step, old, new, reason):
    path = tmp_path / name
    path.write_text(FILES[name])

    def spoiling(edit):
        def spoilt(path, lines, taken):
            text = "\n".join(edit(path, lines, taken))
            return (text.replace(old, new) if taken.startswith(step) else text).split("\n")

        return spoilt

    def reasons():
        findings = [found for seed in range(3) for found in sweep_file(path, seed=seed).findings]
        return [found.reason for found in findings if found.outcome == "wrong"]

    assert reasons() == []
    monkeypatch.setattr(editing, "edited", spoiling(editing.edited))
    monkeypatch.setattr(editing, "checked", spoiling(editing.checked))
    assert any(reason in each for each in reasons())

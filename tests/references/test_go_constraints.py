"""Build constraints, and the names that import paths suggest."""

import pytest

from neovain.references.languages.go.constraints import constraint_of, implies
from neovain.references.languages.go.packages import assumed_name
from neovain.syntax.document import Document


@pytest.mark.parametrize(
    ("name", "head", "expected"),
    [
        ("linux.go", "", ""),
        ("a_linux_arm64_test.go", "", "linux && arm64 && _test"),
        ("a_arm64_linux.go", "", "linux"),
        ("_a.go", "", "ignore"),
        ("a_js.go", "//go:build a || b\n// +build c", "(a || b) && js"),
        ("a.go", "// +build a,b c\n// +build !d", "(a && b || c) && !d"),
    ],
)
def test_constraint_of(name, head, expected):
    lines = [*head.split("\n"), "", "package a", "//go:build late"]
    assert constraint_of(Document(name, lines, f"/{name}")) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("linux", "unix && !windows", True),
        ("unix", "linux", False),
        ("android", "linux", True),
        ("amd64", "!arm64", True),
        ("a && (b || c) && !c", "b", True),
        ("a || b && c", "c", False),
        ("", "a || !a", True),
        ("", "a", False),
    ],
)
def test_implies(one, other, expected):
    assert implies(one, other) == expected


@pytest.mark.parametrize("path", ["yaml", "x.test/yaml/v5", "x.test/yaml.v3", "x.test/go-yaml"])
def test_assumed_name(path):
    assert assumed_name(path) == "yaml"

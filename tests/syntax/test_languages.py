"""A language is one file, and no other module knows of it."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import neovain
from neovain.syntax import languages
from neovain.syntax.language import Language
from neovain.syntax.languages import language_named, language_of, language_of_filetype, sources

PACKAGE = Path(neovain.__file__).parent
LANGUAGES = [language_named(name) for name in sorted(sources())]
SHARED = [path for path in PACKAGE.rglob("*.py") if "languages" not in path.parts]
# Elsewhere "json" is a format of output or of settings, and "c" is a key or an ex command.
ABOUT_CODE = [
    path
    for path in SHARED
    if re.search("/neovain/(syntax/(?!checkers)|edits/blocks/|edits/verbs/[a-z])", path.as_posix())
]
each_language = pytest.mark.parametrize("language", LANGUAGES, ids=lambda each: each.name)


def spelled(paths, words):
    """The strings, apart from docstrings, that are one of the words or a list that holds one."""
    found = []
    for path in paths:
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
            if is_text and node not in docstrings and not words.isdisjoint(node.value.split()):
                found.append(f"{path.relative_to(PACKAGE)}:{node.lineno}: {node.value}")
    return found


def kinds_of(language):
    grammar = language.parser().language
    return {grammar.node_kind_for_id(number) for number in range(grammar.node_kind_count)}


def test_shared_code_tests_no_name():
    found = []
    for path in SHARED:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_test = isinstance(node, ast.Compare | ast.Match | ast.Subscript)
            if is_test and re.search(r"language\.name\b", ast.unparse(node)):
                found.append(f"{path.relative_to(PACKAGE)}:{node.lineno}")
    assert found == []


def test_shared_code_imports_no_language():
    assert [path for path in SHARED if "syntax.languages." in path.read_text("utf-8")] == []


def test_shared_code_spells_no_name_or_suffix():
    suffixes = {f".{suffix}" for language in LANGUAGES for suffix in language.suffixes}
    paths = [path for path in ABOUT_CODE if path.name != "parts.py"]  # it says what files embed
    assert spelled(paths, suffixes | set(sources())) == []


def test_shared_code_spells_no_kind_of_one_language():
    """A dialect counts as the language from which it derives. macros/ reads only C and C++."""
    owners = defaultdict(set)
    for language in LANGUAGES:
        lineage = type(language).mro()
        for kind in kinds_of(language):
            owners[kind].add(lineage[lineage.index(Language) - 1])
    own = {kind for kind, bases in owners.items() if len(bases) == 1 and "_" in kind.strip("_")}
    assert spelled([path for path in ABOUT_CODE if "macros" not in path.parts], own) == []


@each_language
def test_it_overrides_only_traits_that_exist(language):
    assert [name for name in dir(type(language)) if not hasattr(Language, name)] == []


@each_language
def test_it_is_found_by_all_that_it_lists(language):
    found = [language_of(f"a.{suffix.upper()}", []) for suffix in language.suffixes]
    found += [language_of("a", [f"#!/usr/bin/env {name}3.1"]) for name in language.interpreters]
    found += map(language_of_filetype, [language.name, *language.filetypes])
    assert language.suffixes
    assert set(found) == {language}


@pytest.mark.parametrize("name", ["a", "a.", "a.txt", "a.block", "a.\udcff", '."', "py"])
def test_other_files_have_no_language(name):
    assert language_of(name, ["#!/bin/awk -f"]) is None
    assert language_of_filetype(name) is None


@pytest.mark.parametrize(("name", "modules"), [("a.txt", []), ("a.py", ["python"])])
def test_finding_a_language_imports_no_other(name, modules):
    code = f"""import sys, neovain.syntax.languages as found; found.language_of({name!r}, [])
print(*[name.split(".")[-1] for name in sys.modules if "languages." in name or "sitter" in name])"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == modules


def test_a_grammar_may_be_packaged_in_another_way(tmp_path, monkeypatch):
    (tmp_path / "tree_sitter_other").mkdir()
    (tmp_path / "tree_sitter_other/__init__.py").write_text("from tree_sitter_json import language")
    monkeypatch.syspath_prepend(tmp_path)

    class Other(Language):
        pass

    assert Other().parse(b"[]").root_node.children[0].type == "array"


@pytest.fixture
def starlark(tmp_path_factory, monkeypatch):
    """The language of the architecture page, added as that page says."""
    page = (Path(__file__).parents[2] / "docs/architecture.md").read_text()
    folder = tmp_path_factory.mktemp("languages")
    example = re.search("(?s)Adding a language.*?```py\n(.*?)```", page)
    (folder / "starlark.py").write_text(example[1])
    monkeypatch.setattr(languages, "__path__", [*languages.__path__, str(folder)])
    sources.cache_clear()
    languages._listing.cache_clear()
    yield
    sources.cache_clear()
    languages._listing.cache_clear()


def test_a_new_language_is_one_file(starlark, tmp_path):
    path = tmp_path / "rules.bzl"
    load, rate = 'load("a", "b")\n', "RATE = 2  # RATE\n"
    path.write_text(f"{load}\ndef old():\n    pass\n\ndef total(n):\n    return n * RATE\n\n{rate}")
    (outline,) = neovain.outline(path)
    assert [each.name for each in outline.definitions] == ["old", "total", "RATE"]
    neovain.edit(path, [":Delete old", ":Move RATE to top", ":Rename RATE K"], tmp_path)
    assert path.read_text() == f"{load}\nK = 2  # RATE\n\ndef total(n):\n    return n * K\n"
    with pytest.raises(neovain.NeovainError, match="load is a keyword in starlark"):
        neovain.edit(path, [":Rename K load"], tmp_path)

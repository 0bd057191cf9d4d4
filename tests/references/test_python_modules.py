"""Which file an import means, and where an imported name comes from."""

import os
from functools import cache
from types import SimpleNamespace

import pytest

from neovain.references.languages.python.imports import exports, imports
from neovain.references.languages.python.modules import Module, Modules, module_of
from neovain.references.languages.python.origins import Origins, Outside
from neovain.references.languages.python.scopes import global_variable
from neovain.references.project import Project
from neovain.store.sources import Disk
from neovain.syntax.document import Document


def modules_of(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)

    @cache
    def document_at(path):
        name = os.path.relpath(path, folder).replace(os.sep, "/")
        return Document(name, files[name].splitlines(), path) if name in files else None

    drafts = SimpleNamespace(held=lambda root: [])
    held = SimpleNamespace(disk=Disk(), document_at=document_at, drafts=drafts)
    return Modules(Project(str(folder), held))


# The files, the importer, the name that it imports, and the module that it gets.
LAYOUTS = [
    ("p/__init__.py p/a.py", "p/b.py", "p.a", "p/a"),
    ("src/p/__init__.py src/p/a.pyi", "tests/test_a.py", "p.a", "src/p/a"),
    ("src/ns/p/__init__.py", "tests/test_a.py", "ns.p", "src/ns/p"),
    ("x/pyproject.toml x/src/p/__init__.py y/setup.py", "y/q/__init__.py", "p", "x/src/p"),
    ("x/setup.py x/util.py y/setup.py y/util.py", "y/main.py", "util", "y/util"),
    ("scripts/util.py", "scripts/run.py", "util", "scripts/util"),
    ("tests/unit/helper.py", "tests/unit/test_a.py", "helper", "tests/unit/helper"),
    ("tests/__init__.py tests/helper.py", "tests/test_a.py", "tests.helper", "tests/helper"),
    ("p/__init__.py p/json.py", "p/a.py", "json", None),
    ("p/__init__.py p/redis.py", "p/a.py", "redis", None),
    ("p/__init__.py p/sub/redis.py", "p/sub/a.py", "redis", None),
    ("src/ns/types.py", "src/ns/a.py", "types", None),
    ("examples/yaml.py", "main.py", "yaml", None),
    ("", "redis.py", "redis", None),
]


@pytest.mark.parametrize(("files", "importer", "name", "expected"), LAYOUTS)
def test_a_name_leads_to_its_module_and_back(tmp_path, files, importer, name, expected):
    modules = modules_of(tmp_path, dict.fromkeys([*files.split(), importer], ""))
    found = modules.find(str(tmp_path / importer), name)
    assert found == (expected and Module(str(tmp_path / expected)))
    assert not found or modules.name_of(found, str(tmp_path / importer)) == name


def test_settings_name_roots_and_other_folders_are_guesses(tmp_path):
    settings = '[tool.pytest.ini_options]\npythonpath = ["tests/support"]\n'
    files = {"pyproject.toml": settings, "tests/support/aid.py": "", "tools/extra.py": ""}
    modules, importer = modules_of(tmp_path, files), str(tmp_path / "tests/test_a.py")
    assert modules.find(importer, "aid") == Module(str(tmp_path / "tests/support/aid"))
    assert modules.find(importer, "extra") is None
    assert modules.guesses(importer, "extra") == [Module(str(tmp_path / "tools/extra"))]


def test_imports_and_exports_are_read():
    text = (
        "import a.b, c as d\nfrom ..e import (f,  # x\n g as h)\ndef i():\n from . import *\n"
        "__all__ = ['f'] + ['h']\n__all__.append('d')"
    )
    document = Document("a.py", text.split("\n"))
    assert [(i.level, i.module, i.name, i.bound) for i in imports(document)] == [
        (0, "a.b", "", "a"),
        (0, "c", "", "d"),
        (2, "e", "f", "f"),
        (2, "e", "g", "h"),
        (1, "", "*", "*"),
    ]
    assert (exports(document).names, exports(document).is_literal) == (["f", "h", "d"], True)


def test_a_name_is_followed_to_its_origin(tmp_path):
    files = {
        "p/__init__.py": "from .a import *\nfrom . import b\nfrom .b import g as h",
        "p/a.py": "from p import *\nfrom os.path import join\n__all__ = ['f', 'join']\nf = k = 1",
        "p/b.py": "def g(): ...",
        "main.py": "from p import *\nfrom p import b, h",
    }
    modules = modules_of(tmp_path, files)
    a, b, main = (modules.project.document(str(tmp_path / name)) for name in [*files][1:])
    found = {n: Origins(modules).of(global_variable(main, n)) for n in ["f", "h", "b", "join", "k"]}
    assert found == {
        "f": [global_variable(a, "f")],
        "h": [global_variable(b, "g")],
        "b": [module_of(b.path)],
        "join": [Outside("os.path.join")],
        "k": [],
    }

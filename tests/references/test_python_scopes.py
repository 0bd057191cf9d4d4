"""Python's own compiler judges the scope of every name in some of the standard library."""

import ast
import os
import re
import symtable
import sysconfig
from collections import Counter

import pytest

from neovain.references.languages.python.identifiers import binds, is_plain, kind_of
from neovain.references.languages.python.scopes import scope_of, variable_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of

LIBRARY = sysconfig.get_path("stdlib")


def document_of(text):
    return Document("a.py", text.split("\n"))


def identifiers_in(node):
    pending = [node]
    while pending:
        node = pending.pop()
        pending += reversed(node.children)
        if node.type == "identifier":
            yield node


def by_symtable(text):
    """Count each function's names, as local, free or global."""
    found, pending = Counter(), [symtable.symtable(text, "a.py", "exec")]
    while pending:
        table = pending.pop()
        pending += table.get_children()
        if table.get_type() == "function" and table.get_name() != "top":
            for s in table.get_symbols():
                is_used = s.is_referenced() or s.is_local() or s.is_assigned() or s.is_nonlocal()
                if is_used or s.is_declared_global():
                    where = "local" if s.is_local() else "free" if s.is_free() else "global"
                    found[table.get_lineno(), s.get_name(), where] += 1
    return found


def by_scopes(document):
    found = set()
    for node in filter(is_plain, identifiers_in(document.root)):
        scope, variable = scope_of(node), variable_of(document, node)
        if scope.type not in ("module", "class_definition"):
            where = "local" if variable.scope == scope else "free"
            found.add((scope, variable.name, "global" if variable.is_global else where))
    return Counter((scope.start_point.row + 1, name, where) for scope, name, where in found)


def disagreements(text):
    document = document_of(text)
    ours, theirs = by_scopes(document), by_symtable(text)
    found = [key for key in (ours - theirs) + (theirs - ours) if "__" not in key[1]]
    kinds = {tuple(node.start_point): node for node in identifiers_in(document.root)}
    for name in ast.walk(ast.parse(text)):
        if isinstance(name, ast.Name) and (node := kinds.get((name.lineno - 1, name.col_offset))):
            expected = "reference" if isinstance(name.ctx, ast.Load) else "binding"
            if text_of(node) == name.id and kind_of(node) != expected:
                found.append((name.lineno, name.id, expected))
    return [key for key in found if key[1] != ".0"]


@pytest.mark.skipif(
    "listcomp" not in str(symtable.symtable("[a for a in b]", "", "exec").get_children()),
    reason="this Python has no table for a comprehension",
)
@pytest.mark.parametrize("name", ["functools", "argparse", "dataclasses", "traceback", "enum"])
def test_scopes_agree_with_the_compiler(name):
    with open(os.path.join(LIBRARY, f"{name}.py"), encoding="utf-8") as file:
        assert disagreements(file.read()) == []


# Each `x` is followed by the number of its variable. Those that bind it are `X`.
SCOPES = [
    "X1 = 1\ndef f(X2=x1, *, y: x1 = lambda X3: x3) -> x1: return x2",
    "X1 = 1\n@x1\ndef f():\n X2 = 1\n class C(x2):\n  X3 = x1\n  y = x3\n  def g(): x2",
    "X1 = 1\nclass C:\n X2 = 1\n y = [x1 for _ in x2 if x1 for _ in x1]",
    "X1 = 1\n[x2 for X2 in x1]\ndef f(): [(X3 := y) for y in z]; x3",
    "X1 = 1\ndef f():\n X2 = 1\n def g():\n  global x1\n  X1 = 2\n  def h(): x1",
    "def f():\n X1 = 1\n def g():\n  nonlocal x1\n  def h():\n   nonlocal x1\n   X1 += 1",
    "X1 = 1\ndef f(): del X2\ndef g():\n with a as (b, *X3): x3\ndef h():\n for [X4] in x4: 1",
    "X1 = 1\ndef f():\n try: x2\n except E as X2: f'{x2!r:{x2}}'",
    "X1 = 1\ndef f():\n match a:\n  case x1.y | x1() | {x1.y: 1}: 1",
    "def f():\n match a:\n  case [X1] | [*X1] | {**X1} | C(k=X1) | (1 as X1): x1",
    "X1 = 1\ndef f[X2](a: x2 = x1) -> x2: x2\nclass C[*X3](B[x3]):\n def g(): x3",
    "X1 = 1\ntype A[X2: int] = list[x2]\ndef f[T: x1](): 1\ndef g():\n type X3[T] = x3",
    "import X1.y\nclass C:\n X2: x1 = 1\n y: x1\n def f(self) -> x1: 1",
    "from m import y as X1\nclass C:\n def X2(self) -> x1: 1\n y = x2",
]


@pytest.mark.parametrize("marked", SCOPES)
def test_each_name_finds_its_variable(marked):
    plain = document_of(re.sub(r"[xX]\d", "xx", marked))
    numbers = {}
    for node in identifiers_in(plain.root):
        if text_of(node) == "xx":
            letter, number = marked[node.start_byte : node.end_byte]
            assert binds(node) == (letter == "X")
            assert numbers.setdefault(variable_of(plain, node), number) == number
    assert sorted(numbers.values()) == sorted(set(numbers.values()))


def test_a_builtin_is_read_until_the_module_binds_its_name():
    document = document_of("_open = open\ndef open(): return open\nopen")
    found = [variable_of(document, n) for n in identifiers_in(document.root) if n.text == b"open"]
    assert [bool(each.bindings) for each in found] == [False, True, True, True]

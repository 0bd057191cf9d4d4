import importlib
import random
import warnings
from pathlib import Path

import pytest

from neovain.syntax.checkers import Checker, python
from neovain.syntax.checkers.check import check_syntax
from neovain.syntax.checkers.python import PythonChecker
from neovain.syntax.languages import language_of
from neovain.text.diff import diff_lines

FUNCTION = "def f(a):\n    return a\n"


def verdict(name, old, new, **options):
    old, new = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    found = check_syntax(language_of(name, new), old, new, diff_lines(old, new).edits, **options)
    return found and found.message


@pytest.fixture(params=["whole", "by units"])
def either_way(request, monkeypatch):
    """Small files are also checked as large ones are."""
    if request.param == "by units":
        monkeypatch.setattr(Checker, "small_size", 0)
        monkeypatch.setattr(PythonChecker, "small_size", 0)


def functions(count):
    return "".join(f"def f{n}(a):\n    return value + {n}\n\n\n" for n in range(count))


@pytest.mark.parametrize(
    ("name", "text", "gone", "came", "error"),
    [
        ("f.py", FUNCTION, "    return", "return", "2: expected an indented block"),
        ("f.py", FUNCTION, "return a", "return (a", "2: '(' was never closed: return (a"),
        ("f.py", FUNCTION, "return a", "return class", "2: invalid syntax"),
        ("f.py", FUNCTION, "return a", "return \0", "2: null byte"),
        ("f.py", "x = f'a'\n", "f'", "g'", "1: invalid syntax"),
        ("f.py", "x = 1.e5\n", "e5", "zz", "1: invalid decimal literal"),
        ("f.py", "x = '\\n'\n", "\\n", "\\x", "1: (unicode error)"),
        ("f.py", "def f[T](a):\n    pass\n", "pass", "x = (", "2: '(' was never closed"),
        ("f.py", "@a\ndef f(): ...\n\n\nx = 1\n", "def f(): ...\n", "", "4: invalid syntax"),
        ("f.json", '{\n"a": 1,\n"b": 2\n}\n', '"b": 2\n', "", ""),
        ("f.json", '{ // why\n"a": 1,\n"b": 2,\n}\n', "1,", "1", "3: expecting ',' delimiter"),
        ("f.toml", "a = 1\nb = 2\n", "b", "a", "2: cannot overwrite a value: a = 2"),
        ("f.c", "int f() {\n  g('(');\n}\n", "');", "';", "2: '(' was never closed"),
        ("f.rs", "fn f() {\n}\n", "}", "}}", "2: unmatched '}'"),
        ("f.go", "package p\n\nfunc f() {\n}\n", "}\n", "", "3: '{' was never closed"),
        ("f.ts", "f(1);\n", ")", "", "1: '(' was never closed"),
        ("f.php", "<?php\n\nfunction f() {\n  g();\n}\n", "g()", "g(", "4: '(' was never"),
        ("f.js", "x = [1, 2];\n", ",", "", "1: "),
        ("f.lua", "if a then\n  b()\nend\n", "end\n", "", ""),
        ("f.sh", "if a; then\n  b\nfi\n", "fi\n", "", "1: 'if' was never closed"),
        ("f.yaml", "a: [1]\n", "]", "", "1: '[' was never closed"),
        ("f.py", FUNCTION, "def f(a)", "if a", "2: 'return' outside function"),
        ("f.py", "f(a=1, b=2)\n", "b", "a", "1: keyword argument repeated"),
        ("f.yaml", "a: &x 1\n\nb: 2\n\nc: *x\n", "&x ", "", "5: the alias *x has no &x above it"),
        ("f.yaml", "a: &x 1\n\nb: 2\n\nc: *x\n", "&x", "&y", "5: the alias *x has no &x above it"),
        ("f.rs", "fn f() {\n    let x = 1;\n}\n", "1", "", "2: "),
        ("f.go", "package p\n\nvar x = f(a, b)\n", ",", "", "3: "),
        ("f.java", "class A {\n  int a = 1;\n}\n", ";", "", "2: missing ';'"),
        ("f.cs", "class A {\n  int a = 1;\n}\n", ";", "", "2: "),
        ("f.php", "<?php\n\nf();\ng();\n", "f();", "f()", "3: "),
        ("f.ts", "let x = 1;\n", "1", "", "1: "),
        ("f.tsx", "f(<a />, b);\n", ",", "", "1: "),
        ("f.c", "void f() {\n  g(1);\n  h();\n}\n", "1);", "1)", "2: missing ';'"),
        ("f.c", "void f() {\n  int x = 1;\n}\n", "1", "", "2: missing expression"),
        ("f.cpp", "void f() {\n  g(1, b);\n}\n", ",", "", "2: missing ','"),
        ("f.kt", "fun f() {\n  g(1, 2)\n}\n", ",", "", "2: missing ','"),
        ("f.swift", "func f() {\n  g(a: 1, b: 2)\n}\n", ",", "", "2: missing ','"),
        ("f.css", "a {\n  top: 0;\n  left: 0;\n}\n", "top: 0;", "top: 0", "2: missing ';'"),
        ("f.sh", "if a\nthen\n  b\nfi\n", "then\n", "", ""),
    ],
)
def test_an_introduced_error_is_reported(either_way, name, text, gone, came, error):
    found = verdict(name, text, text.replace(gone, came))
    assert found.startswith(f"syntax error at line {error}")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("f.py", "type Pair[T] = tuple[T, T]\nclass C[\n    T: list[int] = int,\n](B): ...\n"),
        ("f.py", 'x = f"{a["k"]}" + t"{b}"\n'),
        ("f.py", "try: ...\nexcept A, b.B: ...\n"),
        ("f.py", "x = '\\d' is 1 or 1if x else 2\n"),
        ("f.py", "# coding: nonsense\ncaf\udce9 = '\ud800'\n"),
        ("f.py", "x = " + "-" * 100_000 + "1\n"),
        ("f.json", '{\n// why\n"a": "//", /* and */\n}\n'),
        ("f.json", "[" * 100_000 + "]" * 100_000),
        ("f.json", "1" * 5000),
        ("f.toml", "a = " + "[" * 5000 + "]" * 5000),
        ("f.yaml", "{{- if .on }}\na: {{ .b }}\n{{- end }}\n"),
        ("f.c", "#define OPEN { \\\n (\nAPI(int) f(void) NOTHROW { each(x) { g(int); } }\n"),
        ("f.c", "#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n"),
        ("f.cpp", "auto s = R\"x(\n{ )\" )x\"; int n = f(1'000, '{');\n"),
        ("f.sh", 'for a in b; do\n  [ "$op" "$a" ] || continue\ndone\n'),
        ("f.rs", "unsafe extern { pub safe fn f(); }\n"),
        ("f.lua", "x = '\udce9'\n"),
        ("f.ts", "interface A<in out T> {\n  (a: T): T\n  <B>(b: B): B\n}\n"),
        ("f.ts", "export type * from 'a'\n"),
        ("f.ts", '<?xml version="1.0"?>\n<TS>(</TS>\n'),
        ("f.js", "// @flow\nimport type {A} from 'a';\n"),
        ("f.js", "var using = 1;\nusing = f(using);\n"),
        ("f.go", "package p\n\nvar a, b = new(f(1)), new(2)\n"),
        ("f.rb", "def f(&)\n  g(\n    1,\n    &\n  )\nend\n"),
        ("f.c", "void f() {\n  EACH(a)\n  g(va_arg(b, long long));\n  END\n}\n"),
        ("f.css", "a {\n  /*\n  b: c\n  d: e;\n  */\n  --f: ;\n  g: url(../h.png);\n}\n"),
        ("f.yaml", "a: &x 1\nb: *x\nc: '*y'\n"),
        ("f.sh", "#!/usr/bin/env php\nif ($a) {\n"),
        ("f.js", "export { a as null };\n"),
        ("f.cs", "enum E {\n  A\n#if B\n  , C\n#endif\n}\n"),
        ("f.yaml", "\n# why\na:\n  - b: [\n      &c 1,\n  ]\nd: *c\n"),
        ("f.tsx", 'const a = <a href="/x?a=1&b=2">Q&A & more</a>;\n'),
        ("f.jsx", "const a = <h1>Terms & Conditions</h1>;\n"),
        ("f.ts", 'const a = await f<typeof import("./x")>();\n'),
        ("f.ts", "const A = styled.div<{\n  a: string;\n}>`b`;\n"),
        ("f.ts", "type A = keyof readonly B[];\nif (a < unique.length) {}\n"),
        ("f.js", 'export { class as a } from "./a.json" with { type: "json" };\n'),
        ("f.java", "class A { boolean b = c instanceof d.E(int f); }\n"),
        ("f.java", "class A { A() { check(); super(); } }\n"),
        ("f.rs", "struct S<T> where T: A;\nfn f() { let S { #[cfg(x)] a, .. } = s; }\n"),
        ("f.go", "package p\n\nvar a, b = new(c + 1), new(map[d]e)\n"),
        ("f.php", "<?php\n$a = clone($b, ['c' => '\0']);\n"),
        ("f.cpp", "void f(const A& a = {});\n"),
        ("f.css", '@import "a.css" layer(b);\n@media (width >= 4em) { a { > b { c: d; } } }\n'),
        ("f.css", "@theme { --color-*: initial; }\n@keyframes a { 33.3% { b: var(--c,); } }\n"),
        ("f.sh", "for i do a=${@:$n:1}; (( b = 10#$c )); done\n"),
        ("f.md", "(\n"),
        ("f.html", "<p <\n"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_unusual_code_raises_no_alarm(name, text):
    assert verdict(name, "", text) is None
    assert verdict(name, "\n", text) is None


@pytest.mark.parametrize(
    ("text", "gone", "came", "error"),
    [
        ("def f(\n    one,\n    two,\n): ...\n", "two", "one", "duplicate argument"),
        (
            "def f(\n    one,\n    two,\n): ...\n",
            "one,\n    two",
            "z,\n    z",
            "duplicate argument",
        ),
        ("def f(one):\n    def g():\n        nonlocal one\n", "f(one", "f(two", "no binding"),
        ("from __future__ import annotations\n", "annotations", "notes", "future feature"),
    ],
)
def test_a_change_of_names_can_break_a_small_file(text, gone, came, error):
    assert error in verdict("f.py", text, text.replace(gone, came))


def test_an_old_error_is_not_reported_but_a_new_one_is(either_way):
    old = "print 'old'\n\n\n" + functions(5)
    assert verdict("f.py", old, old.replace("'old'", "'old', 1")) is None
    assert verdict("f.py", old, old.replace("+ 3", "* 3")) is None
    assert verdict("f.py", old, old.replace("+ 3", "+")).endswith(": return value +")


@pytest.mark.parametrize("name", ["f.c", "f.java", "f.cs"])
def test_a_grammar_tells_an_old_error_from_a_new_one(either_way, name):
    bad, good = "void f() {\n  a = ;\n}\n\n", "void g() {\n  b = 1;\n}\n\nvoid h() {\n}\n\n"
    assert verdict(name, bad + good, good + bad) is None
    assert verdict(name, bad + good, bad.replace("a =", "c.d =") + good) is None
    assert verdict(name, bad + good, bad + good.replace("1", "")).endswith(": b = ;")


def test_an_old_error_may_move(either_way):
    bad, good = "    def bad(a):\n        print a\n", "    def good(a):\n        pass\n"
    text = "class A:\n{}" + good + "\n\n" + functions(5) + "class B:\n{}" + good
    assert verdict("f.py", text.format(bad, ""), text.format("", bad)) is None


def test_in_broken_data_only_an_earlier_error_is_new():
    old = "a = 1\nb = ?\nc = 3\n"
    assert verdict("f.toml", old, "z = 0\n" + old) is None
    assert verdict("f.toml", old, old.replace("1", "")).startswith("syntax error at line 1")


def test_a_long_line_is_clipped():
    assert len(verdict("f.py", "", "x = (" + "a, " * 1000)) < 200


def test_over_a_megabyte_is_parsed_only_on_demand():
    new = "# padding\n" * 110_000 + "(\n"
    assert "not checked" in verdict("f.py", "", new)
    assert "line 110001" in verdict("f.py", "", new, thorough=True)


def test_a_small_edit_of_a_large_file_is_still_checked():
    old = functions(30_000)
    assert "line 30:" in verdict("f.py", old, old.replace("+ 7\n", "+\n"))


def test_moved_and_renamed_code_is_not_parsed(monkeypatch):
    parsed, parse = [], python._parse
    monkeypatch.setattr(python, "_parse", lambda text: parsed.append(text) or parse(text))
    old, head = functions(2000), functions(400)
    new = (old.removeprefix(head) + head).replace("value + 7\n", "other + 7\n")
    assert verdict("f.py", old, new) is None
    assert len("".join(parsed)) < 200
    assert verdict("f.py", old, new.replace("other + 7", "other +")).endswith("return other +")


def mutated(lines, rng):
    lines = lines.copy()
    row = rng.randrange(len(lines))
    rows = slice(row, row + rng.choice([1, 1, 2, 8, 30]))
    block = lines[rows]
    match rng.choice(["delete", "duplicate", "indent", "dedent", "move", "drop"]):
        case "delete":
            del lines[rows]
        case "duplicate":
            lines[rows] = block * 2
        case "indent":
            lines[rows] = ["    " + line for line in block]
        case "dedent":
            lines[rows] = [line.removeprefix("    ") for line in block]
        case "move":
            del lines[rows]
            row = rng.randrange(len(lines))
            lines[row:row] = block
        case "drop":
            marks = [char for char in lines[row] if char in "()[]{}'\",:"]
            lines[row] = lines[row].replace(rng.choice(marks or " "), "", 1)
    return lines


def parses(text):
    with warnings.catch_warnings(action="ignore"):
        try:
            return bool(compile(text, "f.py", "exec"))
        except SyntaxError:
            return False


@pytest.mark.parametrize("module", ["bisect", "json.decoder", "queue", "shlex", "textwrap"])
def test_the_verdict_is_that_of_a_whole_parse(either_way, module):
    old = Path(importlib.import_module(module).__file__).read_text("utf-8")
    rng = random.Random(module)
    for _ in range(50):
        lines = old.splitlines()
        for _ in range(rng.choice([1, 1, 2])):
            lines = mutated(lines, rng)
        new = "\n".join([*lines, ""])
        assert (verdict("f.py", old, new) is None) == parses(new), new


@pytest.mark.parametrize("size", range(1, 12))
def test_python_gets_one_verdict_wherever_it_is_cut(monkeypatch, size):
    monkeypatch.setattr(python, "_PIECE", size)
    text = "a = '''\nb c\n'''\nif a:\n    b\nelse:\n    c\n@d\ndef e(): ...\nf = [\ng,\n]\n" * 2
    assert verdict("f.py", "", text) is None
    broken = verdict("f.py", "", f"{text}h i\n{text}")
    assert broken == "syntax error at line 25: invalid syntax: h i"

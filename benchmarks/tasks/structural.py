"""Large edits in one file of 2,000 lines or more."""

import re
from textwrap import indent

from .generate import GO, PYTHON, RUST, TYPESCRIPT, Generator, without
from .task import EVERY_FORM, STEPS, VERBS, Task, call, perl

GROUPS = ["Catalog", "Pricing", "Legacy", "Shipping", "Returns", "Ledger", "Reports"]
_LOCK = r"s/def settle.*\n.*\n\K(?s:.*?)(?=\n\S)/qq(    with ctx.lock():\n).$&=~s!^(?=.)!    !gmr/e"


def tasks():
    return [
        delete_class(),
        move_class(),
        swap_classes(),
        move_impl(),
        move_method(),
        wrap_body(),
        rename_uses(),
        delete_scattered(),
        swap_arguments(),
        overhaul(),
    ]


def _groups(language, seed):
    """Return a generator, and classes of about 300 lines with functions between them."""
    code = Generator(language, seed)
    blocks = {}
    for name in GROUPS:
        blocks |= {name: code.group(name, code.methods(20))} | code.functions(2)
    return code, blocks


def _task(name, language, path, before, after, **fields):
    files = {"before": {path: before}, "after": {path: after}}
    return Task(name=name, kind="structural", language=language.name, **files, **fields)


def _to_end(blocks, name):
    return without(blocks, name) | {name: blocks[name]}


def _cut(name):
    return rf"s/\n\n#.*\n@.*\nclass {name}(?s:.*?)(?=\n\ndef)//"


def _locked(function):
    signature, docstring, body = function.split("\n", 2)
    return f"{signature}\n{docstring}\n    with ctx.lock():\n{indent(body, '    ')}"


def delete_class():
    code, blocks = _groups(PYTHON, "delete-class")
    return _task(
        "delete-class",
        PYTHON,
        "store.py",
        code.render(blocks),
        code.render(without(blocks, "Legacy")),
        prompt="In store.py, delete the class Legacy with its comment and decorator.",
        look=r"grep -n '^\S' store.py | grep -B2 -A1 'class Legacy'",
        blind=VERBS,
        shell=perl("store.py", _cut("Legacy")),
        ex=call("store.py", r":/^class Legacy/-2;/^def/-d"),
        neovain=call("store.py", ":Delete Legacy"),
    )


def move_class():
    code, blocks = _groups(PYTHON, "move-class")
    return _task(
        "move-class",
        PYTHON,
        "store.py",
        code.render(blocks),
        code.render(_to_end(blocks, "Pricing")),
        prompt="In store.py, move the class Pricing, with its comment and decorator, to the end.",
        look=r"grep -n '^\S' store.py | grep -B2 -A1 'class Pricing'",
        blind=VERBS,
        shell=perl("store.py", _cut("Pricing"), "$_.=$&"),
        ex=call("store.py", ":/^class Pricing/-4;/^def/-3m$"),
        neovain=call("store.py", ":Move Pricing to end"),
    )


def swap_classes():
    code, blocks = _groups(TYPESCRIPT, "swap-classes")
    swapped = blocks | {"Pricing": blocks["Ledger"], "Ledger": blocks["Pricing"]}
    return _task(
        "swap-classes",
        TYPESCRIPT,
        "store.ts",
        code.render(blocks),
        code.render(swapped),
        prompt="In store.ts, swap the classes Pricing and Ledger, each with its comment.",
        look="grep -nEB2 'class (Pricing|Ledger)' store.ts",
        blind=VERBS,
        shell=perl(
            "store.ts",
            r"s/(.*\n.*class Pricing(?s:.*?)\n})((?s:.*)\n)(.*\n.*class Ledger(?s:.*?)\n})/$3$2$1/",
        ),
        ex=call(
            "store.ts",
            ":/class Ledger/-2ka",
            ":/class Ledger/-;/^}/m?class Pricing?-2",
            ":/class Pricing/-;/^}/m'a",
        ),
        neovain=call("store.ts", ":Swap Pricing Ledger"),
    )


def move_impl():
    code, blocks = _groups(RUST, "move-impl")
    return _task(
        "move-impl",
        RUST,
        "store.rs",
        code.render(blocks),
        code.render({"Ledger": ""} | blocks),
        prompt="In store.rs, move `impl Ledger` to just before `impl Catalog`. "
        "Each keeps its comment.",
        look="grep -nEB2 'impl (Ledger|Catalog)' store.rs",
        blind=VERBS,
        shell=perl(
            "store.rs", r"s/(.*\nimpl Catalog(?s:.*)\n)(.*\nimpl Ledger(?s:.*?)\n}\n\n)/$2$1/"
        ),
        ex=call("store.rs", ":/impl Ledger/-;/^}/+m2"),
        neovain=call("store.rs", ':Move "impl Ledger" before "impl Catalog"'),
    )


def move_method():
    code, blocks = _groups(TYPESCRIPT, "move-method")
    first, second, third = code.methods(10), code.methods(10), code.methods(20)
    method = code.method("exportRows")

    def text(pricing, reports):
        changed = {"Pricing": pricing, "Reports": reports}
        return code.render(blocks | {name: code.group(name, m) for name, m in changed.items()})

    return _task(
        "move-method",
        TYPESCRIPT,
        "store.ts",
        text([*first, method, *second], third),
        text([*first, *second], [*third, method]),
        prompt="In store.ts, move the method exportRows, with its comment, from Pricing to the "
        "end of Reports.",
        look="grep -nB2 exportRows store.ts",
        blind=VERBS,
        shell=perl(
            "store.ts", r"s/(\n.*\n  exportRows(?s:.*?)\n  }\n)((?s:.*class Reports.*?)\n)}/$2$1}/"
        ),
        ex=call("store.ts", ":/exportRows/-2;/^  }/m/class Reports//^}/-"),
        neovain=call("store.ts", ":Move exportRows into Reports"),
    )


def wrap_body():
    code, blocks = _groups(PYTHON, "wrap-body")
    function = code.function("settle", 100)
    return _task(
        "wrap-body",
        PYTHON,
        "store.py",
        code.render({"settle": function} | blocks),
        code.render({"settle": _locked(function)} | blocks),
        prompt="In store.py, put the whole body of settle, below its docstring, "
        "inside `with ctx.lock():`.",
        look="grep -nA2 'def settle' store.py",
        blind=VERBS,
        shell=perl("store.py", _LOCK),
        ex=call("store.py", ":/def settle/+a\n    with ctx.lock():", r":+;/^\S/->"),
        neovain=call("store.py", ":Wrap settle with ctx.lock():"),
    )


def rename_uses():
    code, blocks = _groups(PYTHON, "rename-uses")
    blocks |= code.functions(50)
    similar = {"similar": code.function("fetch_values")}
    text = code.render({"own": code.function("fetch_value")} | blocks | similar)
    return _task(
        "rename-uses",
        PYTHON,
        "store.py",
        text,
        text.replace("fetch_value(", "lookup("),
        prompt="In store.py, rename the function fetch_value to lookup, with all its calls. "
        "fetch_values keeps its name.",
        blind=EVERY_FORM,
        replace_all=(("fetch_value(", "lookup("),),
        shell=perl("store.py", r"s/\bfetch_value\b/lookup/g"),
        ex=call("store.py", r":%s/\<fetch_value\>/lookup/g"),
        neovain=call("store.py", ":Rename! fetch_value lookup"),
    )


def delete_scattered():
    code = Generator(GO, "delete-scattered")
    names = [f"debug{group}" for group in GROUPS]
    blocks = code.functions(18)
    for name in names:
        blocks |= {name: code.function(name)} | code.functions(18)
    return _task(
        "delete-scattered",
        GO,
        "store.go",
        code.render(blocks),
        code.render(without(blocks, *names)),
        prompt="In store.go, delete every function whose name starts with debug, with its comment.",
        look="grep -nB2 '^func debug' store.go",
        blind=VERBS,
        shell=perl("store.go", r"s/.*\nfunc debug(?s:.*?)\n}\n\n//g"),
        ex=call("store.go", ":g/^func debug/-,/^}/+d"),
        neovain=call("store.go", ":Delete debug*"),
    )


def swap_arguments():
    code = Generator(GO, "swap-arguments")
    text = code.render(code.functions(140))
    return _task(
        "swap-arguments",
        GO,
        "store.go",
        text,
        re.sub(r"record\((.*), (.*)\)", r"record(\2, \1)", text),
        prompt="In store.go, swap the two arguments of every call of record. Each call is on a "
        "line of its own, and passes a string and a variable.",
        look="grep 'record(' store.go",
        blind=STEPS,
        shell=perl("store.go", r"s/record\((.*), (.*)\)/record($2, $1)/g"),
        ex=call("store.go", r":%s/\vrecord\((.*), (.*)\)/record(\2, \1)"),
        neovain=call("store.go", ":Rewrite record($A, $B) => record($B, $A)"),
    )


def overhaul():
    code, blocks = _groups(PYTHON, "overhaul")
    blocks = {"settle": code.function("settle", 60)} | blocks
    edited = _to_end(without(blocks, "Legacy"), "Pricing") | {"settle": _locked(blocks["settle"])}
    return _task(
        "overhaul",
        PYTHON,
        "store.py",
        code.render(blocks),
        code.render(edited).replace("fetch_value", "lookup"),
        prompt="In store.py: rename fetch_value to lookup everywhere; put the whole body of "
        "settle, below its docstring, inside `with ctx.lock():`; move the class Pricing to the "
        "end; and delete the class Legacy. A class includes its comment and decorator.",
        look=r"grep -nA2 'def settle' store.py; "
        r"grep -n '^\S' store.py | grep -EB2 -A1 'class (Pricing|Legacy)'",
        blind=VERBS,
        replace_all=(("fetch_value", "lookup"),),
        shell=perl(
            "store.py",
            _LOCK,
            _cut("Legacy"),
            _cut("Pricing"),
            "$_.=$&",
            r"s/\bfetch_value\b/lookup/g",
        ),
        ex=call(
            "store.py",
            ":/def settle/+a\n    with ctx.lock():",
            r":+;/^\S/->",
            ":/^class Legacy/-2;/^def/-d",
            ":?^class Pricing?-4;/^def/-3m$",
            r":%s/\<fetch_value\>/lookup/g",
        ),
        neovain=call(
            "store.py",
            ":Wrap settle with ctx.lock():",
            ":Delete Legacy",
            ":Move Pricing to end",
            ":Rename! fetch_value lookup",
        ),
    )

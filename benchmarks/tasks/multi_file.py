"""Edits across the files of a package."""

import re

from .generate import GO, NOUNS, PYTHON, RUST, TYPESCRIPT, Generator, without
from .task import STEPS, VERBS, Task, call, perl


def tasks():
    return [
        rename_across(),
        change_import(),
        add_keyword(),
        remove_tracing(),
        extract_class(),
        move_function(),
    ]


def _package(language, seed, suffix):
    code = Generator(language, seed)
    return code, {f"src/{noun}.{suffix}": code.render(code.functions(12)) for noun in NOUNS}


def _substituted(files, pattern, result):
    return {path: re.sub(pattern, result, text) for path, text in files.items()}


def _task(name, language, before, after, **fields):
    return Task(
        name=name, kind="multi-file", language=language.name, before=before, after=after, **fields
    )


def rename_across():
    code, files = _package(GO, "rename-across", "go")
    files["src/settings.go"] = code.render(
        {"own": "func readSetting(ctx *Context, key string) int {\n\treturn ctx.values[key]\n}\n"}
        | code.functions(4)
    )
    return _task(
        "rename-across",
        GO,
        files,
        _substituted(files, "readSetting", "setting"),
        prompt="Under src, rename the function readSetting to setting, with all its calls.",
        look="grep -rl readSetting src",
        blind=STEPS,
        replace_all=(("readSetting", "setting"),),
        shell=perl("src/*", r"s/\breadSetting\b/setting/g"),
        ex=call("src", r":%s/\<readSetting\>/setting/g"),
        neovain=call("src", ":Rename readSetting setting"),
    )


def change_import():
    _, files = _package(TYPESCRIPT, "change-import", "ts")
    return _task(
        "change-import",
        TYPESCRIPT,
        files,
        _substituted(files, r'"\./log"', '"@office/log"'),
        prompt='Under src, change every import from "./log" to "@office/log".',
        look="grep -rlF ./log src",
        blind=STEPS,
        replace_all=(("./log", "@office/log"),),
        shell=perl("src/*", r"s#\./log#\@office/log#"),
        ex=call("src", r":%s#\./log#@office/log"),
    )


def add_keyword():
    _, files = _package(PYTHON, "add-keyword", "py")
    return _task(
        "add-keyword",
        PYTHON,
        files,
        _substituted(files, r"(ctx\.emit\(.*, )", r"\1ttl="),
        prompt="Under src, pass the third and last argument of every call of ctx.emit as the "
        "keyword ttl. Each call is on a line of its own, and that argument is a number.",
        look="grep -r ctx.emit src",
        blind=STEPS,
        shell=perl("src/*", r"s/ctx\.emit\(.*, /$&ttl=/g"),
        ex=call("src", r":%s/ctx\.emit(.*, /&ttl="),
    )


def remove_tracing():
    code, files = _package(RUST, "remove-tracing", "rs")
    trace = '/// Print one step.\npub fn trace_step(label: &str, value: i64) {\n    eprintln!("'
    trace += '{label}: {value}");\n}\n'
    blocks = code.functions(2) | {"trace_step": trace} | code.functions(2)
    after = files | {"src/util.rs": code.render(without(blocks, "trace_step"))}
    return _task(
        "remove-tracing",
        RUST,
        files | {"src/util.rs": code.render(blocks)},
        _substituted(after, r" +trace_step.*\n", ""),
        prompt="Delete trace_step, with its comment, from src/util.rs, and every line under src "
        "that calls it. Keep the blank lines around the calls.",
        look="grep -B2 'fn trace_step' src/util.rs",
        blind=VERBS,
        shell=perl("src/*", r"s/.*\n.*fn trace_step(?s:.*?)\n}\n\n//", r"s/.*trace_step.*\n//g"),
        ex=call("src", ":g/fn trace_step/-,/^}/+d", ":g/trace_step(/d"),
        neovain=call("src", ":g/trace_step(/Delete"),
    )


def extract_class():
    code = Generator(PYTHON, "extract-class")
    pricing = code.group("Pricing", code.methods(20))
    blocks = code.functions(30) | {"Pricing": pricing} | code.functions(30)
    main = "from {} import Pricing\n\nprint(Pricing())\n"
    header = "from store import fetch_value, log, register"
    return _task(
        "extract-class",
        PYTHON,
        {"store.py": code.render(blocks), "main.py": main.format("store")},
        {
            "store.py": code.render(without(blocks, "Pricing")),
            "pricing.py": f"{header}\n\n\n{pricing}",
            "main.py": main.format("pricing"),
        },
        prompt="Move the class Pricing, with its comment and decorator, from store.py to a new "
        f"file pricing.py, which starts with `{header}` and two blank lines. "
        "In main.py, change `from store` to `from pricing`.",
        look=r"grep -n '^\S' store.py | grep -B2 -A1 'class Pricing'",
        blind=VERBS,
        replace_all=(("from store", "from pricing"),),
        shell=f"echo '{header}' >pricing.py; "
        + perl("store.py", r"s/\n\n#.*\n@.*\nclass Pricing(?s:.*?)(?=\n\ndef)//", "print STDOUT $&")
        + " >>pricing.py; "
        + perl("main.py", "s/from store/from pricing/"),
        ex=call(
            "store.py main.py",
            ":%s/from store/from pricing",
            "@^class Pricing",
            ":-4;/^def/-3d",
            ":e pricing.py",
            f":a\n{header}",
            ":pu",
        ),
        neovain=call(
            "store.py main.py",
            ":%s/from store/from pricing",
            ":e pricing.py",
            f":a\n{header}",
            ":e store.py",
            ":Move! Pricing to pricing.py",
        ),
    )


def move_function():
    code = Generator(TYPESCRIPT, "move-function")
    function = {"settleBatch": code.function("settleBatch", 60)}
    orders, batches = code.functions(10) | function | code.functions(10), code.functions(12)
    return _task(
        "move-function",
        TYPESCRIPT,
        {"orders.ts": code.render(orders), "batches.ts": code.render(batches)},
        {
            "orders.ts": code.render(without(orders, *function)),
            "batches.ts": code.render(batches | function),
        },
        prompt="Move settleBatch, with its comment, from orders.ts to the end of batches.ts.",
        look="grep -nB2 settleBatch orders.ts",
        blind=VERBS,
        shell=perl("orders.ts", r"s/\n.*\n.*settleBatch(?s:.*?)\n}\n//", "print STDOUT $&")
        + " >>batches.ts",
        ex=call("orders.ts", ":/settleBatch/-2;/^}/d", ":e batches.ts", ":$pu"),
        neovain=call("orders.ts", ":Move! settleBatch to batches.ts"),
    )

"""Edits that reach a package's imports and callers."""

from .generate import NOUNS, PYTHON
from .task import VERBS, Task, call, perl

_SHORTEN = "def shorten(text):\n    return text[:20]\n"
_SLUGIFY = 'def slugify(text):\n    return re.sub(r"\\W+", "-", text.lower())\n'


def tasks():
    return [move_with_imports(), rename_method(), add_argument()]


def _task(name, package, before, after, **fields):
    """`package` makes the files from the words that the edit changes."""
    before, after = (
        {"shop/__init__.py": '"""A shop."""\n'} | package(*words) for words in (before, after)
    )
    return Task(
        name=name, kind="multi-file", language=PYTHON.name, before=before, after=after, **fields
    )


def move_with_imports():
    def package(own, alone, both):
        title = "{}\n\n\ndef title({noun}):\n    return {}\n"
        users = [(alone, "slugify({}.name)"), (both, "slugify(shorten({}.name))")] * 5
        return own | {
            f"shop/{noun}.py": title.format(imports, use.format(noun), noun=noun)
            for noun, (imports, use) in zip(NOUNS, users, strict=True)
        }

    old, new = "from shop.text import ", "from shop.slugs import slugify"
    return _task(
        "move-with-imports",
        package,
        (
            {"shop/text.py": f"import re\n\n\n{_SHORTEN}\n\n{_SLUGIFY}"},
            f"{old}slugify",
            f"{old}shorten, slugify",
        ),
        (
            {"shop/text.py": _SHORTEN, "shop/slugs.py": f"import re\n\n\n{_SLUGIFY}"},
            new,
            f"{new}\n{old}shorten",
        ),
        prompt="Move slugify from shop/text.py to a new module shop/slugs.py. "
        "Leave no re-export and no unused import, and keep imports sorted.",
        look="cat shop/text.py; grep -r 'import.*slugify' shop",
        blind=VERBS,
        ex=call(
            "shop",
            ":%s/text import slugify/slugs import slugify",
            r":%s/\v(.*), slugify/" + new + r"\r\1",
            ":e shop/text.py",
            ":1,3d",
            ":3,$d",
            ":e shop/slugs.py",
            ":a\nimport re",
            ":pu",
        ),
        neovain=call("shop", ":Move slugify to shop/slugs.py"),
        shell="sed '4,7d' shop/text.py >shop/slugs.py; "
        + perl("shop/text.py", r"s/.*(def shorten.*?\n)\n.*/$1/s")
        + "; "
        + perl(
            "shop/*.py",
            "s/text import slugify/slugs import slugify/",
            rf"s/(.*), slugify/{new}\n$1/",
        ),
    )


def rename_method():
    def package(name):
        method = "class {}:\n    def {}(self):\n        return 0\n"
        use = (
            "from shop.models import Cart, Invoice\n\n\n"
            "def balance({0}: Cart, paid: Invoice):\n    return {0}.{1}() - paid.total()\n"
        )
        models = f"{method.format('Cart', name)}\n\n{method.format('Invoice', 'total')}"
        return {"shop/models.py": models} | {f"shop/{n}.py": use.format(n, name) for n in NOUNS}

    return _task(
        "rename-method",
        package,
        ["total"],
        ["subtotal"],
        prompt="Under shop, rename the method Cart.total to subtotal, with its calls. "
        "Invoice.total keeps its name.",
        look="grep -rwB1 total shop",
        blind=VERBS,
        ex=call("shop", r":%s/\.\zstotal\ze() -/subtotal", r":%s/Cart:\n.*\zstotal/subtotal"),
        neovain=call("shop", ":Rename Cart.total subtotal"),
        shell=perl("shop/*.py", "s/total/subtotal/"),
    )


def add_argument():
    def package(parameter, argument):
        use = "from shop.money import rounded\n\n\ndef price({0}):\n    return rounded({1}{2})\n"
        amounts = ["{}.total", "max({}.total, 0)"] * 5
        return {"shop/money.py": f"def rounded(amount{parameter}):\n    return amount\n"} | {
            f"shop/{noun}.py": use.format(noun, amount.format(noun), argument)
            for noun, amount in zip(NOUNS, amounts, strict=True)
        }

    return _task(
        "add-argument",
        package,
        ["", ""],
        [", places", ", 2"],
        prompt="Under shop, give rounded a last parameter `places`. Every caller passes 2.",
        look="grep -r 'rounded(' shop",
        blind=VERBS,
        ex=call("shop", r":%s/n rounded(.*\zs)/, 2)", ":%s/(amount/&, places"),
        neovain=call("shop", ":AddParam rounded places pass 2"),
        shell=perl("shop/*.py", r"s/n rounded.*\K\)/, 2)/", r"s/\(amount/$&, places/"),
    )

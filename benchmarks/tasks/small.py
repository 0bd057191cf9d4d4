"""Edits of a few lines in a file of ordinary size."""

import json

from .generate import GO, PYTHON, RUST, TYPESCRIPT, Generator
from .task import STEPS, VERBS, Task, call, perl


def tasks():
    return [
        change_constant(),
        fix_comparison(),
        add_import(),
        add_parameter(),
        add_guard(),
        add_method(),
        delete_function(),
        replace_body(),
        rename_local(),
        add_script(),
    ]


def _task(name, language, path, old, new, **fields):
    """Return the task of turning the block `old`, amid generated functions, into `new`."""
    code = Generator(language, name)
    above, below = code.functions(8), code.functions(8)
    before, after = (
        {path: code.render(above | ({name: block} if block else {}) | below)}
        for block in (old, new)
    )
    return Task(
        name=name, kind="small", language=language.name, before=before, after=after, **fields
    )


def change_constant():
    block = "MAX_RETRIES = {}\nRETRY_DELAY = 3\n"
    return _task(
        "change-constant",
        PYTHON,
        "billing.py",
        block.format(3),
        block.format(5),
        prompt="In billing.py, set MAX_RETRIES to 5.",
        look="grep MAX_RETRIES billing.py",
        shell=perl("billing.py", "s/RETRIES = 3/RETRIES = 5/"),
        ex=call("billing.py", ":%s/RETRIES = 3/RETRIES = 5/"),
        vim=call("billing.py", "@MAX_RETRIES", "$r5"),
    )


def fix_comparison():
    block = "func fits(used, quota int) bool {{\n\treturn used {} quota\n}}\n"
    return _task(
        "fix-comparison",
        GO,
        "quota.go",
        block.format("<"),
        block.format("<="),
        prompt="In quota.go, fits must also accept a use equal to the quota. "
        "Change only the operator.",
        look="grep -A2 'func fits' quota.go",
        shell=perl("quota.go", "s/used </used <=/"),
        ex=call("quota.go", ":%s/used </used <=/"),
    )


def add_import():
    code = Generator(TYPESCRIPT, "add-import")
    text = code.render(code.functions(16))
    line = 'import { retry } from "./retry";'
    return Task(
        name="add-import",
        kind="small",
        language=TYPESCRIPT.name,
        prompt=f"In cart.ts, add this line directly below the last import: {line}",
        before={"cart.ts": text},
        after={"cart.ts": text.replace('"./log";\n', f'"./log";\n{line}\n')},
        look="grep -n ^import cart.ts",
        shell=perl("cart.ts", rf's#log";\n\K#{line}\n#'),
        ex=call("cart.ts", f":2a\n{line}"),
    )


def add_parameter():
    block = (
        "fn with_tax(net: i64{}) -> i64 {{\n    net + net * {} / 100\n}}\n\n"
        "pub fn checkout(entry: &Entry) -> i64 {{\n    with_tax(entry.total{})\n}}\n"
    )
    return _task(
        "add-parameter",
        RUST,
        "tax.rs",
        block.format("", 19, ""),
        block.format(", rate: i64", "rate", ", entry.rate"),
        prompt="In tax.rs, give with_tax a last parameter `rate: i64` and use it in place of the "
        "19. Its caller passes `entry.rate`.",
        look="grep -A1 with_tax tax.rs",
        shell=perl(
            "tax.rs",
            r"s/\(net: i64/$&, rate: i64/",
            r"s/net \* \K19/rate/",
            r"s/tax\(entry.total/$&, entry.rate/",
        ),
        ex=call(
            "tax.rs",
            "@fn with_tax",
            ":s/)/, rate: i64)/",
            ":+s/19/rate/",
            ":/with_tax/s/)/, entry.rate)/",
        ),
    )


def add_guard():
    block = "def mean(values):\n{}    return sum(values) / len(values)\n"
    guard = "    if not values:\n        return 0"
    return _task(
        "add-guard",
        PYTHON,
        "stats.py",
        block.format(""),
        block.format(guard + "\n"),
        prompt="In stats.py, start mean with the two lines `if not values:` and `return 0`, "
        "with no blank line after them.",
        look="grep -A1 'def mean' stats.py",
        shell=perl("stats.py", rf"s/def mean.*\n\K/{guard}\n/"),
        ex=call("stats.py", f":/def mean/a\n{guard}"),
    )


def add_method():
    code = Generator(PYTHON, "add-method members")
    methods = code.methods(3)
    method = "    def is_free(self):\n        return self.cost == 0"
    return _task(
        "add-method",
        PYTHON,
        "shipping.py",
        code.group("Shipping", methods),
        code.group("Shipping", [*methods, method + "\n"]),
        prompt="In shipping.py, add a last method `is_free(self)` to Shipping. "
        "Its body is `return self.cost == 0`.",
        look="sed -n '/^class Shipping/,/^def/p' shipping.py | tail -5",
        blind=VERBS,
        shell=perl("shipping.py", rf"s/class Shipping.*?\K(?=\n\ndef)/\n{method}\n/s"),
        ex=call("shipping.py", f":/^class Shipping/;/^def/-3a\n\n{method}"),
        neovain=call(
            "shipping.py", ":Append Shipping\ndef is_free(self):\n    return self.cost == 0"
        ),
    )


def delete_function():
    return _task(
        "delete-function",
        TYPESCRIPT,
        "fees.ts",
        Generator(TYPESCRIPT, "legacy").function("legacyFee", 4),
        "",
        prompt="In fees.ts, delete legacyFee with its comment.",
        look="grep -B2 legacyFee fees.ts",
        blind=VERBS,
        shell=perl("fees.ts", r"s/.*\n.*legacyFee(?s:.*?)\n}\n\n//"),
        ex=call("fees.ts", ":/legacyFee/-;/^}/+d"),
        neovain=call("fees.ts", ":Delete legacyFee"),
    )


def replace_body():
    block = "fn heaviest(rows: &[Row]) -> i64 {{\n    {}\n}}\n"
    loop = (
        "let mut best = 0;\n    for row in rows {\n        if row.weight > best {\n"
        "            best = row.weight;\n        }\n    }\n    best"
    )
    body = "rows.iter().map(|row| row.weight).fold(0, i64::max)"
    return _task(
        "replace-body",
        RUST,
        "parcel.rs",
        block.format(loop),
        block.format(body),
        prompt=f"In parcel.rs, replace the body of heaviest with `{body}`.",
        look="grep -A1 'fn heaviest' parcel.rs",
        blind=VERBS,
        shell=perl("parcel.rs", rf"s/fn heaviest.*?\n\K.*?(?=\n}})/    {body}/s"),
        ex=call("parcel.rs", f":/fn heaviest/+;/^}}/-c\n    {body}"),
        neovain=call("parcel.rs", f":ReplaceBody heaviest\n{body}"),
    )


def rename_local():
    block = (
        "func subtotal(rows []Row) int {{\n\t{0} := 0\n\tfor _, row := range rows {{\n"
        "\t\t{0} += row.amount\n\t}}\n\treturn {0}\n}}\n\n"
        "func double(value int) int {{\n\ttmp := value * 2\n\treturn tmp\n}}\n"
    )
    return _task(
        "rename-local",
        GO,
        "sums.go",
        block.format("tmp"),
        block.format("sum"),
        prompt="In sums.go, rename the variable tmp to sum, in subtotal only.",
        look="sed -n '/^func subtotal/,/^}/p' sums.go",
        blind=STEPS,
        shell=perl("sums.go", r"s/func subtotal.*?\n}/$&=~s!\btmp\b!sum!gr/se"),
        ex=call("sums.go", r":/^func subtotal/;/^}/s/\<tmp\>/sum/g"),
        neovain=call("sums.go", ":Rename tmp sum in subtotal"),
    )


def add_script():
    def manifest(**more):
        scripts = {"build": "tsc -p .", "test": "vitest run", **more}
        tools = {"eslint": "^9.4.0", "typescript": "^5.5.2", "vitest": "^2.0.1"}
        content = {"name": "office", "scripts": scripts, "devDependencies": tools}
        return {"package.json": json.dumps(content, indent=2) + "\n"}

    return Task(
        name="add-script",
        kind="small",
        language="JSON",
        prompt="In package.json, add a last script, lint, that runs `eslint src`.",
        before=manifest(),
        after=manifest(lint="eslint src"),
        look="grep -A3 scripts package.json",
        blind=VERBS,
        shell=perl("package.json", r"""s/"test".*/$&,\n    "lint": "eslint src"/"""),
        ex=call("package.json", r':/"test"/s/$/,\r    "lint": "eslint src"'),
        neovain=call("package.json", ':Append scripts\n"lint": "eslint src"'),
    )

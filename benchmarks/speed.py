"""Print the tables of docs/speed.md. Arguments pick some by name; SKIP=N picks other source."""

import compileall
import os
import sys
import tempfile
import time
from pathlib import Path

import corpus
from measure import FLOOR, NEOVAIN, NVIM, best, command, peak_megabytes, ratio, row, table, writer

import neovain

SKIP = int(os.environ.get("SKIP", "0"))
SIZES = {200: 25, 2_000: 25, 20_000: 21, 200_000: 11}  # lines: runs
CHECKED, UNCHECKED = (("env", f"NEOVAIN_REFERENCES={value}") for value in (1, 0))
TARGETS = {
    "one edit": {20_000: 2.5, 200_000: 2},
    "ten edits": {20_000: 4, 200_000: 3},
    "move and rename": {20_000: 2, 200_000: 1},
}


def jobs(lines):
    """Each job's steps, and the same edit as plain ex commands."""
    for name, count in (("one edit", 1), ("ten edits", 10)):
        anchors = corpus.anchors(lines, count)
        steps = [step for anchor in anchors for step in ("@" + anchor, ":s/(/(extra, /")]
        yield name, steps, [f"/{anchor}/s/(/(extra, /" for anchor in anchors]
    starts = corpus.definitions(lines)
    first, stop = (min(starts, key=lambda s: abs(s - len(lines) * n // 5)) for n in (1, 2))
    stop = max(stop, starts[starts.index(first) + 1]) if first != starts[-1] else first + 1
    old = corpus.name_on_one_line_in(lines, 100)
    plain = [f"{first - 1},{stop - 2}m$", rf"%s/\<{old}\>/{old}_new/g"]
    yield "move and rename", [":" + step for step in plain], plain


def prepare(lines):
    data = "".join(line + "\n" for line in lines).encode()
    Path("old.py").write_bytes(data)
    return writer("f.py", data), len(data) / 1e6


def memory(arguments, megabytes, times=20):
    peak, limit = peak_megabytes(*arguments), times * megabytes + 60
    return f"{peak:.0f} ({limit:.0f}{', missed' if peak > limit else ''})"


def baseline(plain):
    edit = command(
        NVIM, "-u", "NONE", "-i", "NONE", "-n", "-es", "f.py", "-c", "|".join(plain), "-c", "wq"
    )
    diff = command("git", "diff", "--no-index", "old.py", "f.py", codes=(1,))
    return lambda: (edit(), diff())


def command_line():
    columns = (
        "Job",
        "Lines",
        "Floor",
        "Baseline",
        "neovain",
        "With an option",
        "x floor",
        "x baseline",
    )
    table("Command line", *columns, "Peak MB (limit)")
    for size, runs in SIZES.items():
        lines = corpus.source(size, SKIP)
        restore, megabytes = prepare(lines)
        for name, steps, plain in jobs(lines):
            ours = command(NEOVAIN, "f.py", *steps)
            results = []
            for action in (baseline(plain), ours):
                restore()
                action()
                results.append(Path("f.py").read_bytes())
            assert results[0] == results[1], "the two must make the same edit"
            with_option = command(NEOVAIN, "f.py", *steps, "-C", "2")
            floor, base, taken, optioned = best(
                [command(*FLOOR), baseline(plain), ours, with_option], runs, restore
            )
            restore()
            peak = memory(["f.py", *steps], megabytes)
            to_floor = ratio(taken, floor, 1.5) if size <= 2_000 else ""
            to_base = ratio(taken, base, TARGETS[name][size]) if size > 2_000 else ""
            row(name, f"{size:,}", floor, base, taken, optioned, to_floor, to_base, peak)


def checked():
    """The first two jobs add a parameter to a function, so that ty has to look at its calls."""
    table("With names checked", "Job", "Lines", "Floor", "Not checked", "Checked", "x floor")
    for size in (200, 2_000):
        lines = corpus.source(size, SKIP)
        restore, _ = prepare(lines)
        statement = "a new statement", [":$put ='size = len(__name__)'"], None
        for name, steps, _ in [statement, *jobs(lines)]:
            edit = NEOVAIN, "f.py", *steps
            actions = [command(*FLOOR), command(*UNCHECKED, *edit), command(*CHECKED, *edit)]
            floor, without, taken = best(actions, 15, restore)
            row(name, f"{size:,}", floor, without, taken, ratio(taken, floor, 2.5))


def verbs():
    table(
        "Verbs, command line",
        "Steps",
        "Lines",
        "Floor",
        "neovain",
        "x floor",
        "x a tenth the lines",
        "Peak MB (limit)",
    )
    earlier = {}
    for size in (2_000, 20_000, 200_000):
        lines = corpus.source(size, SKIP)
        restore, megabytes = prepare(lines)
        (outline,) = neovain.outline("old.py", depth=2)
        names = [
            d.name for d in outline.definitions if lines[d.first - 1].lstrip().startswith("def ")
        ]
        names = [name for name in names if "#" not in name]
        one, other = names[len(names) // 2], next(name for name in names if "." not in name)
        spread = names[:: max(len(names) // 100, 1)][:100]
        for label, arguments in {
            "`:Delete`": ["f.py", f":Delete {one}"],
            "`:Move`": ["f.py", f":Move {other} to end"],
            "`:Rename!`": ["f.py", f":Rename! {corpus.name_on_one_line_in(lines, 100)} renamed"],
            "100 x `:ReplaceBody`": [
                "f.py",
                *(f":ReplaceBody {name}\nreturn 1" for name in spread),
            ],
            "`outline`": ["outline", "f.py"],
        }.items():
            runs = SIZES[size] if size < 20_000 else 3
            floor, taken = best([command(*FLOOR), command(NEOVAIN, *arguments)], runs, restore)
            is_target = size == 2_000 and label.startswith("`:")
            growth = ratio(taken, earlier[label], 12) if label in earlier else ""
            restore()
            row(
                label,
                f"{size:,}",
                floor,
                taken,
                ratio(taken, floor, 1.5) if is_target else "",
                growth,
                memory(arguments, megabytes, times=35),  # the file is parsed
            )
            earlier[label] = taken


def macros():
    """Ten lines a function, in a header that the grammar cannot parse."""
    table("Verbs among macros", "Step", "Lines", "neovain", "x a tenth the lines")
    body = "".join(f"      a = step{n}(a);\n" for n in range(4))
    function = "  template<class T>\n    API T\n    {}(T a) NOTHROW\n    {{\n" + body + "    }}\n\n"
    earlier = {}
    for size in (2_000, 20_000):
        names = [f"old{n}" if n % 10 == 0 else f"kept{n}" for n in range(size // 10)]
        text = f"namespace n VISIBLE(default)\n{{\n{''.join(map(function.format, names))}}}\n"
        restore = writer("f.h", text.encode())
        for step in (":Delete old10", ":Delete old*"):
            (taken,) = best([command(NEOVAIN, "f.h", step)], 5, restore)
            growth = ratio(taken, earlier[step], 12) if step in earlier else ""
            row(f"`{step}`", f"{size:,}", taken, growth)
            earlier[step] = taken


def folders():
    """A tenth of the files hold the name."""
    table(
        "`:Rename` over a folder",
        "Files",
        "ast-grep",
        "`:Rename!`, not checked",
        "`:Rename`, checked",
        "x ast-grep",
        "x a tenth the files",
        "Peak MB (limit)",
    )
    texts = [text for text in corpus.modules() if 100 < text.count("\n") < 500]
    use = "\n\ndef sample():\n    from rows import fetch_rows\n\n    return fetch_rows(1)\n"
    ast_grep = NEOVAIN.removesuffix("neovain") + "ast-grep"
    earlier = None
    for count, runs in ((100, 9), (1_000, 7), (10_000, 3)):
        files = {
            Path(f"src{count}/p{n % 37}/m{n}.py"): texts[n % len(texts)] + use * (n % 10 == 0)
            for n in range(count)
        }
        files[Path(f"src{count}/rows.py")] = "def fetch_rows(count):\n    return count\n"
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

        def restore(files=files):
            for path in list(files)[::10]:
                path.write_text(files[path])
            os.sync()

        command("git", "init", f"src{count}")()  # a project of its own
        arguments = f"src{count}", ":Rename fetch_rows query_rows"
        theirs = command(
            ast_grep, "run", "-l", "py", "-p", "fetch_rows", "-r", "query_rows", "-U", arguments[0]
        )
        by_word = command(*UNCHECKED, NEOVAIN, arguments[0], ":Rename! fetch_rows query_rows")
        actions = [theirs, by_word, command(*CHECKED, NEOVAIN, *arguments)]
        base, plain, taken = best(actions, runs, restore)
        restore()
        growth = ratio(taken, earlier, 12) if earlier else ""
        row(
            f"{count:,}",
            base,
            plain,
            taken,
            ratio(taken, base, 1 if count == 1_000 else None),
            growth,
            memory(arguments, sum(map(len, files.values())) / 1e6, times=35),
        )
        earlier = taken


def api():
    columns = (
        "Job",
        "Lines",
        "Neovim's start",
        "Spare ready",
        "x that start",
        "x a tenth the lines",
    )
    table("Python API", *columns, "No spare")
    earlier = {}
    with neovain.Engine() as engine:
        for size, runs in SIZES.items():
            lines = corpus.source(size, SKIP)
            restore, _ = prepare(lines)
            for name, steps, _ in jobs(lines):
                actions = [
                    command(NVIM, "--clean", "--headless", "+q"),
                    lambda steps=steps: engine.edit("f.py", steps),
                    lambda steps=steps: neovain.edit("f.py", steps),
                ]
                start, taken, cold = best(
                    actions, runs, lambda restore=restore: (time.sleep(0.03), restore())
                )
                to_start = ratio(taken, start, 0.6) if (name, size) == ("one edit", 2_000) else ""
                growth = ratio(taken, earlier[name], 12) if name in earlier else ""
                row(name, f"{size:,}", start, taken, to_start, growth, cold)
                earlier[name] = taken


def odd_inputs():
    table("Odd inputs, command line", "Input", "Steps", "ms", "Peak MB (limit)")
    long_line = ["ab cd " * 400_000 + "needle" + " ab cd" * 433_000]
    for name, lines, steps in (
        ("one line of 5 MB", long_line, ["@needle", "ciwthread<Esc>"]),
        ("100,000 identical lines", ["x = 1"] * 100_000, [":50000d", ":70000s/1/2/"]),
        ("100,000 identical lines", ["x = 1"] * 100_000, [":%s/1/2/"]),
        ("100,000 identical lines", ["x = 1"] * 100_000, ["@x"]),
        ("200,000 lines", corpus.source(200_000, SKIP), ["@def no_such_name("]),
    ):
        restore, megabytes = prepare(lines)
        (taken,) = best([command(NEOVAIN, "f.py", *steps, codes=(0, 1))], 5, restore)
        restore()
        peak = memory(["f.py", *steps], megabytes)
        row(name, " ".join(f"`{step}`" for step in steps), taken, peak)


if __name__ == "__main__":
    compileall.compile_dir(Path(neovain.__file__).parent, quiet=1)  # as an installed copy is
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_STATE_HOME"] = os.path.join(folder, "state")  # the journal
        for benchmark in (command_line, checked, verbs, macros, folders, api, odd_inputs):
            if not sys.argv[1:] or benchmark.__name__ in sys.argv:
                benchmark()

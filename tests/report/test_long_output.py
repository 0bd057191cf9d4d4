"""Long output is shown in part, with a way to the rest that works."""

import re
import shlex


def follow(run, output):
    return run(*shlex.split(re.search(r"`neovain (.*?)`", output)[1])).out


def test_show(run, tmp_path):
    (tmp_path / "a.py").write_text("def f():\n" + "".join(f"    g({n})\n" for n in range(400)))
    shown = run("a.py", ":Show f").out
    assert shown.count("\n") == 252
    assert re.findall(r"g\((\d+)", shown + follow(run, shown)) == [*map(str, range(400))]


def test_changed_lines(run, tmp_path):
    (tmp_path / "a.py").write_text("".join(f"g({n})\nx = {n}\n" for n in range(200)))
    shown = run("a.py", ":Rewrite g($A) => h($A)").out
    assert (shown.count("\n~"), "184 more lines" in shown) == (16, True)
    assert follow(run, shown).count("\n+h(") == 200

"""Invariants over generated files and steps, through a real Neovim."""

import shutil
import subprocess
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import neovain
from neovain.edits.replay.instructions import ex_instruction, key_pieces
from neovain.edits.replay.open_files import OpenFiles
from neovain.edits.replay.runner import StepRunner
from neovain.edits.script import parse_step, policy, split_script, validate
from neovain.edits.script.lint import refuse_ambiguous
from neovain.edits.script.request import Request
from neovain.edits.steps import patterns
from neovain.edits.steps.hints import explain_miss
from neovain.edits.steps.step import ExStep
from neovain.nvim.pool import Confinement, NvimPool
from neovain.request import Settings
from neovain.text import Text
from neovain.text.drafts import Draft

with_files = settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])

LINE = st.sampled_from([b"", b"a", b"a", b"foo a b", b"  b(c)", b"\tx 1", b"\xc3\xa9", b"\xff\x0c"])
ENDED_LINES = st.lists(
    st.tuples(LINE, st.sampled_from([b"\n", b"\r\n"])).map(b"".join), max_size=12
)
FILES = st.tuples(st.sampled_from([b"", b"\xef\xbb\xbf"]), ENDED_LINES.map(b"".join), LINE).map(
    b"".join
)
EDITS = r"""dd x J 3J yyp yyP >> << u <C-r> . ~ <C-a> D ddp Vjd vjd vjyP vjr- <C-v>jI#<Esc> <C-v>jd
    <C-v>jy$p Vj> gUU gqj =j ccx<Esc> ox<CR>y<Esc> Ox<Esc> Rab<CR>c<Esc> i<BS><Esc> yyVjp r<CR> j j
    k G gg w @2@a :m0 :m$ :t. :.,+1m+2 :%d :sort :2,4sort!u :%j :retab :%s/a/\r/g :s/\n//
    :%s/a\n/x/
    :g/a/d :g/a/m0 :g/a/t$ :v/a/j :g/b/normal!Ax :earlier :put :0put :2,3right :call\ append(2,'n')
    :2,3s/\_s\+/-/g :call\ deletebufline('',2) :2,3luado\ return'l'"""
EDIT = st.sampled_from(
    [*EDITS.replace("\\ ", "\0").split(), ":a\nx\ny", ":2c\nz", ":%c\nq", ":Delete", ":Append\nv"]
)
STEPS = st.lists(EDIT.map(lambda step: step.replace("\0", " ")), min_size=1, max_size=4)


@with_files
@given(data=FILES, steps=STEPS, dry=st.booleans())
def test_failed_or_dry_run_changes_nothing(engine, tmp_path, data, steps, dry):
    (file := tmp_path / "f").write_bytes(data)
    with suppress(neovain.EditFailed):
        engine.edit(file, steps if dry else [*steps, "@nowhere"], dry_run=dry)
        assert dry
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [data]


@pytest.mark.parametrize("program", ["patch -p0 --binary -s", "git apply -p0"])
@with_files
@given(data=FILES, steps=STEPS)
def test_printed_diff_turns_old_into_new(engine, tmp_path, monkeypatch, program, data, steps):
    if not shutil.which(program.split()[0]):
        pytest.skip(f"needs {program}")
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "f").write_bytes(data)
    with suppress(neovain.EditFailed):
        result = engine.edit("f", steps, diff="full")
        new = file.read_bytes()
        file.write_bytes(data)
        if result.changed:
            printed = str(result).encode(errors="surrogateescape")
            subprocess.run(program.split(), input=printed, check=True, capture_output=True)
        assert file.read_bytes() == new


@with_files
@given(
    lines=ENDED_LINES.filter(len), pick=st.data(), edit=st.sampled_from(["d", "s/$/!/", "c\nx\ny"])
)
def test_untouched_lines_keep_their_bytes(engine, tmp_path, lines, pick, edit):
    index = pick.draw(st.integers(0, len(lines) - 1))
    (file := tmp_path / "f").write_bytes(b"".join(lines))
    engine.edit(file, [f":{index + 1}{edit}"])
    new = file.read_bytes()
    assert new.startswith(b"".join(lines[:index]))
    assert new.endswith(b"".join(lines[index + 1 :]))


@pytest.fixture(scope="module")
def pool():
    pool = NvimPool(keep_spare=True)
    yield pool
    pool.close()


@settings(max_examples=100)
@given(data=FILES, steps=st.lists(EDIT, min_size=10, max_size=30))
def test_fetching_only_the_changed_stretch_misses_nothing(pool, data, steps):
    request = Request.of("f", [step.replace("\0", " ") for step in steps], Settings.of({}))
    files = OpenFiles(request.plan_in_memory(data), {"f": Draft("f", data)}, ["f"])
    file = files.current
    with pool.neovim(Confinement()) as channel:
        runner = StepRunner(request, files, lambda: channel, None)
        for step in request.steps:
            with suppress(neovain.EditFailed):
                runner.run(step)
            runner.vim.buffers.show(file)
            assert (runner.vim.buffers.fetch(file) or [""]) == channel.call(
                "nvim_buf_get_lines", 0, 0, -1, True
            )


@given(st.binary(max_size=30) | FILES)
def test_any_bytes_survive_decoding(data):
    with suppress(UnicodeDecodeError):  # a UTF-16 mark before something else
        assert Text.decode(data).encode() == data


FRAGMENTS = [
    *":@/?\\|\n\"'[]<>!#,;.%$&~ =19²gsvadcrZq",
    "<Esc>",
    "<CR>",
    "<C-v>",
    "norm",
    "sil",
    "<<",
]
NOISE = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)


@settings(max_examples=1500)
@given(st.sampled_from(["", ":", ":", ":s/", ":g/", "@"]), NOISE)
def test_no_step_breaks_the_parsers(prefix, noise):
    step = parse_step(1, prefix + noise)
    for check in (
        policy._refuse_write_or_quit,
        policy._refuse_unsafe,
        policy._refuse_beyond_ex,
        refuse_ambiguous,
        lambda step: validate.check(step, False),
        lambda step: validate.check_by_name(step, False, False),
    ):
        with suppress(neovain.NeovainError):
            check(step)
    for keys, actions in step.all_keys():
        assert len("".join(key_pieces(keys, actions)[::2])) == len(keys.chars) - len(keys.names)
    if isinstance(step, ExStep):
        command, parts = ex_instruction(step, lambda _: [])
        assert parts or command == step.source
    assert all(step.strip() for step in split_script(noise.split("\n")))
    assert len(patterns.required_text(noise)) <= len(noise)
    explain_miss(noise, ["a"], lambda _: [])

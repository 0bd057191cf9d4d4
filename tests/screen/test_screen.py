"""`neovain.screen`, against real Neovims that the tests start."""

import io
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

from neovain.messages.errors import UsageError
from neovain.nvim.installed import first_usable
from neovain.screen import ScreenError, attach, launch

NVIM = first_usable()
needs_a_screen = pytest.mark.skipif(NVIM.version < (0, 10), reason="needs Neovim 0.10")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
pytestmark = needs_a_screen

ENDLESS = "lua while true do end"


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


@pytest.fixture
def nvim():
    with launch(clean=True, args=["--cmd", "set shortmess+=I"]) as session:
        yield session


def failure(action, *arguments, **options):
    with pytest.raises(ScreenError) as caught:
        action(*arguments, **options)
    return caught.value


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def later(lua, milliseconds=30):
    return f"lua vim.defer_fn(function() {lua} end, {milliseconds})"


def open_float(nvim, config):
    buffer = "vim.api.nvim_create_buf(false, true)"
    return nvim.command(f"lua vim.api.nvim_open_win({buffer}, false, {{{config}}})")


def test_no_action_returns_a_stale_screen(nvim):
    nvim.command("map Q <Cmd>lua vim.schedule(function() vim.fn.setline(1, vim.g.n) end)<CR>")
    for n in range(60):
        assert nvim.input(f"cc{n}<Esc>").lines[0] == str(n)
        seen = nvim.command(f"let g:n = 'q{n}' | call setline(1, 'c{n}') | normal! $")
        assert (seen.lines[0], seen.cursor) == (f"c{n}", (0, len(str(n))))
        assert nvim.input("Q").lines[0] == f"q{n}"


def test_cells_are_neovims_own_after_scrolling_and_resizing(nvim):
    nvim.command("call setline(1, map(range(300), {_, n -> repeat(n . '漢 ', n % 30)}))")
    cells = "map(range(1, &columns), {_, c -> screenstring(r, c)})"
    rows = f"echo join(map(range(1, &lines - 1), {{_, r -> join({cells}, '') . '|'}}), \"\\n\")"
    for keys in ["<C-e>", "<C-d>", "<C-w>v3<C-y>", "5dd", "<C-w>sG", "<C-u>", ":set co=50<CR>"]:
        seen = nvim.input(keys)
        expected = [row[:-1].rstrip() for row in nvim.command(rows).output.split("\n")]
        assert seen.lines[:-1] == expected, keys


@pytest.mark.parametrize("keys", ["g", "f", '"', "<C-w>", "3", ':echo "a\\nb"<CR>'])
def test_blocked_editor_is_seen_and_takes_no_command(nvim, keys):
    assert nvim.input(f"ihello<Esc>{keys}").state == "blocked"
    seen = nvim.observe()
    assert (seen.state, seen.lines[0], seen.buffer) == ("blocked", "hello", None)
    assert failure(nvim.command, "let g:ran = 1").kind == "blocked"
    assert nvim.input("<Esc>").state == "ready"
    assert nvim.command("echo exists('g:ran')").output == "0"


def test_error_in_the_config_is_on_the_screen():
    Path("init.lua").write_text("error('broken config')")
    with launch(clean=True, init="init.lua") as nvim:
        assert "broken config" in nvim.observe()


def test_launch_waits_for_a_slow_config_and_takes_its_options(tmp_path):
    (folder := tmp_path / "sub").mkdir()
    (folder / "-a b").write_text("text\n")
    (folder / "init.lua").write_text("vim.wait(50); vim.o.statusline = vim.env.WORD")
    with launch("-a b", init="init.lua", cwd=folder, env={"WORD": "w"}, rows=4, cols=30) as nvim:
        seen = nvim.observe()
    assert (seen.lines[:3], seen.rows, seen.cols) == (["text", "~", "w"], 4, 30)
    assert seen.buffer.name == str(folder / "-a b")


@pytest.mark.parametrize(
    ("options", "words"),
    [({"program": "./none"}, "cannot start"), ({"args": ["--no-such"]}, "Unknown option")],
)
def test_failed_launch_says_why(options, words):
    assert words in failure(launch, clean=True, **options).message


def test_command_returns_its_output_or_its_error(nvim):
    assert nvim.command("echo 6*7").output == "42"
    seen = nvim.command("version")
    assert ("NVIM v" in seen.output, seen.state) == (True, "ready")
    assert failure(nvim.command, "nonsense").message.startswith("E492")
    assert nvim.command("sleep 60m | echo 'woke'").output == "woke"


@pytest.mark.parametrize(
    ("question", "keys"), [("input('Sure? ')", "1<CR>"), ("confirm('Sure? ', '&Yes')", "y")]
)
def test_command_that_asks_returns_with_the_question(nvim, question, keys):
    assert "Sure?" in nvim.command(f"call setline(1, 'got ' . {question})")
    assert nvim.input(keys).lines[0] == "got 1"


def test_angle_brackets_arrive(nvim):
    seen = nvim.input("ia < b Vec<T> <lt>CR> <<Space>x<C-h><esc>")
    assert (seen.lines[0], seen.mode.name) == ("a < b Vec<T> <CR> <", "normal")
    assert nvim.input("o<Esc> <lt>", literal=True).lines[1] == "<Esc> <lt>"


def test_long_input_arrives_whole(nvim):
    text = "".join(f"{n} <漢字é> {'é' * 30}\n" for n in range(800))
    nvim.input(f"i{text}<BS><Esc>:w out<CR>", timeout=30)
    assert Path("out").read_text("utf-8") == text


def test_cursor_is_given_in_cells_and_in_the_buffer(nvim):
    seen = nvim.input("i漢字x<Esc>")
    assert (seen.lines[0], seen.cursor, seen.window[1:]) == ("漢字x", (0, 4), (1, 3))


@pytest.mark.parametrize("condition", ["screen-change", "redraw"])
def test_wait_counts_a_repaint_that_came_first_but_only_once(nvim, condition):
    nvim.input("ihello")
    assert "hello" in nvim.wait(condition)
    error = failure(nvim.wait, condition, timeout=0.05)
    assert (error.kind, "hello" in str(error)) == ("timeout", True)


def test_wait_for_text_to_come_and_go(nvim):
    nvim.command(later("vim.fn.setline(1, 'late')"))
    assert nvim.wait("contains", "late").lines[0] == "late"
    nvim.command(later("vim.fn.setline(1, 'gone')"))
    assert nvim.wait("not-contains", "late").lines[0] == "gone"
    with pytest.raises(UsageError):
        nvim.wait("contains")


def test_idle_outlasts_a_change_that_is_due(nvim):
    nvim.command(later("vim.fn.setline(1, 'late')"))
    assert nvim.wait("idle", idle=0.4).lines[0] == "late"


@pytest.mark.parametrize("layout", ["set nonumber", "set number | vsplit"])
def test_text_is_found_across_a_soft_wrap(nvim, layout):
    text = " ".join(map(str, range(50)))
    seen = nvim.command(f"call setline(1, '{text}') | {layout}")
    assert (text in seen, text in seen.text, "49 0" in seen) == (True, False, False)


def test_diff_counts_from_the_start_and_sees_highlights(nvim):
    nvim.input("ihello you<Esc>")
    assert nvim.diff().row_changes[0] == (0, "", "hello you")
    assert not nvim.diff().changed
    nvim.command("call matchadd('ErrorMsg', 'you')")
    diff = nvim.diff()
    assert (diff.changed, diff.row_changes, diff.restyled) == (True, [], [0])
    assert (0, 6, 3, "you", ("ErrorMsg",)) in diff.after.highlights


@pytest.mark.parametrize(
    "place",
    [
        "relative='editor', anchor='SE', row=7, col=30",
        "relative='cursor', row=1, col=2",
        "relative='editor', row=99, col=99",
    ],
)
def test_float_is_reported_where_it_is_drawn(nvim, place):
    open_float(nvim, "relative='editor', row=0, col=0, width=3, height=1, hide=true")
    seen = open_float(nvim, f"{place}, width=8, height=2, border='single'")
    (box,) = seen.floats
    assert (box.width, box.height) == (10, 4)
    assert seen.lines[box.row][box.col :].startswith("┌────────┐")


def test_completion_menu_is_reported_where_it_is_drawn(nvim):
    seen = nvim.input("iapple apricot<CR>x ap<C-n><C-n>")
    menu = seen.menu
    assert (menu.items, menu.selected, menu.total) == (["apple", "apricot"], 1, 2)
    assert seen.lines[menu.row][menu.col :] == "apple"
    assert nvim.input("<Esc>").menu is None
    menu = nvim.input(":sign un<Tab>").menu
    assert (menu.items, menu.selected) == (["undefine", "unplace"], 0)


@pytest.mark.skipif(NVIM.version < (0, 12), reason="needs pumborder")
@pytest.mark.parametrize("border", ["single", "shadow"])
def test_menu_is_found_inside_its_border(nvim, border):
    nvim.command(f"set pumborder={border}")
    for gap in ("<CR>", "<CR>" * 30):  # below the cursor, then above it
        seen = nvim.input(f"<Esc>ggcGapple apricot{gap}x ap<C-n>")
        assert seen.menu.items == ["apple", "apricot"]
        assert seen.lines[seen.menu.row][seen.menu.col :].startswith("apple")


def test_screenshot_has_the_colours_the_text_and_the_cursor(nvim):
    nvim.command("hi Normal guifg=#ffffff guibg=#000080 | hi Mark guifg=#00ff00 guibg=#ff0000")
    nvim.command("call setline(1, ' █ ') | call matchadd('Mark', '█ ')")
    data = nvim.observe().png("shot.png")
    assert Path("shot.png").read_bytes() == data
    image = Image.open(io.BytesIO(data))
    assert image.size == (80 * 9, 24 * 18)
    middles = [image.getpixel((col * 9 + 4, 9)) for col in range(4)]
    assert middles == [(255, 255, 255), (0, 255, 0), (255, 0, 0), (0, 0, 128)]


@pytest.mark.parametrize("way", ["input", "command", "wait"])
def test_editor_that_quits_mid_call_is_an_error(nvim, way):
    def wait():
        nvim.command(later("vim.cmd('q!')"))
        nvim.wait("contains", "never")

    ways = {"input": lambda: nvim.input("ZQ"), "command": lambda: nvim.command("q!"), "wait": wait}
    assert failure(ways[way]).kind == "exited"
    assert failure(nvim.wait, "contains", "~").kind == "exited"


def test_busy_editor_can_be_interrupted(nvim):
    assert failure(nvim.command, "while 1 | endwhile", timeout=0.1).kind == "timeout"
    assert nvim.input("<C-c>").state != "busy"


@on_linux
def test_stuck_editor_is_seen_and_closed(nvim):
    nvim.input("ihello<Esc>")
    assert failure(nvim.command, ENDLESS, timeout=0.1).kind == "timeout"
    seen = nvim.observe()
    assert (seen.state, seen.lines[0]) == ("busy", "hello")
    nvim.close()
    assert not is_running(nvim.pid) and not os.path.exists(os.path.dirname(nvim.address))


def test_plugin_that_asks_its_ui_is_refused(nvim):
    asking = "call rpcrequest(nvim_list_uis()[0].chan, 'anything')"
    assert "serves no requests" in failure(nvim.command, asking).message


def test_attaching_keeps_the_size_and_the_editor():
    with launch(clean=True, rows=50, cols=150) as user:
        with attach(user.address, rows=10, cols=20) as guest:
            seen = guest.input("ihello<Esc>")
            assert (seen.rows, seen.cols) == (50, 150)
            assert failure(guest.close).kind == "attached"
        user.wait("contains", "hello")
        until(lambda: user.command("echo len(nvim_list_uis())").output == "1")


def test_attaching_to_a_headless_editor_over_tcp():
    script = "set lines=50 columns=150 | lua io.stdout:write(vim.v.servername, '\\n'):flush()"
    arguments = [NVIM.program, "--clean", "--headless", "--listen", "127.0.0.1:0", "-c", script]
    with subprocess.Popen(arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as editor:
        try:
            with attach(editor.stdout.readline().decode().strip()) as nvim:
                seen = nvim.observe()
        finally:
            editor.kill()
    assert (seen.rows, seen.cols) == (50, 150)


def test_failed_attach_says_why(nvim, tmp_path):
    assert "cannot attach" in failure(attach, tmp_path / "none").message
    nvim.input("g")
    assert "waiting for a key" in failure(attach, nvim.address).message


def test_nothing_is_lost_when_edits_arrive_while_keys_are_typed(nvim):
    nvim.input("i")
    with attach(nvim.address) as guest, ThreadPoolExecutor() as pool:
        typing = pool.submit(lambda: [nvim.input(f"{n},") for n in range(40)])
        for n in range(40):
            guest.command(f"call append('$', 'edit {n}')")
        typing.result()
    typed, *edits = nvim.command("echo join(getline(1, '$'), \"\\n\")").output.split("\n")
    assert typed == "".join(f"{n}," for n in range(40))
    assert edits == [f"edit {n}" for n in range(40)]


def test_the_manuals_example_passes(tmp_path):
    page = (Path(__file__).parents[2] / "docs/screen.md").read_text("utf-8")
    exec(page.split("```python\n")[1].split("```")[0], names := {})
    names["test_completion"](tmp_path)
    assert (tmp_path / "menu.png").exists()

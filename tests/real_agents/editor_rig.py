"""An agent's own interface in a real Neovim, all in a box, and what every provider must do there.

A host's test module gives a `Row` as the `row` of a subclass of `Scenarios`. They share one launch.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex

import pytest
from agent import Agent, sent
from agents.box import PROJECT
from agents.programs import executable
from agents.wires import Call, Turn
from editors import RUNTIME

from neovain.screen import ScreenError, Session, attach

REVIEW, APPROVAL = "send comments", "allow once"  # on the screen while ours are open
_PATIENCE = 60
_EDITOR = f'"$NEOVAIN_NVIM" --clean -n --headless --listen /tmp/nvim --cmd "set rtp^={RUNTIME}"'


@dataclass(frozen=True)
class Row:
    host: str  # in DRIVERS
    provider: str  # also the name of its program
    ready: str  # shown once it takes a prompt
    asking: str  # shown by its own prompt for an edit
    slash: tuple[str, str]  # a slash command, and what it shows
    mention: str  # of {name}, from line {first} to {last}
    asking_to_run: str = ""  # shown by its own prompt for a command, if that stays open
    yes: str = "<CR>"  # in its own prompts
    arguments: str = ""
    settings: dict[str, str] = field(default_factory=dict)  # under HOME, on top of the driver's
    env: dict[str, str] = field(default_factory=dict)
    stops_when_refused: frozenset[str] = frozenset()  # of "edit" and "command": the turn ends
    cannot: frozenset[str] = frozenset()  # scenarios, without test_; docs/providers.md says why


class Rig:
    """The user's hands and eyes."""

    def __init__(self, row: Row, agent: Agent, nvim: Session) -> None:
        self.row, self.agent, self.nvim = row, agent, nvim
        self.box, self.driver = agent.box, agent.driver
        self._closing_words = ""

    def see(self, text: str) -> None:
        self.nvim.wait("contains", text, timeout=_PATIENCE)

    def see_no(self, text: str) -> None:
        self.nvim.wait("not-contains", text, timeout=_PATIENCE)

    def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.nvim.observe().text
            time.sleep(0.02)

    def lua(self, code: str) -> str:
        return self.nvim.command(f"lua {code}").output

    def in_terminal(self) -> str:
        """Also while a review hides it."""
        return self.lua("print(table.concat(vim.fn.getbufline(vim.g.agent, 1, '$'), '\\n'))")

    def press(self, keys: str) -> None:
        """In the agent's terminal, wherever the cursor is."""
        self.lua(f"vim.fn.chansend(vim.bo[vim.g.agent].channel, vim.keycode([[{keys}]]))")

    def submit(self, text: str) -> None:
        self.press(text)
        self.until(lambda: text in self.in_terminal())
        time.sleep(0.4)  # an Enter that comes sooner is taken for part of a paste
        self.press("<CR>")

    def prompt(self, *script: Turn) -> None:
        """Start a turn, in which the model plays `script` and then signs off."""
        self._closing_words = f"Finished {token_hex(3)}."
        self.box.play_next([*script, self._closing_words])
        self.submit(f"Task {token_hex(3)}")

    def finish(self, refused: str = "") -> str:
        """Wait for the end of the turn, and give what the model was last sent."""
        if refused in self.row.stops_when_refused:
            self.until(lambda: self.row.asking not in self.in_terminal())
            time.sleep(1)  # nothing marks the end
        else:
            self.until(lambda: self._closing_words in self.in_terminal())
        return sent(self.box.requests())[-1]

    def new_file(self) -> Path:
        return self.box.project / f"f{token_hex(3)}.py"

    def write(self, file: Path, text: str) -> Call:
        return self.driver.write(f"{PROJECT}/{file.name}", text)

    def propose(self, text: str = "answer = 42\n") -> Path:
        file = self.new_file()
        self.prompt(self.write(file, text))
        self.see(REVIEW)
        assert not file.exists()
        return file

    def request_command(self) -> Path:
        """Give the file that the command makes."""
        file = self.new_file()
        self.prompt(self.driver.shell(f'python3 -c \'open("{file.name}", "w")\''))
        self.see(APPROVAL)
        assert not file.exists()
        return file

    def select(self, text: str, keys: str) -> Path:
        """Open a new file beside the terminal, and press `keys` in it."""
        file = self.new_file()
        file.write_text(text)
        self.nvim.input(f"<C-\\><C-n>:call win_gotoid(g:code) | edit {file.name}<CR>{keys}")
        return file

    def neovain(self, *arguments: str) -> str:
        return self.nvim.command(f"echo system({['neovain', *arguments]})").output


@contextmanager
def hosted(row: Row, prepare: Callable[[Agent], None] = lambda agent: None) -> Iterator[Rig]:
    # A socket's path must be short, and a test's folder is not.
    with tempfile.TemporaryDirectory(dir="/tmp") as root, ThreadPoolExecutor() as pool:
        agent = Agent(row.host, Path(root))
        box = agent.box
        for name, text in row.settings.items():
            box.write_home(name, text)
        (box.home / "bin" / row.provider).symlink_to(executable(row.host))
        prepare(agent)
        running = pool.submit(box.run, ["sh", "-c", _EDITOR], agent.driver.env | row.env, (), 600)
        while not (box.tmp / "nvim").exists():
            assert not running.done(), running.result().stderr
            time.sleep(0.02)
        with attach(box.tmp / "nvim", rows=50, cols=200, timeout=_PATIENCE) as nvim:
            try:
                rig = Rig(row, agent, nvim)
                nvim.command("let g:code = win_getid()")
                nvim.command("autocmd TermOpen * let g:agent = bufnr()")
                nvim.command(f"Neovain open {row.provider} {row.arguments}")
                rig.see(row.ready)
                yield rig
            finally:
                with suppress(ScreenError):
                    nvim.input("<Esc>")
                    nvim.command("qall!")


class Scenarios:
    row: Row

    @pytest.fixture(scope="class")
    @classmethod
    def launched(cls):
        with hosted(cls.row) as rig:
            yield rig

    @pytest.fixture
    def rig(self, request):
        if request.node.name.removeprefix("test_") in self.row.cannot:
            pytest.skip(f"{self.row.host} cannot")
        return request.getfixturevalue("launched")

    def test_accept_writes_and_undo_reverts(self, rig):
        file = rig.propose()
        rig.nvim.input("a")
        rig.finish()
        assert file.read_text() == "answer = 42\n"
        rig.until(lambda: file.name in rig.neovain("log"))
        rig.neovain("undo")
        assert not file.exists()

    def test_reject_writes_nothing(self, rig):
        file = rig.propose()
        rig.nvim.input("r")
        rig.finish(refused="edit")
        assert not file.exists()

    def test_reviewers_changes_are_kept(self, rig):
        file = rig.propose()
        rig.nvim.input(":s/42/43/<CR>a")
        rig.finish()
        rig.until(lambda: file.read_text() == "answer = 43\n")

    def test_comments_reach_the_model(self, rig):
        file = rig.propose()
        rig.nvim.input("c")
        rig.nvim.input("name it after the question<CR>")
        rig.nvim.input("R")
        assert "name it after the question" in rig.finish()
        assert not file.exists()

    def test_command_is_approved(self, rig):
        file = rig.request_command()
        rig.nvim.input("a")
        rig.finish()
        assert file.exists()

    def test_command_is_denied(self, rig):
        file = rig.request_command()
        rig.until(lambda: rig.row.asking_to_run in rig.in_terminal())  # or it may open after
        rig.nvim.input("d")
        rig.finish(refused="command")
        assert not file.exists()

    def test_own_prompt_closes_the_review(self, rig):
        file = rig.propose()
        rig.until(lambda: rig.row.asking in rig.in_terminal())
        time.sleep(1)  # a prompt ignores keys at first
        rig.press(rig.row.yes)
        rig.see_no(REVIEW)
        rig.finish()
        assert file.read_text() == "answer = 42\n"
        rig.until(lambda: file.name in rig.neovain("log"))

    def test_own_prompt_closes_the_approval(self, rig):
        if not rig.row.asking_to_run:
            pytest.skip("it shows no prompt of its own")
        file = rig.request_command()
        rig.until(lambda: rig.row.asking_to_run in rig.in_terminal())
        time.sleep(1)
        rig.press(rig.row.yes)
        rig.see_no(APPROVAL)
        rig.finish()
        assert file.exists()

    def test_selection_arrives(self, rig):
        rig.select("left_out = 1\npicked_out = 2\n", "jV")
        rig.nvim.input("<C-w>w")
        time.sleep(0.5)  # some hosts show no sign of it
        rig.prompt()
        assert "picked_out = 2" in rig.finish()

    def test_send_mentions_the_lines(self, rig):
        file = rig.select("a = 1\nb = 2\nc = 3\n", "jVj:Neovain send<CR>")
        rig.see(rig.row.mention.format(name=file.name, first=2, last=3))
        rig.prompt()
        assert file.name in rig.finish()

    def test_slash_command_works(self, rig):
        command, shown = rig.row.slash
        rig.submit(command)
        rig.until(lambda: shown in rig.in_terminal())
        rig.press("<Esc>")
        time.sleep(1)  # or it and the next key are read as one, with Alt

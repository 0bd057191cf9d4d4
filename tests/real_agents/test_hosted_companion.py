"""The own interfaces of Qwen Code and Gemini CLI inside Neovim."""

import json
import time

from agents.box import PROJECT
from agents.wires import Call
from drivers import DRIVERS
from editor_rig import REVIEW, Row, Scenarios

_QWEN = ".qwen/settings.json"
_QUIET_QWEN = json.loads(DRIVERS["qwen"].settings[_QWEN]) | {
    "ui": {"enableFollowupSuggestions": False},  # they would take turns from the script
    "hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]},
}
_MENTION = "@{name} (lines {first}-{last})"
_APP = {"file_path": f"{PROJECT}/app.py"}
_EDIT = _APP | {"old_string": "return 1", "new_string": "return 2"}


def amend_an_edit(rig, *script: Call) -> None:
    rig.prompt(*script)
    rig.see(REVIEW)
    rig.nvim.input(":%s/2/3/<CR>a")
    assert "The user changed your edit of app.py" in rig.finish()
    assert rig.agent.file.read_text() == "def load():\n    return 3\n"


class TestQwen(Scenarios):
    row = Row(
        "qwen",
        "qwen",
        settings={_QWEN: json.dumps(_QUIET_QWEN)},  # the user's hook must not displace ours
        ready="Type your message",
        asking="Apply this change?",
        slash=("/ide status", "Connected to Neovim"),
        mention=_MENTION,
        stops_when_refused=frozenset({"edit"}),
    )

    def test_an_edit_that_it_would_not_ask_about_is_reviewed(self, rig):
        rig.submit("/approval-mode auto-edit")
        rig.until(lambda: "auto-accept edits" in rig.in_terminal().lower())
        amend_an_edit(rig, Call("read_file", _APP), Call("edit", _EDIT))


class TestGemini(Scenarios):
    row = Row(
        "gemini",
        "gemini",
        arguments="--model gemini-2.5-flash --approval-mode auto_edit",  # it would not ask
        ready="Type your message",
        asking="Apply this change?",
        slash=("/ide status", "Connected to Neovim"),
        mention=_MENTION,
        stops_when_refused=frozenset({"edit"}),
        cannot=frozenset({"command_is_approved", "command_is_denied"}),
    )

    def test_a_replacement_is_amended(self, rig):
        amend_an_edit(rig, Call("replace", _EDIT | {"instruction": "Count on"}))

    def test_a_command_is_left_to_its_own_prompt(self, rig):
        file = rig.new_file()
        rig.prompt(rig.driver.shell(f"touch {file.name}"))
        rig.until(lambda: "Allow execution" in rig.in_terminal())
        time.sleep(1)  # a prompt ignores keys at first
        assert not file.exists()
        rig.press(rig.row.yes)
        rig.finish()
        assert file.exists()

    def test_the_users_settings_are_already_restored(self, rig):
        [(name, text)] = rig.driver.settings.items()
        assert (rig.box.home / name).read_text() == text

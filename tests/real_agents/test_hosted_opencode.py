"""OpenCode's own interface inside Neovim."""

import json

from agents.wires import Call
from editor_rig import REVIEW, Row, Scenarios

_USERS_RULES = {"permission": {"edit": {"*": "allow", "*.lock": "deny"}}}


class TestOpenCode(Scenarios):
    row = Row(
        "opencode",
        "opencode",
        env={"OPENCODE_CONFIG_CONTENT": json.dumps(_USERS_RULES)},
        ready="Ask anything",
        asking="Permission required",
        asking_to_run="Permission required",
        slash=("/status", "No MCP Servers"),
        mention="@{name}#{first}-{last}",
        stops_when_refused=frozenset({"edit", "command"}),
    )

    def test_what_the_user_denies_stays_denied(self, rig):
        file = rig.new_file().with_suffix(".lock")
        rig.prompt(rig.write(file, "pinned\n"))
        assert "a rule which prevents you" in rig.finish()
        assert not file.exists()

    def test_an_indented_edit_is_amended_and_the_model_is_told(self, rig):
        file = rig.agent.file
        rig.prompt(Call("edit", {"filePath": file.name, "oldString": "1", "newString": "2"}))
        rig.see(REVIEW)
        rig.nvim.input(":%s/2/3/<CR>a")
        assert "The user changed your edit of app.py" in rig.finish()
        assert file.read_text() == "def load():\n    return 3\n"

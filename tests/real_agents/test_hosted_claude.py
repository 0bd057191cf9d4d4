"""Claude Code's own interface inside Neovim."""

import json

from agents.box import PROJECT
from agents.scripted import KEY
from agents.wires import Call
from editor_rig import Row, Scenarios

_NO_DIALOGS = {
    "hasCompletedOnboarding": True,
    "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
    "projects": {str(PROJECT): {"hasTrustDialogAccepted": True}},
}


class TestClaude(Scenarios):
    row = Row(
        "claude-code",
        "claude",
        # In this mode, it would not ask about an edit.
        arguments="--permission-mode acceptEdits --allowedTools mcp__ide",
        settings={".claude.json": json.dumps(_NO_DIALOGS)},
        ready="accept edits on",
        asking="Do you want to",
        asking_to_run="Do you want to proceed",
        slash=("/status", "Connected to Neovim"),
        mention="@{name}#L{first}-{last}",
        stops_when_refused=frozenset({"edit"}),
    )

    def test_edit_is_checked_and_keeps_line_endings(self, rig):
        file = rig.new_file()
        file.write_bytes(b"def load():\r\n\treturn 1\r\n")
        path = {"file_path": f"{PROJECT}/{file.name}"}
        edit = {"old_string": "load():", "new_string": "fetch(:"}
        rig.prompt(Call("Read", path), Call("Edit", path | edit))
        rig.see("WARNING")
        rig.nvim.input("a")
        assert "differs from what the user accepted" not in rig.finish()
        assert file.read_bytes() == b"def fetch(:\r\n\treturn 1\r\n"

    def test_diagnostics_reach_the_model(self, rig):
        rig.select("a = b\n", "")
        found = "{ { lnum = 0, col = 4, message = 'b is unheard of' } }"
        rig.lua(f"vim.diagnostic.set(vim.api.nvim_create_namespace('lint'), 0, {found})")
        rig.prompt(Call("mcp__ide__getDiagnostics", {}))
        assert "b is unheard of" in rig.finish()

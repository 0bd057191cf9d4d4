"""Codex's own interface inside Neovim."""

import json

from agents.box import PROJECT
from agents.wires import Call
from drivers import DRIVERS
from editor_rig import Row, Scenarios

_CONFIG = ".codex/config.toml"
_TRUST = f'[projects."{PROJECT}"]\ntrust_level = "trusted"\n'


class TestCodex(Scenarios):
    row = Row(
        "codex",
        "codex",
        settings={_CONFIG: DRIVERS["codex"].settings[_CONFIG] + _TRUST},
        ready="default · /project",
        asking="Would you like to make",
        asking_to_run="Would you like to run",
        slash=("/status", "Token usage"),
        mention="{name}:{first}-{last}",
    )

    def test_patch_of_several_files_is_one_review(self, rig):
        changed, moved, target, removed = files = [rig.new_file() for _ in range(4)]
        for file in changed, moved, removed:
            file.write_text("a = 1\n")
        hunk = "@@\n-a = 1\n+a = 2\n"
        patch = (
            f"*** Begin Patch\n*** Update File: {changed.name}\n{hunk}"
            f"*** Update File: {moved.name}\n*** Move to: {target.name}\n{hunk}"
            f"*** Delete File: {removed.name}\n*** End Patch"
        )

        def texts():
            return [file.exists() and file.read_text() for file in files]

        before = texts()
        rig.prompt(Call("exec", f"text(await tools.apply_patch({json.dumps(patch)}))"))
        rig.see("file 1 of 4")
        rig.nvim.input("a")
        rig.finish()
        assert texts() == ["a = 2\n", False, "a = 2\n", False]
        rig.neovain("undo")
        assert texts() == before

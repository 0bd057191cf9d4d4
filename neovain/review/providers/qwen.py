"""Qwen Code: the companion, and hooks for commands and for edits that it would not ask about."""

import json
import os
import sys
from pathlib import Path

from neovain.edits.patches import Operation, Replacement, Write
from neovain.hosts import host_named
from neovain.hosts.host import Json, denial, hook_output
from neovain.messages.errors import NeovainError
from neovain.review.listeners import serve_hook
from neovain.review.provider import DENIED, GONE, REJECTED, Launch
from neovain.review.providers._companion import CompanionProvider, hook_groups, read_settings

_DEFAULTS = "QWEN_CODE_SYSTEM_DEFAULTS_PATH"
_SYSTEM = "/Library/Application Support/QwenCode" if sys.platform == "darwin" else "/etc/qwen-code"
_EDITS = "^(edit|write_file)$"
_WEEK = 7 * 24 * 3600 * 1000  # from 1000 up, a timeout counts milliseconds


class Qwen(CompanionProvider):
    """Gives the companion and its hooks through a file of default settings."""

    title = "Qwen Code"
    program = "qwen"
    prompt_event = "UserPromptSubmit"
    written_event = "PostToolUse"

    async def start(self) -> Launch:
        discovery = await self.listen()
        home = host_named("qwen").folder()
        self.run.place(home / f"ide/{discovery['port']}.lock", json.dumps(discovery))
        defaults = self.run.scratch / "qwen.json"
        defaults.write_text(json.dumps(await self._defaults()), "utf-8")
        arguments = self.run.arguments
        if not any(word.startswith(("--approval-mode", "--yolo", "-y")) for word in arguments):
            arguments = ["--approval-mode", "default", *arguments]  # or a model does the approving
        environment = {
            _DEFAULTS: str(defaults),
            "QWEN_CODE_IDE_SERVER_PORT": str(discovery["port"]),
        }
        return Launch([self.program, *arguments], environment)

    async def _defaults(self) -> Json:
        """Our file takes the place of an administrator's, so it repeats that one."""
        _, settings = read_settings(Path(os.getenv(_DEFAULTS) or f"{_SYSTEM}/system-defaults.json"))
        notes = await serve_hook(self.run, self.on_hook)
        asking = await serve_hook(self.run, self._on_permission)
        reviewing = await serve_hook(self.run, self._before_edit, fallback=denial(GONE))
        ours = hook_groups(notes, _WEEK, {self.prompt_event: "", self.written_event: _EDITS})
        ours |= hook_groups(asking, _WEEK, {"PermissionRequest": ""})
        ours |= hook_groups(reviewing, _WEEK, {"PreToolUse": _EDITS})
        for event, groups in ours.items():
            settings.setdefault("hooks", {}).setdefault(event, []).extend(groups)
        return settings | {"ide": {"enabled": True, "hasSeenNudge": True}}

    async def _on_permission(self, call: Json) -> Json | None:
        if call["tool_name"] != "run_shell_command":
            self.own_prompts += 1
            return None
        given = call["tool_input"]
        decision = {"behavior": "deny", "message": DENIED}
        if await self.run.approve(given["command"], given.get("description", "")):
            decision = {"behavior": "allow"}
        return hook_output("PermissionRequest", decision=decision)

    async def _before_edit(self, call: Json) -> Json | None:
        """This runs after Qwen's question. If there was none, the review happens here."""
        path = self.real_path(call["tool_input"]["file_path"])
        if path in self.unwritten:
            return None
        try:
            proposal = await self.run.propose([_operation(path, call["tool_input"])])
        except NeovainError as error:
            return denial(str(error))
        verdict = await proposal.verdict()
        if not verdict.is_accepted:
            return denial(verdict.feedback or REJECTED)
        self.unwritten[path] = proposal
        return None


def _operation(path: str, given: Json) -> Operation:
    if "content" in given:
        return Write(path, given["content"])
    is_everywhere = bool(given.get("replace_all"))
    return Replacement(path, given["old_string"], given["new_string"], is_everywhere)


PROVIDER = Qwen

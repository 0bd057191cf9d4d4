"""Make every edit ask, approve commands, carry comments back, and learn of each write."""

import asyncio
import os
from pathlib import Path

from neovain.hosts.host import Json, hook_output
from neovain.review.provider import DENIED, Run
from neovain.review.providers.claude.edits import EditReviews

_EDITS, _SHELL = "Edit|Write", "Bash"
_TOOLS = f"{_EDITS}|{_SHELL}"
_MATCHERS = {
    "PreToolUse": _EDITS,
    "PermissionRequest": _TOOLS,
    "PostToolUse": _TOOLS,
    "PostToolUseFailure": _TOOLS,
    "Stop": "",
}
_HOOK_SECONDS = 24 * 3600


def settings(command: str) -> Json:
    hook = {"type": "command", "command": command, "timeout": _HOOK_SECONDS}
    groups = {event: [{"matcher": tools, "hooks": [hook]}] for event, tools in _MATCHERS.items()}
    return {"hooks": groups}


class HookHandler:
    """Answers each of Claude Code's hook events."""

    def __init__(self, run: Run, edits: EditReviews) -> None:
        self._run, self._edits = run, edits
        self._questions: dict[str, asyncio.Task[Json]] = {}

    async def answer(self, call: Json) -> Json | None:
        """Nothing says that the terminal's prompt was answered, so later events close ours."""
        event, arguments = call["hook_event_name"], call.get("tool_input", {})
        subject = arguments.get("command") or arguments.get("file_path")
        match event, call.get("tool_name") == _SHELL:
            case "PreToolUse", _:
                # It sends a diff only where it would ask. Its plans lie outside the project.
                if Path(os.path.realpath(subject)).is_relative_to(self._run.folder):
                    return hook_output(event, permissionDecision="ask")
            case "PermissionRequest", is_command:
                self._close(subject)
                work = self._approve(arguments) if is_command else self._object(subject)
                self._questions[subject] = asyncio.create_task(work)
                return hook_output(event, decision=await self._questions[subject])
            case "PostToolUse", False:
                self._close(subject)
                if note := await self._edits.written(subject):
                    return hook_output(event, additionalContext=note)
            case "Stop", _:
                self._close(*self._questions)
            case _:
                self._close(subject)
        return None

    def _close(self, *subjects: str) -> None:
        for subject in subjects:
            if question := self._questions.pop(subject, None):
                question.cancel()

    async def _approve(self, arguments: Json) -> Json:
        if await self._run.approve(arguments["command"], arguments.get("description", "")):
            return {"behavior": "allow"}
        return {"behavior": "deny", "message": DENIED}

    async def _object(self, path: str) -> Json:
        return {"behavior": "deny", "message": await self._edits.objection(path)}

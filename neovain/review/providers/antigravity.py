"""Antigravity CLI, through the hooks of a plugin that lasts for the run.

Unverified: this follows its documentation and its users' reports, and has never met the program.
"""

import json
import os
import re
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from secrets import token_hex
from typing import NamedTuple

from neovain import __version__
from neovain.edits.patches import Operation, Replacement, Write
from neovain.hosts import host_named
from neovain.hosts.host import Json, decision
from neovain.messages.errors import EditFailed, NeovainError
from neovain.review.context import as_text
from neovain.review.listeners import serve_hook
from neovain.review.provider import DENIED, GONE, REJECTED, Launch, Proposal, Provider, Run
from neovain.text.drafts import Draft

_MARK = "NEOVAIN_ANTIGRAVITY_PLUGIN"
_EDITS = "edit_file|write_file|write_to_file|replace_file_content|multi_replace_file_content"
_WEEK = 7 * 24 * 3600
_denial = decision("deny")


class Antigravity(Provider):
    """Holds each edit and command in a hook until the user has answered."""

    title = "Antigravity (unverified)"
    program = "agy"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._name = f"neovain-review-{token_hex(4)}"
        self._unwritten: dict[str, Proposal] = {}  # by real path
        self._notes: list[str] = []

    async def start(self) -> Launch:
        # A socket for each event, as older versions do not name it in the payload.
        before = await self._hook(self._before_tool, _denial(GONE))
        after = await self._hook(self._after_edit, {})
        prompt = await self._hook(self._before_model, {})
        hooks = {
            "PreToolUse": [{"matcher": f"^({_EDITS}|run_command)$", "hooks": [before]}],
            "PostToolUse": [{"matcher": f"^({_EDITS})$", "hooks": [after]}],
            "PreInvocation": [prompt],
        }
        plugin = host_named("antigravity").folder() / "plugins" / self._name
        manifest = {"name": self._name, "version": __version__}
        self.run.place(plugin / "plugin.json", json.dumps(manifest))
        self.run.place(plugin / "hooks.json", json.dumps({self._name: hooks}))
        return Launch([self.program, *self.run.arguments], {_MARK: self._name})

    async def _hook(self, answer: Callable[[Json], Awaitable[Json]], fallback: Json) -> Json:
        """Any other agy loads the plugin too. To that one the hook says nothing."""
        relay = await serve_hook(self.run, answer, fallback=fallback)
        command = f'[ "${_MARK}" != {self._name} ] || {relay}'
        return {"type": "command", "command": command, "timeout": _WEEK}

    async def _before_tool(self, payload: Json) -> Json:
        name, given = payload["toolCall"]["name"], payload["toolCall"]["args"]
        if name == "run_command":
            if await self.run.approve(given["CommandLine"], given.get("Cwd", "")):
                return _permission(f"command({given['CommandLine']})")
            return _denial(DENIED)
        if not (operation := _operation(given)):
            return {"decision": "force_ask", "reason": "The editor cannot show this edit."}
        try:
            proposal = await self.run.propose([operation])
        except NeovainError as error:
            return _denial(str(error))
        verdict = await proposal.verdict()
        if not verdict.is_accepted:
            return _denial(verdict.feedback or REJECTED)
        self._unwritten[self._real_path(given)] = proposal
        return _permission(f"write_file({_path(given)})")

    async def _after_edit(self, payload: Json) -> Json:
        """This hook cannot speak to the model, so a note waits for the next."""
        proposal = self._unwritten.pop(self._real_path(payload["toolCall"]["args"]), None)
        if proposal and not payload.get("error"):
            self._notes.append(await proposal.written())
        return {}

    async def _before_model(self, payload: Json) -> Json:
        texts, self._notes = self._notes, []
        if not payload.get("invocationNum"):  # once a turn, since each copy stays
            texts.append(as_text(await self.run.context()))
        steps = [{"systemMessage": {"systemMessage": text}} for text in texts if text]
        return {"injectSteps": steps} if steps else {}

    def _real_path(self, given: Json) -> str:
        return os.path.realpath(self.run.folder / _path(given))


def _permission(grant: str) -> Json:
    """Without the grant, "allow" is reported to leave agy's own question in place."""
    return {"decision": "allow", "permissionOverrides": [grant]}


def _path(given: Json) -> str:
    return str(given.get("Path") or given.get("TargetFile", ""))


def _operation(given: Json) -> Operation | None:
    """From either generation of its tools."""
    match given:
        case {"Path": path, "Target": old, "Replacement": new}:
            return Replacement(path, old, new)
        case {"Path": path, "Content": content, "Append": True}:
            return _Rewrite(path, lambda lines: "".join(lines) + content)
        case {"Path": path, "Content": content} | {"TargetFile": path, "CodeContent": content}:
            return Write(path, content)
        case {"TargetFile": path, "ReplacementChunks": list(chunks)}:
            return _Rewrite(path, partial(_with_chunks, path, chunks))
        case {"TargetFile": path, "TargetContent": _, "ReplacementContent": _}:
            return _Rewrite(path, partial(_with_chunks, path, [given]))
    return None


class _Rewrite(NamedTuple):
    """An operation that makes a file's new text from its lines."""

    path: str
    new_text: Callable[[list[str]], str]
    """Each line comes with a plain newline, where it has an ending."""

    @property
    def names(self) -> list[str]:
        return [self.path]

    def apply(self, drafts: Mapping[str, Draft]) -> None:
        text = drafts[self.path].new or drafts[self.path].blank
        lines = [f"{line}\n" for line in text.lines]
        if not text.final_newline:
            lines[-1:] = text.lines[-1:]
        Write(self.path, self.new_text(lines)).apply(drafts)


def _with_chunks(path: str, chunks: list[Json], lines: list[str]) -> str:
    """Make replacements, each within its own range of the file's original lines."""
    text, pieces, done = "".join(lines), [], 0
    for start, end, new in sorted(edit for chunk in chunks for edit in _find(path, chunk, lines)):
        if start < done:
            raise EditFailed("ambiguous", f"{path}: two replacements overlap")
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def _find(path: str, chunk: Json, lines: list[str]) -> list[tuple[int, int, str]]:
    first = max(chunk.get("StartLine", 1), 1) - 1
    offset = sum(map(len, lines[:first]))
    stretch = "".join(lines[first : chunk.get("EndLine") or None])
    old = chunk["TargetContent"].replace("\r\n", "\n")
    found = [match.span() for match in re.finditer(re.escape(old), stretch)]
    if not found:
        raise EditFailed("no_match", f"{path}: the old text is not in the given lines")
    if len(found) > 1 and not chunk.get("AllowMultiple"):
        raise EditFailed("ambiguous", f"{path}: the old text matches {len(found)} times")
    return [(offset + start, offset + end, chunk["ReplacementContent"]) for start, end in found]


PROVIDER = Antigravity

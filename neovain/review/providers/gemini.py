"""Gemini CLI: the companion. No hook can approve a command, so those stay in its own prompt.

It has no settings for one launch, since it reads system files only if root owns them. So our hooks
are an extension that lasts for the run, and the user's settings turn the companion on as it starts.
"""

import json
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from neovain import __version__
from neovain.hosts import host_named
from neovain.hosts.formats import UnusableSettings, has, lookup
from neovain.hosts.host import Json
from neovain.hosts.install.settings_file import SettingsFile
from neovain.messages.errors import UsageError
from neovain.review import temp_files
from neovain.review.listeners import serve_hook
from neovain.review.provider import Launch
from neovain.review.providers._companion import CompanionProvider, hook_groups, read_settings

_PORT = "GEMINI_CLI_IDE_SERVER_PORT"
_EDITS = "^(replace|write_file)$"
_SWITCH = ["ide", "enabled"]
_HOOK_MILLISECONDS = 60_000


class Gemini(CompanionProvider):
    """Turns the companion on, and makes every edit ask."""

    title = "Gemini CLI"
    program = "gemini"
    prompt_event = "BeforeAgent"
    written_event = "AfterTool"

    async def start(self) -> Launch:
        discovery = await self.listen()
        port, home = discovery["port"], host_named("gemini").folder()
        name = f"gemini-ide-server-{self.run.editor_pid}-{port}.json"
        self.run.place(_discovery_folder() / name, json.dumps(discovery))
        self._enable_companion(home / "settings.json")
        await self._add_hooks(home / f"extensions/neovain-review-{port}", port)
        environment = {_PORT: str(port), "GEMINI_CLI_IDE_PID": str(self.run.editor_pid)}
        if any(map(os.path.exists, ["/.dockerenv", "/run/.containerenv"])):
            environment["REMOTE_CONTAINERS"] = "1"  # or it looks for us outside the container
        return Launch([self.program, *self.run.arguments], environment)

    async def on_hook(self, call: Json) -> Json | None:
        if call["hook_event_name"] == "BeforeTool":
            return {"decision": "ask"}  # in every approval mode, and asking opens the diff
        return await super().on_hook(call)

    def _enable_companion(self, path: Path) -> None:
        text, settings = read_settings(path)
        if has(settings, _SWITCH) and lookup(settings, _SWITCH):
            return
        file = SettingsFile(str(path), text)
        try:
            file.put(_SWITCH, True)
        except UnusableSettings as error:
            raise UsageError("config", f"{path}: {error}") from None
        changed = self.run.cleanup.enter_context(ExitStack())
        changed.enter_context(temp_files.placed(path, self.run.notify))(file.text)
        self.run.spawn(self._restore(changed))

    async def _restore(self, changed: ExitStack) -> None:
        """As soon as Gemini has read the file: any later, and its own changes would be undone."""
        await self.connected.wait()
        changed.close()

    async def _add_hooks(self, extension: Path, port: int) -> None:
        # Any other Gemini that starts meanwhile loads the extension too.
        command = f'[ "${_PORT}" != {port} ] || {await serve_hook(self.run, self.on_hook)}'
        events = {self.prompt_event: "", "BeforeTool": _EDITS, self.written_event: _EDITS}
        hooks = {"hooks": hook_groups(command, _HOOK_MILLISECONDS, events)}
        manifest = {"name": extension.name, "version": __version__}
        self.run.place(extension / "gemini-extension.json", json.dumps(manifest))
        self.run.place(extension / "hooks/hooks.json", json.dumps(hooks))


def _discovery_folder() -> Path:
    if sys.platform == "win32":
        return Path(tempfile.gettempdir(), "gemini", "ide")
    return Path(tempfile.gettempdir(), f"gemini-ide-{os.getuid()}")


PROVIDER = Gemini

"""Claude Code. Its IDE channel carries diffs and context, and hooks do what that cannot."""

import json

from neovain.hosts import host_named
from neovain.review.listeners import serve_hook, serve_websocket
from neovain.review.provider import Launch, Mention, Provider, Run
from neovain.review.providers.claude.edits import EditReviews
from neovain.review.providers.claude.hooks import HookHandler, settings
from neovain.review.providers.claude.ide import IdeChannel


class Claude(Provider):
    """Opens the IDE channel, and gives the hooks as a plugin."""

    title = "Claude Code"
    program = "claude"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        edits = EditReviews(run)
        self._ide, self._hooks = IdeChannel(run, edits), HookHandler(run, edits)

    async def start(self) -> Launch:
        run = self.run
        port = await serve_websocket(
            run, self._ide.serve, header="x-claude-code-ide-authorization", subprotocols=["mcp"]
        )
        lock = {
            "pid": run.editor_pid,
            "workspaceFolders": [str(run.folder)],
            "ideName": "Neovim",
            "transport": "ws",
            "authToken": run.token,
        }
        config = host_named("claude").folder()
        run.place(config / "ide" / f"{port}.lock", json.dumps(lock))
        # A plugin, since a second --settings from the user would replace ours.
        hooks = settings(await serve_hook(run, self._hooks.answer))
        plugin = run.scratch / "plugin"
        for name, content in (".claude-plugin/plugin.json", _PLUGIN), ("hooks/hooks.json", hooks):
            (plugin / name).parent.mkdir(parents=True)
            (plugin / name).write_text(json.dumps(content))
        command = [self.program, f"--plugin-dir={plugin}", *run.arguments]
        return Launch(command, {"CLAUDE_CODE_SSE_PORT": str(port)})

    async def mention(self, mention: Mention) -> None:
        if not await self._ide.mention(mention):
            await super().mention(mention)


_PLUGIN = {"name": "neovain-review", "version": "1.0.0"}
PROVIDER = Claude

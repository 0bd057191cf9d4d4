"""The one process behind the plugin. It starts on first use and ends with the editor."""

import asyncio
import signal
import sys
from contextlib import AsyncExitStack, suppress

from neovain.review import temp_files
from neovain.review.agents import Agents
from neovain.review.change_list import ChangeList
from neovain.review.plugin import PluginConnection
from neovain.review.prompts import PromptQueue
from neovain.review.tasks import Tasks


async def serve() -> None:
    """Handle the plugin's events until the editor has gone, or a signal comes."""
    plugin = await PluginConnection.open()
    for note in temp_files.recover():
        plugin.notify(note)
    async with AsyncExitStack() as cleanup:
        tasks = Tasks(plugin.notify)
        services = await cleanup.enter_async_context(AsyncExitStack())
        cleanup.push_async_callback(tasks.close)  # before the services that they use
        listening = asyncio.create_task(_listen(plugin, services, tasks))
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, listening.cancel)
        with suppress(asyncio.CancelledError, ConnectionError):
            await listening


async def _listen(plugin: PluginConnection, cleanup: AsyncExitStack, tasks: Tasks) -> None:
    """`helper.send("NAME.EVENT", {...})` in Lua runs the service's `on_EVENT(**given)`."""
    prompts, changes = PromptQueue(plugin), ChangeList(plugin)
    agents = Agents(prompts, changes)
    cleanup.push_async_callback(prompts.close)
    cleanup.push_async_callback(agents.close)
    services: dict[str, object] = {"prompts": prompts, "changes": changes, "agents": agents}
    async for name, given in plugin.events():
        target, _, event = name.partition(".")
        if target == "openclaw" and target not in services:
            from neovain.review.openclaw.service import OpenClaw  # slow, and most never use it

            services[target] = openclaw = OpenClaw(prompts, changes)
            cleanup.push_async_callback(openclaw.close)
        tasks.spawn(getattr(services[target], f"on_{event}")(**given))

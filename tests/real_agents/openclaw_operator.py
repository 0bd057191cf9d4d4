"""NODE COMMAND FILE: invoke with the parameters in FILE, for more than a command line can hold."""

import asyncio
import json
import sys
from pathlib import Path

from neovain.review.openclaw import connection, gateway, identity
from neovain.review.openclaw.chat import Chat


async def main(node, command, file):
    found, params = gateway.find(), json.loads(Path(file).read_text())
    with identity.claimed() as keys:
        async with connection.opened(found) as socket:
            auth = {"token": found.tokens[0]}
            await socket.greet(Chat.role, keys.devices["operator"], "test", auth)
            listening = asyncio.create_task(socket.listen(lambda *_: None))
            call = {"nodeId": node, "command": command, "params": params, "idempotencyKey": "once"}
            print(json.dumps((await socket.request("node.invoke", **call))["payload"]))
            listening.cancel()


asyncio.run(main(*sys.argv[1:]))

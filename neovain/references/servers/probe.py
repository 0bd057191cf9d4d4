"""Start a server without a project, to see whether it works."""

import os
from contextlib import closing

from neovain.references.servers.connection import Connection, ServerFailed
from neovain.references.servers.server import environment_for, problem_with, version_in
from neovain.references.servers.spec import ServerSpec
from neovain.store.scratch import scratch_folder


def probe_server(spec: ServerSpec, program: str, root: str | None) -> str | None:
    """Give its version, if it tells one. Raises EditFailed."""
    params: dict[str, object] = {"processId": os.getpid(), "rootUri": None, "capabilities": {}}
    with scratch_folder() as scratch:
        environment = environment_for(spec, root, scratch)
        connection = Connection(spec.name, [program, *spec.arguments], scratch, environment)
        with closing(connection):
            greeting = connection.answer(connection.request("initialize", params))
    if problem := problem_with(spec, greeting):
        raise ServerFailed(problem)
    return version_in(spec, greeting)

"""Names that come with the language, with Node and with test runners."""

import os
import re

from neovain.syntax.language import words

NODE_MODULES = words("""assert async_hooks buffer child_process cluster console crypto dgram
    diagnostics_channel dns events fs http http2 https inspector module net os path perf_hooks
    process querystring readline repl stream string_decoder timers tls tty url util v8 vm
    worker_threads zlib""")
GLOBALS = words("""__dirname __filename Buffer Bun Deno NodeJS JSX React clearImmediate exports
    global module process require setImmediate after afterAll afterEach before beforeAll beforeEach
    chrome context cy define describe expect it jest suite test vi""")
"""Those that the compiler knows only once their types are installed."""
GLOBAL_OBJECTS = words("window globalThis global self")
CALLED_BY_NAME = words("""constructor toString toJSON valueOf then next return handleEvent _read
    _write _writev _transform _flush _final _destroy connectedCallback disconnectedCallback
    attributeChangedCallback observedAttributes""")
"""Members that the runtime uses, whether or not a class says that it implements them."""

_NODE_MEMBERS = words("""on once off emit addListener removeListener pipe end destroy setHeader
    getHeader writeHead statusCode listen env argv cwd""")


def is_builtin_member(name: str, program: str) -> bool:
    """By the declarations that lie beside the compiler."""
    if name in _NODE_MEMBERS:
        return True
    folder = os.path.dirname(program)
    pattern = re.compile(rf" {re.escape(name)}\??[(<:]".encode(errors="replace"))
    for each in os.listdir(folder):
        if each.startswith(("lib.es", "lib.dom")):
            with open(os.path.join(folder, each), "rb") as file:
                text = file.read()
            starts = (found.start() for found in pattern.finditer(text))
            if any(text[at - 8 : at].endswith((b"\n   ", b"readonly")) for at in starts):
                return True
    return False

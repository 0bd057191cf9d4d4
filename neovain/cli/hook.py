"""`neovain hook`, which hosts call. It does without Click, which would double its time."""

import json
import sys
from contextlib import suppress

from neovain.hosts import NAMES, host_named
from neovain.hosts.hooks.events import EVENTS, HookCall

_USAGE = f"""\
Usage: neovain hook {"|".join(EVENTS)} --host {"|".join(NAMES)}

  Answer an agent's hook, given as JSON on standard input. `neovain install` sets this up."""


def run(arguments: list[str]) -> int:
    """Always 0, even for misuse: some hosts block the agent on 2, and some on any failure."""
    try:
        match [piece for word in arguments for piece in word.split("=", 1)]:
            case [event, "--host", host] | ["--host", host, event] if (
                event in EVENTS and host in NAMES
            ):
                if text := EVENTS[event](HookCall(host, _payload())):
                    print(json.dumps(host_named(host).hooks[event].reply(text)), flush=True)
            case ["-h" | "--help"]:
                print(_USAGE, flush=True)
            case _:
                print(_USAGE, file=sys.stderr, flush=True)
    except (Exception, KeyboardInterrupt) as error:
        with suppress(OSError):
            print(f"neovain: the hook failed: {error}", file=sys.stderr, flush=True)
    return 0


def _payload() -> dict[str, object]:
    """A pause holds even if the host's input makes no sense."""
    with suppress(OSError, ValueError, RecursionError):
        if sys.stdin and not sys.stdin.isatty():
            payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape"))
            return payload if isinstance(payload, dict) else {}
    return {}

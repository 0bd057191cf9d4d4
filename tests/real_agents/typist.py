"""Run inside a box, with DIALOGUE COMMAND...: type at a program in a terminal.

DIALOGUE is a JSON list of pairs: a text to wait for, and the keys to press once it shows.
"""

import json
import os
import pty
import select
import sys
import termios

_QUIET_SECONDS = 0.7  # an Enter that comes sooner is taken for part of a paste


def main() -> None:
    dialogue, *command = sys.argv[1:]
    child, terminal = pty.fork()
    if not child:
        termios.tcsetwinsize(0, (50, 160))
        os.execve(command[0], command, os.environ | {"TERM": "xterm-256color"})
    for text, keys in json.loads(dialogue):
        shown = b""
        while text.encode() not in shown:
            shown += _read(terminal)
        while select.select([terminal], [], [], _QUIET_SECONDS)[0]:
            _read(terminal)
        os.write(terminal, keys.encode())


def _read(terminal: int) -> bytes:
    data = os.read(terminal, 1 << 16)
    os.write(sys.stdout.fileno(), data)
    return data


if __name__ == "__main__":
    main()

"""The way from a hosted agent's own transactions to the review in its editor.

Such an agent's $NVIM is a symlink to the editor's socket, and its run listens beside it.
So no other variable has to get past a host that strips the environment.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from neovain.editor.connection import connect
from neovain.messages.diagnostics import Diagnostic
from neovain.messages.errors import EditFailed
from neovain.request import Cancellation
from neovain.store.entry import FileChange

_POLL_SECONDS = 0.1


def review(
    address: str,
    files: Sequence[FileChange],
    diagnostics: Sequence[Diagnostic],
    cancellation: Cancellation,
) -> list[FileChange]:
    """Wait for the user, and give the files they amended. Raises EditFailed unless accepted."""
    request = {"files": packed(files), "diagnostics": diagnostics}
    try:
        answer = _exchange(address, request, cancellation)
    except PermissionError:  # a sandbox; the edit still shows in :Neovain changes
        return []
    except (OSError, ValueError):
        raise EditFailed("rejected", "the review ended without an answer") from None
    if not answer["accepted"]:
        raise EditFailed("rejected", "the user rejected the edit", *answer["feedback"].splitlines())
    return unpacked(answer["amended"])


def packed(files: Sequence[FileChange]) -> list[list[object]]:
    """JSON has no bytes, and Latin-1 has a character for each."""
    return [[v.decode("latin-1") if isinstance(v, bytes) else v for v in file] for file in files]


def unpacked(rows: list[list[Any]]) -> list[FileChange]:
    def data(text: Any) -> bytes | None:
        return None if text is None else text.encode("latin-1")

    files = map(FileChange._make, rows)
    return [file._replace(before=data(file.before), after=data(file.after)) for file in files]


def _exchange(address: str, request: object, cancellation: Cancellation) -> Any:
    with connect(address) as connection:
        connection.sendall(json.dumps(request).encode() + b"\n")
        connection.settimeout(_POLL_SECONDS)
        received = bytearray()
        while True:
            cancellation.check()
            with suppress(TimeoutError):
                if not (data := connection.recv(1 << 20)):
                    return json.loads(received)
                received += data

"""gopls runs `go list` for each request about a package that it has yet to load, all at once."""

from collections.abc import Sequence
from typing import Any

from neovain.references.servers.connection import Message
from neovain.references.servers.server import Server


class GoplsSession(Server):
    def ask(self, method: str, params: Sequence[Any]) -> list[Message]:
        """One request for each file goes first, by itself."""
        uris = [each["textDocument"]["uri"] for each in params]
        by_file = {uri: index for index, uri in enumerate(uris)}
        answers: dict[int, Message] = {}
        for index in by_file.values():
            (answers[index],) = super().ask(method, [params[index]])
        for index, uri in enumerate(uris):
            if is_left_out(answers[by_file[uri]]):
                answers[index] = answers[by_file[uri]]
        rest = [index for index in range(len(params)) if index not in answers]
        answers |= zip(rest, super().ask(method, [params[each] for each in rest]), strict=True)
        return [answers[index] for index in range(len(params))]


def is_left_out(answer: Message) -> bool:
    """Whether no build that gopls knows takes the file in."""
    return "no package" in answer.get("error", {}).get("message", "").lower()

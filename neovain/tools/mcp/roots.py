"""Ask the client which folders it works in."""

from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from pydantic import ValidationError

_ANSWER_SECONDS = 5


class Roots:
    """Asks at the first call, and again once the client says that they have changed."""

    def __init__(self, wanted: bool) -> None:
        self._wanted = wanted
        self._known: list[str] | None = None

    async def folders(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> list[str] | types.InputRequiredResult:
        """The newer protocol has no requests to the client: it repeats its call with the answer."""
        session, question = context.session, types.ListRootsRequest()
        capabilities = session.client_capabilities
        if not (self._wanted and capabilities and capabilities.roots):
            return []
        if call.input_responses is not None:
            self._known = _folders(call.input_responses.get("roots"))
        elif self._known is None and not session.can_send_request:
            return types.InputRequiredResult(input_requests={"roots": question})
        elif self._known is None:
            try:
                answer = await session.send_request(
                    question, types.ListRootsResult, _ANSWER_SECONDS
                )
            except (MCPError, ValidationError):
                answer = None
            self._known = _folders(answer)
        return self._known

    async def forget(self, *_: object) -> None:
        self._known = None


def _folders(answer: object) -> list[str]:
    if not isinstance(answer, types.ListRootsResult):
        return []
    addresses = [urlsplit(str(root.uri)) for root in answer.roots]
    return [url2pathname(each.path) for each in addresses if each.netloc in ("", "localhost")]

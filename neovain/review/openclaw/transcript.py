"""A session's messages, as the lines of the chat buffer."""

from dataclasses import dataclass

from neovain.review.openclaw.wire import Json

_SPEAKERS = {"user": "you", "assistant": "agent"}


@dataclass
class Entry:
    speaker: str
    text: str


def text_of(message: Json) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part.get("type") == "text")


def from_history(messages: list[Json]) -> list[Entry]:
    return [
        Entry(_SPEAKERS[message["role"]], text)
        for message in messages
        if message.get("role") in _SPEAKERS and (text := text_of(message))
    ]


def as_lines(entries: list[Entry]) -> list[str]:
    """Text is indented, so that none of it can pass for a speaker or for the prompt."""
    return [
        line
        for entry in entries
        for line in (f"{entry.speaker}:", *(f"  {row}" for row in entry.text.splitlines()), "")
    ]

"""The agent programs that neovain plugs into: what each is given, and the hooks that they call."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from neovain.hosts.host import Host

NAMES = (
    "claude",
    "codex",
    "opencode",
    "qwen",
    "gemini",
    "kimi",
    "deepseek",
    "antigravity",
    "openclaw",
)
"""Each is a module in agents/."""


def host_named(name: str) -> "Host":
    host: Host = import_module(f"{__name__}.agents.{name}").HOST
    return host

"""Kimi Code."""

from neovain.hosts.formats import Setting
from neovain.hosts.host import (
    COMMON_HOOKS,
    Hook,
    Host,
    InstallPlace,
    Part,
    denial,
    guide,
    hook_mark,
    server,
)


def _parts(place: InstallPlace) -> list[Part]:
    config = place.config(".kimi-code")
    parts: list[Part] = [server(config / "mcp.json", place.server), guide(config / "AGENTS.md")]
    if place.is_project:
        return parts
    for name, hook in HOST.hooks.items():
        entry = {"event": hook.event, "command": place.hook_command(name, HOST.name)}
        mark = hook_mark(name, HOST.name)
        parts.append(Setting(str(config / "config.toml"), ["hooks"], entry, mark))
    return parts


def _advice(place: InstallPlace) -> list[str]:
    advice = [place.restart_advice("Kimi Code")]
    if place.is_project:
        advice.append("for hooks, which a project cannot hold, run `neovain install kimi`")
    return advice


HOST = Host(
    name="kimi",
    title="Kimi Code",
    command="kimi",
    home="~/.kimi-code",
    variables={"KIMI_CODE_HOME": ""},
    # It ignores "block" at a stop, but heeds a denial.
    hooks=COMMON_HOOKS | {"nudge": Hook("Stop", lambda text: denial(text, "Stop"))},
    parts=_parts,
    advice=_advice,
)

"""Kimi Code."""

from neovain.hosts.formats import Setting
from neovain.hosts.host import (
    COMMON_HOOKS,
    Hook,
    Host,
    Part,
    Place,
    denial,
    guide,
    hook_mark,
    server,
)


def _parts(place: Place) -> list[Part]:
    config = place.config(".kimi-code")
    hooks = [
        Setting(
            str(config / "config.toml"),
            ["hooks"],
            {"event": hook.event, "command": place.hook_command(name, HOST.name)},
            hook_mark(name, HOST.name),
        )
        for name, hook in HOST.hooks.items()
        if not place.is_project
    ]
    return [server(config / "mcp.json", place.server), guide(config / "AGENTS.md"), *hooks]


def _advice(place: Place) -> list[str]:
    if not place.is_project:
        return ["restart Kimi Code"]
    return [
        "restart Kimi Code, and trust the project",
        "for hooks, which a project cannot hold, run `neovain install kimi`",
    ]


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

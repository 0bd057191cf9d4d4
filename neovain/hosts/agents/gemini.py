"""Gemini CLI."""

from neovain.hosts.host import (
    HOOK_SECONDS,
    Hook,
    Host,
    InstallPlace,
    Part,
    context,
    decision,
    guide,
    hook_groups,
    server,
)


def _parts(place: InstallPlace) -> list[Part]:
    settings = place.config(".gemini") / "settings.json"
    return [
        server(settings, place.server),
        guide(place.folder / "GEMINI.md"),
        *hook_groups(settings, place, HOST, timeout=HOOK_SECONDS * 1000),
    ]


HOST = Host(
    name="gemini",
    title="Gemini CLI",
    command="gemini",
    home="~/.gemini",
    variables={"GEMINI_CLI_HOME": ".gemini"},
    hooks={
        "brief": Hook("SessionStart", context),
        "gate": Hook("BeforeTool", decision("deny")),
        "nudge": Hook("AfterAgent", decision("block")),
    },
    parts=_parts,
    advice=lambda place: ["restart Gemini CLI; it starts MCP servers only in a trusted folder"],
)

"""Qwen Code."""

from neovain.hosts.host import Host, InstallPlace, Part, guide, hook_groups, server


def _parts(place: InstallPlace) -> list[Part]:
    settings = place.config(".qwen") / "settings.json"
    return [
        server(settings, {**place.server, "alwaysLoadTools": True}),  # else the model must search
        guide(place.folder / "QWEN.md"),
        *hook_groups(settings, place, HOST),
    ]


HOST = Host(
    name="qwen",
    title="Qwen Code",
    command="qwen",
    home="~/.qwen",
    variables={"QWEN_HOME": ""},
    parts=_parts,
    advice=lambda place: [place.restart_advice("Qwen Code")],
)

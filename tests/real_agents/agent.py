"""An agent program in a box, as its user and its model see it."""

from collections.abc import Iterator
from pathlib import Path

from agents.box import Box
from agents.wires import Call, Turn
from drivers import DRIVERS

SOURCE = "def load():\n    return 1\n"
RENAMED = SOURCE.replace("load", "fetch")


class Agent:
    """Its project holds app.py."""

    def __init__(self, host: str, root: Path) -> None:
        self.box, self.driver = Box(root), DRIVERS[host]
        self.driver.prepare(self.box)
        self.file = self.box.project / "app.py"
        self.file.write_text(SOURCE)

    def neovain(self, *arguments: str) -> str:
        launch = self.box.run(["neovain", *arguments])
        assert launch.code == 0, launch.stderr
        return launch.stdout

    def install(self, *options: str) -> None:
        self.neovain("install", self.driver.name.removesuffix("-code"), *options)
        self.driver.allow_tools(self.box)

    def edit(self, script: str = ":Rename load fetch", **more: object) -> Call:
        return self.driver.mcp("edit", {"files": ["app.py"], "script": script, **more})

    def play(self, *script: Turn, options: str = "") -> list[str]:
        """Give all the text that the model was sent, for each request."""
        return sent(self.driver.run(self.box, script, *options.split()).requests)

    def play_in_terminal(self, *script: Turn, until: str) -> list[str]:
        return sent(self.driver.run_in_terminal(self.box, script, until).requests)


def sent(requests: list[dict]) -> list[str]:
    return ["\n".join(_strings(request["body"])) for request in requests]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)

"""How to run each agent program for one turn against the scripted model."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agents.box import PROJECT, Box, Launch
from agents.programs import executable
from agents.scripted import KEY, URL
from agents.wires import Call, Turn

_TYPIST = Path(__file__).with_name("typist.py").read_text()  # a box cannot see this folder


@dataclass(frozen=True)
class Terminal:
    arguments: str
    dialogue: Sequence[tuple[str, str]] = ()  # what the typist needs to start a turn


@dataclass(frozen=True)
class Driver:
    name: str
    arguments: str  # the prompt follows them
    env: dict[str, str]
    shell: Callable[[str], Call]
    write: Callable[[str, str], Call]  # a path and its text, to the host's own tool
    mcp: Callable[[str, dict], Call]  # one of neovain's tools and its input
    settings: dict[str, str] = field(default_factory=dict)  # the user's own files, under HOME
    allow_tools: Callable[[Box], None] = lambda box: None  # as `neovain install` advises
    terminal: Terminal | None = None  # for a host whose headless run cannot be nudged

    def prepare(self, box: Box) -> None:
        for name, text in self.settings.items():
            box.write_home(name, text)

    def run(self, box: Box, script: Sequence[Turn], *options: str) -> Launch:
        command = [executable(self.name), *self.arguments.split(), "Get to work.", *options]
        return self._run(box, command, script)

    def run_in_terminal(self, box: Box, script: Sequence[Turn], until: str) -> Launch:
        dialogue = json.dumps([*self.terminal.dialogue, (until, "")])
        command = [executable(self.name), *self.terminal.arguments.split()]
        return self._run(box, [sys.executable, "-c", _TYPIST, dialogue, *command], script)

    def _run(self, box: Box, command: list, script: Sequence[Turn]) -> Launch:
        launch = box.run(command, self.env, script)
        assert launch.code == 0, launch.stdout + launch.stderr
        return launch


def _codex_call(tool: str, argument: object) -> Call:
    return Call("exec", f"text(await tools.{tool}({json.dumps(argument)}))")


def _allow_tools_in_codex(box: Box) -> None:
    entry, approval = "[mcp_servers.neovain]\n", 'default_tools_approval_mode = "approve"\n'
    users, projects = box.home / ".codex/config.toml", box.project / ".codex/config.toml"
    if projects.exists():
        users.write_text(f'{users.read_text()}\n[projects."{PROJECT}"]\ntrust_level = "trusted"\n')
    config = projects if projects.exists() else users
    config.write_text(config.read_text().replace(entry, entry + approval))


def _qwen_or_gemini_settings(login: str, **more: object) -> str:
    security = {"auth": {"selectedType": login}}
    quiet = {"privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}
    return json.dumps({"security": security, **quiet, **more})


_CODEX_SETTINGS = f"""\
model_provider = "scripted"
sandbox_mode = "workspace-write"
mcp_optional_startup_grace_ms = 60000 # a script calls its first tool sooner than a model would

[model_providers.scripted]
name = "scripted"
base_url = "{URL}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
"""
_OPENCODE_PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "models": {"model": {}},
    "options": {"baseURL": f"{URL}/v1", "apiKey": KEY},
}
_KIMI_SETTINGS = f"""\
default_model = "scripted"
telemetry = false

[providers.scripted]
type = "openai"
base_url = "{URL}/v1"
api_key = "{KEY}"

[models.scripted]
provider = "scripted"
model = "scripted"
max_context_size = 200000
"""

_DRIVERS = [
    Driver(
        "claude-code",
        "--allowedTools mcp__neovain --permission-mode acceptEdits -p",
        env={
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
        shell=lambda command: Call("Bash", {"command": command}),
        write=lambda path, text: Call("Write", {"file_path": path, "content": text}),
        mcp=lambda tool, input: Call(f"mcp__neovain__{tool}", input),
    ),
    Driver(
        "codex",
        # The flag stands in for the user, who trusts hooks in a dialog of the TUI.
        "exec --skip-git-repo-check --dangerously-bypass-hook-trust",
        env={"SCRIPTED_KEY": KEY},
        settings={".codex/config.toml": _CODEX_SETTINGS},
        allow_tools=_allow_tools_in_codex,
        shell=lambda command: _codex_call("exec_command", {"cmd": command}),
        write=lambda path, text: _codex_call(
            "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+{text}*** End Patch"
        ),
        mcp=lambda tool, input: _codex_call(f"mcp__neovain__{tool}", input),
    ),
    Driver(
        "opencode",
        "run",
        env={
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "npm_config_offline": "true",  # or it waits a minute for its plugin library
        },
        settings={
            ".config/opencode/opencode.json": json.dumps(
                {"model": "scripted/model", "provider": {"scripted": _OPENCODE_PROVIDER}}
            )
        },
        shell=lambda command: Call("bash", {"command": command}),
        write=lambda path, text: Call("write", {"filePath": path, "content": text}),
        mcp=lambda tool, input: Call(f"neovain_{tool}", input),
        terminal=Terminal("--prompt Go"),
    ),
    Driver(
        "qwen",
        "--yolo -p",
        env={"OPENAI_BASE_URL": f"{URL}/v1", "OPENAI_API_KEY": KEY, "OPENAI_MODEL": "scripted"},
        settings={
            ".qwen/settings.json": _qwen_or_gemini_settings(
                "openai",
                memory={"enableManagedAutoMemory": False},  # it would take turns from the script
            )
        },
        shell=lambda command: Call("run_shell_command", {"command": command}),
        write=lambda path, text: Call("write_file", {"file_path": path, "content": text}),
        mcp=lambda tool, input: Call(f"mcp__neovain__{tool}", input),
    ),
    Driver(
        "gemini",
        "--model gemini-2.5-flash --yolo -p",
        env={
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_API_KEY": KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        },
        settings={".gemini/settings.json": _qwen_or_gemini_settings("gemini-api-key")},
        shell=lambda command: Call("run_shell_command", {"command": command}),
        write=lambda path, text: Call("write_file", {"file_path": path, "content": text}),
        mcp=lambda tool, input: Call(f"mcp_neovain_{tool}", input),
    ),
    Driver(
        "kimi",
        "-p",
        env={"KIMI_CODE_NO_AUTO_UPDATE": "1"},
        settings={".kimi-code/config.toml": _KIMI_SETTINGS},
        terminal=Terminal("--yolo", [("Trust", "\r"), ("scripted", "Go on."), ("Go on.", "\r")]),
        shell=lambda command: Call("Bash", {"command": command}),
        write=lambda path, text: Call("Write", {"path": path, "content": text}),
        mcp=lambda tool, input: Call(f"mcp__neovain__{tool}", input),
    ),
    Driver(
        "deepseek",
        "--profile headless",
        env={"DEEPSEEK_BASE_URL": URL, "DEEPSEEK_API_KEY": KEY},
        shell=lambda command: Call("bash", {"command": command, "description": "Run it"}),
        write=lambda path, text: Call("write", {"file_path": path, "content": text}),
        mcp=lambda tool, input: Call(f"mcp__neovain__{tool}", input),
    ),
]
DRIVERS = {driver.name: driver for driver in _DRIVERS}

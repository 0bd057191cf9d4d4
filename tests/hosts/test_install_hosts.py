"""`neovain install` gives each host its entries, and leaves the user's settings as they were."""

import json
import os
import shutil
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import COMMAND, tree
from homes import copy_of_program, parsed, write
from homes import home as home
from homes import install as install
from hypothesis import given
from hypothesis import strategies as st

from neovain.hosts import NAMES, host_named
from neovain.hosts.formats import Setting, format_of
from neovain.hosts.install.merge import added, removed
from neovain.hosts.program import shell_word
from neovain.text import short_hash

WITH_SERVER = [name for name in NAMES if name != "openclaw"]  # that has tests of its own
SECRET = "sk-hunter2"
JSON = f"""\
// mine
{{
\t"mcpServers": {{"other": {{"command": "x", "env": {{"KEY": "{SECRET}"}}}}}},
\t"hooks": {{
\t\t"Stop": [ /* none, yet */ ],
\t}},
\t"url": "http://é/*{SECRET}" // last
}}"""
TOML = f"""\
# mine
model   = 'é'  # aligned

[mcp_servers.other]
env = {{ KEY = "{SECRET}" }}

# about the profile
[profiles.fast]
key = "{SECRET}\""""
YAML = f"""\
# mine
  -   id: other  # aligned
      config: {{key: {SECRET}}}
      when: !!js process.env.X
# last
"""
USERS = {".json": JSON, ".toml": TOML, ".yml": YAML, ".md": f"# Mine\n\n{SECRET}"}
LATER = {
    ".json": "\n// later\n",
    ".toml": "\n# later\n[later]\n",
    ".yml": "# later\n",
    ".md": "x\n",
}


def records():
    return Path(os.environ["XDG_STATE_HOME"], "neovain/hosts/installs.json")


def furnish(name, newline="\n"):
    """Give the user a file of their own wherever the host's install will write."""
    host = host_named(name)
    paths = {Path(part.path) for part in host.parts(host.place(COMMAND))}
    return [write(p, USERS[p.suffix].replace("\n", newline)) for p in paths if p.suffix in USERS]


@pytest.mark.parametrize("scope", [[], ["--project"]], ids=["user", "project"])
@pytest.mark.parametrize("name", WITH_SERVER)
def test_a_fresh_install_repeats_and_leaves_nothing(install, home, tmp_path, name, scope):
    used, unused = (tmp_path, home) if scope else (home, tmp_path)
    assert "left for you to do" in install(name, *scope)
    installed = tree(used)
    assert any(data and b"## Editing files" in data for _, data in installed.values())
    assert "up to date" in install(name, *scope)
    assert (tree(used), tree(unused)) == (installed, {})
    install(name, *scope, "--uninstall")
    assert (tree(used), records().exists()) == ({}, False)


@pytest.mark.parametrize("name", WITH_SERVER)
def test_the_users_files_come_back_byte_for_byte(install, home, name):
    paths = furnish(name, "\r\n")
    before = tree(home)
    preview = install(name, "--dry-run")
    assert "+## Editing files" in preview and SECRET not in preview
    assert tree(home) == before and not records().parent.exists()
    install(name)
    for path in paths:
        remaining = iter(data := path.read_bytes())
        assert all(byte in remaining for byte in before[str(path.relative_to(home))][1])
        assert b"neovain" in data and data.count(b"\n") == data.count(b"\r\n")
    assert SECRET not in install(name, "--uninstall", "--dry-run")
    install(name, "--uninstall")
    assert tree(home) == before


@pytest.mark.parametrize("name", WITH_SERVER)
def test_later_changes_outlive_an_uninstall(install, name):
    paths = furnish(name)
    install(name)
    for path in paths:
        write(path, path.read_text() + LATER[path.suffix])
    install(name, "--uninstall")
    for path in paths:
        assert path.read_text().split() == f"{USERS[path.suffix]}\n{LATER[path.suffix]}".split()


SERVER = {"command": COMMAND, "args": ["mcp"]}


@pytest.mark.parametrize(
    ("name", "file", "table", "entry"),
    [
        ("claude", ".claude.json", "mcpServers", {"type": "stdio", **SERVER}),
        ("qwen", ".qwen/settings.json", "mcpServers", {**SERVER, "alwaysLoadTools": True}),
        ("gemini", ".gemini/settings.json", "mcpServers", SERVER),
        ("kimi", ".kimi-code/mcp.json", "mcpServers", SERVER),
        ("antigravity", ".gemini/config/mcp_config.json", "mcpServers", SERVER),
        (
            "opencode",
            ".config/opencode/opencode.json",
            "mcp",
            {"type": "local", "command": [COMMAND, "mcp"]},
        ),
    ],
)
def test_the_server_entry_is_in_the_hosts_format(install, home, name, file, table, entry):
    install(name, env={"PATH": os.defpath})
    settings = json.loads((home / file).read_text())
    assert settings[table] == {"neovain": entry}
    assert settings.keys() <= {table, "hooks", "instructions"}  # so no permission is granted


def test_codex_passes_our_variables_and_uses_an_override_file(install, home):
    override = write(home / ".codex/AGENTS.override.md", "mine\n")
    install("codex")
    passed = parsed(home / ".codex/config.toml")["mcp_servers"]["neovain"]["env_vars"]
    assert {"NVIM", "NEOVAIN_NVIM", "XDG_DATA_HOME", "XDG_STATE_HOME"} <= {*passed}
    assert "## Editing" in override.read_text() and not (home / ".codex/AGENTS.md").exists()


@pytest.mark.parametrize(
    ("name", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/opencode.json"),
        ("opencode", "OPENCODE_CONFIG_DIR", "opencode.json"),
        ("qwen", "QWEN_HOME", "settings.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("kimi", "KIMI_CODE_HOME", "mcp.json"),
        ("deepseek", "DSH_HOME", "cordis.patch.yml"),
    ],
)
def test_a_hosts_variable_moves_its_files(install, home, tmp_path, name, variable, file):
    install(name, env={variable: str(tmp_path)})
    assert "neovain" in (tmp_path / file).read_text() and tree(home) == {}


def test_deepseek_gets_hooks_only_where_the_bridge_is(install, home):
    patch = write(home / ".dsh/profiles/web/cordis.patch.yml", "# new\n[]\n")
    assert "for hooks, add" in install("deepseek", env={"PATH": os.defpath})
    assert parsed(patch) == []
    (patch.parent / "node_modules/@deepseek-ai/dsh-hooks-claude-code").mkdir(parents=True)
    install("deepseek", env={"PATH": os.defpath})
    hooks = parsed(Path(parsed(patch)[0]["insert"][0]["config"]["configPath"]))["hooks"]
    assert [*hooks] == ["SessionStart", "PreToolUse", "Stop"]
    write(patch, patch.read_text() + "# later\n")
    install("deepseek", "--uninstall")
    assert patch.read_text() == "# new\n[]\n# later\n"


def test_opencode_adds_to_the_list_that_is_in_force(install, home):
    plain = write(home / ".config/opencode/opencode.json", '{"instructions": ["mine.md"]}')
    commented = write(plain.with_suffix(".jsonc"), "{}")
    install("opencode")
    assert parsed(plain) == {"instructions": ["mine.md", str(plain.with_name("neovain.md"))]}
    assert [*parsed(commented)] == ["mcp"]


def test_a_shared_section_stays_until_its_last_host_goes(install, tmp_path):
    agents = write(tmp_path / "AGENTS.md", "mine")
    install("codex", "--project")
    install("deepseek", "--project")
    install("codex", "--project", "--uninstall")
    assert agents.read_text().count("## Editing files") == 1
    install("deepseek", "--project", "--uninstall")
    assert (os.listdir(tmp_path), agents.read_text()) == (["AGENTS.md"], "mine")


@pytest.mark.parametrize("name", WITH_SERVER)
def test_no_new_file_hides_the_users_instructions(install, tmp_path, name):
    mine = write(tmp_path / "CLAUDE.md", "mine\n")
    said = install(name, "--project")
    assert mine.read_text().startswith("mine\n") and not (tmp_path / "AGENTS.md").exists()
    assert "would hide CLAUDE.md" in said if name == "codex" else "## Edit" in str(tree(tmp_path))
    assert "up to date" in install(name, "--project")

    install(name, "--project", "--uninstall")
    mine.rename(tmp_path / "AGENTS.md")
    install(name, "--project")
    assert not mine.exists()


def test_our_agents_file_gives_way_to_later_instructions(install, run, tmp_path):
    install("codex", "--project")
    write(tmp_path / "CLAUDE.md", "mine\n")
    assert "AGENTS.md is not up to date" in run("doctor").out
    install("codex", "--project")
    assert not (tmp_path / "AGENTS.md").exists()


def test_codex_gets_the_guide_in_the_file_that_it_falls_back_on(install, home, tmp_path):
    other = write(home / "other.md", "other\n")
    names = json.dumps([str(other), "missing.md", "TEAM.md"])
    write(home / ".codex/config.toml", f"project_doc_fallback_filenames = {names}")
    team = write(tmp_path / "TEAM.md", "mine\n")
    install("codex", "--project")
    assert "## Editing" in team.read_text() and not (tmp_path / "AGENTS.md").exists()
    assert other.read_text() == "other\n"


def test_an_install_is_not_in_the_log_or_in_the_way_of_undo(install, run, file, tmp_path):
    write(tmp_path / ".mcp.json", f'{{"key": "{SECRET}"}}')
    run(file.name, "dd")
    install("claude", "--project")
    assert SECRET not in str(tree(records().parent.with_name("journal")))
    assert len(run("log").out.splitlines()) == 1
    assert (run("undo").returncode, file.read_text()) == (0, "a\nb\n")


def test_the_home_folder_is_not_a_project(install, tmp_path):
    assert "not a project" in install("claude", "--project", env={"HOME": str(tmp_path)}, code=2)
    assert tree(tmp_path) == {}


def test_all_installs_of_this_program_go_at_once(install, home, tmp_path, tmp_path_factory):
    other = copy_of_program(tmp_path_factory.mktemp("other") / "bin")
    subprocess.run([other, "install", "qwen"], check=True, capture_output=True)
    before = tree(home)
    install("claude")
    install("codex", env={"CODEX_HOME": str(home / "moved")})
    install("kimi", "--project")
    assert "goes with --uninstall" in install("--all", code=2)
    install("--uninstall", "--all")
    assert (tree(home), tree(tmp_path)) == (before, {})
    assert "no host" in install("--uninstall", "--all")


def test_a_symlinked_dotfile_keeps_its_link_mode_and_bom(install, home):
    real = write(home / "dotfiles/qwen", '\ufeff{"a": 1}')
    real.chmod(0o640)
    (home / ".qwen").mkdir()
    (link := home / ".qwen/settings.json").symlink_to(real)
    before = tree(home)
    install("qwen")
    assert link.is_symlink() and "hooks" in parsed(link) and real.stat().st_mode & 0o777 == 0o640
    assert real.read_text().startswith("\ufeff")
    install("qwen", "--uninstall")
    assert tree(home) == before


@pytest.mark.parametrize(
    ("name", "file", "text", "why"),
    [
        ("claude", ".claude/settings.json", f'{{\n"a": "{SECRET}"\n"b": 1}}', "line 3"),
        ("claude", ".claude/settings.json", '{"hooks": []}', "hooks is not an object"),
        ("claude", ".claude.json", "[]", "top level is not an object"),
        ("claude", ".claude.json", '{"mcpServers": {"neovain": {}}}', "did not write"),
        ("codex", ".codex/config.toml", f"a = 1\nkey = {SECRET}\n", "line 2"),
        ("codex", ".codex/config.toml", "[mcp_servers.neovain]\ncommand = 'x'", "did not write"),
        ("codex", ".codex/AGENTS.md", "\n<!-- neovain: end -->\n", "line 2"),
        ("deepseek", ".dsh/cordis.patch.yml", f"- a\n- b: {SECRET}: c\n", "line 2"),
        ("deepseek", ".dsh/cordis.patch.yml", "- insert: [{id: neovain}]", "did not write"),
        ("opencode", ".config/opencode/plugins/neovain.js", "mine()", "did not write"),
    ],
)
def test_a_refusal_writes_nothing(install, home, name, file, text, why):
    write(home / file, text)
    before = tree(home)
    said = install(name, code=2)
    assert file in said and why in said and SECRET not in said
    assert tree(home) == before and not records().exists()


def test_one_read_only_file_stops_them_all(install, home):
    write(home / ".claude/settings.json", "{}").chmod(0o444)
    before = tree(home)
    assert "read-only" in install("claude", code=1)
    assert tree(home) == before and not records().exists()


def test_an_entry_that_the_user_took_over_is_left(install, home):
    install("kimi")
    theirs = '{"mcpServers": {"neovain": {"command": "wrapper"}}}'
    path = write(home / ".kimi-code/mcp.json", theirs)
    assert "did not write" in install("kimi", code=2)
    install("kimi", "--uninstall")
    assert (os.listdir(path.parent), path.read_text()) == (["mcp.json"], theirs)


def test_a_users_hook_in_our_group_is_left(install, home):
    install("codex")
    settings = parsed(path := home / ".codex/hooks.json")
    settings["hooks"]["Stop"][0]["hooks"].append({"command": "mine"})
    write(path, json.dumps(settings))
    install("codex", "--uninstall")
    assert path.read_text() == '{"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}}'


@pytest.mark.parametrize("name", WITH_SERVER)
def test_a_moved_program_replaces_the_old_one(install, home, tmp_path, name):
    old = copy_of_program(tmp_path / "old place")
    subprocess.run([old, "install", name], check=True, capture_output=True)
    assert "old place" in str(tree(home))
    install(name)
    assert "old place" not in str(tree(home))
    install(name, "--uninstall")
    assert tree(home) == {}


def test_an_update_keeps_what_the_user_added_to_our_entry(install, home, tmp_path):
    old = copy_of_program(tmp_path / "old")
    subprocess.run([old, "install", "codex"], check=True, capture_output=True)
    path = home / ".codex/config.toml"
    write(path, path.read_text() + "enabled = false # mine\n")
    assert "up to date" not in install("codex")
    assert path.read_text().endswith("enabled = false # mine\n") and old not in path.read_text()


def test_our_entries_are_known_without_the_record(install, home):
    path = write(home / ".qwen/settings.json", '{"a": 1}')
    install("qwen")
    records().unlink()
    install("qwen", "--uninstall")
    assert (os.listdir(path.parent), path.read_text()) == (["settings.json"], '{"a": 1}')


def test_installs_at_once_are_all_recorded(install):
    with ThreadPoolExecutor() as pool:
        list(pool.map(install, NAMES[:4]))
    assert {each["host"] for each in parsed(records())["installs"]} == {*NAMES[:4]}


def test_the_record_is_private_and_in_format_1(install, home, tmp_path):
    servers = write(tmp_path / ".kimi-code/mcp.json", "{}")
    install("kimi", "--project", env={"PATH": os.defpath})
    agents = servers.with_name("AGENTS.md")
    guide = (Path(__file__).parents[2] / "neovain/guide.md").read_text()
    setting = {"keys": ["mcpServers", "neovain"], "value": SERVER, "mark": None, "group": None}
    section = {"text": guide, "comment": "<!-- {} -->", "is_alone": False}
    assert parsed(records()) == {
        "version": 1,
        "installs": [
            {
                "host": "kimi",
                "folder": str(tmp_path),
                "is_project": True,
                "is_moved": False,
                "program": COMMAND,
                "parts": [
                    {"kind": "setting", "path": str(servers), **setting},
                    {"kind": "section", "path": str(agents), **section},
                ],
            }
        ],
        "files": {
            str(servers): {"before": "{}", "hash": short_hash(servers.read_bytes(), 64)},
            str(agents): {"before": None, "hash": short_hash(agents.read_bytes(), 64)},
        },
        "folders": [],
    }
    assert [path.stat().st_mode & 0o777 for path in (records(), records().parent)] == [0o600, 0o700]
    write(records(), '{"version": 2}')
    assert "format version 2" in install("kimi", code=2)
    write(records(), "{")
    assert "damaged" in install("kimi", code=2)


def test_hosts_are_listed_with_their_state(install, home):
    (home / ".codex").mkdir()
    install("qwen")
    install("kimi", "--project")
    rows = {row.split()[0]: row[31:] for row in install(env={"PATH": os.defpath}).splitlines()}
    assert rows == dict.fromkeys(NAMES, "not found") | {
        "codex": "found, not installed",
        "qwen": "installed",
        "kimi": "installed for this project",
    }


@pytest.mark.parametrize("shell", ["sh", "pwsh"])
@pytest.mark.parametrize("folder", ["a b", "it's (é) & co", "$HOME"])
def test_a_hook_runs_from_an_awkward_folder(tmp_path, home, shell, folder):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    line = f"{shell_word(copy_of_program(tmp_path / folder))} hook brief --host claude"
    done = subprocess.run([shell, "-c", line], input=b"{}", capture_output=True, check=True)
    assert "hookSpecificOutput" in json.loads(done.stdout)


SETTINGS = [
    Setting("a.json", ["mcpServers", "neovain"], SERVER),
    Setting("a.json", ["hooks", "Stop"], {"command": "ours"}, "ours", "hooks"),
]
GAPS = st.sampled_from(["", " ", "\n", "\n  ", ' // a "comma", }\n', "/* ] */", "\r\n\t"])
TOKENS = st.sampled_from(
    [
        "{ }",
        '{ "a" : "//" }',
        '{ "hooks" : { } , "mcpServers" : { "b" : [ 1 , ] , } , }',
        '{ "hooks" : { "Stop" : [ ] } , "z" : null }',
        '{ "hooks" : { "Stop" : [ { "hooks" : [ ] } ] } }',
    ]
)


@given(TOKENS, st.data())
def test_json_in_any_layout_takes_our_entries_and_gives_them_up(tokens, data):
    text = original = "".join(data.draw(GAPS) + token for token in tokens.split())
    for part in SETTINGS:
        text = added(text, part, None)
    assert format_of("a.json").parse(text)["mcpServers"]["neovain"] == SERVER
    for part in SETTINGS:
        text = removed(text, part, original)
    assert "".join(text.split()) == "".join(original.split())


@pytest.mark.parametrize(
    "text",
    [
        "mcp_servers = {}\nhooks = []\n",
        "mcp_servers = { a = { command = 'x' } }\nhooks = [{ event = 'Stop' }]\n",
        "mcp_servers.a.command = 'x'\n",
        "[mcp_servers]\na.command = 'x'\n[[hooks]]\nevent = 'Stop'\n[z]\n",
        "[mcp_servers.a]\n[z]\ns = '''\n[mcp_servers.neovain]\n'''\n[mcp_servers.b]\n",
    ],
)
def test_toml_in_any_layout_takes_our_entries_and_gives_them_up(text):
    parts = [
        Setting("a.toml", ["mcp_servers", "neovain"], SERVER),
        Setting("a.toml", ["hooks"], {"command": "ours"}, "ours"),
    ]
    new = added(added(text, parts[0], None), parts[1], None)
    assert tomllib.loads(new)["mcp_servers"]["neovain"] == SERVER
    assert tomllib.loads(new)["hooks"][-1] == {"command": "ours"}
    assert removed(removed(new, parts[0], text), parts[1], text).split() == text.split()


@pytest.mark.parametrize(
    "text",
    ["[]\n", "---\n[] # none\n", "[{id: a}]\n", "- a: |\n    text\n\n# end\n", "- a:\n...\n"],
)
def test_yaml_in_any_layout_takes_our_row_and_gives_it_up(text):
    part = Setting("a.yml", [], {"id": "neovain"}, "neovain", "insert")
    new = added(text, part, None)
    assert format_of("a.yml").parse(new)[-1] == {"insert": [{"id": "neovain"}]}
    assert removed(new, part, text).split() == text.split()

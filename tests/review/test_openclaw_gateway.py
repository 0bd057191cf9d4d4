"""Finding the gateway, the identity file, and `neovain install openclaw`."""

import json
from itertools import islice

import pytest
from conftest import tree
from gateway import config as config
from homes import home as home
from homes import install as install
from homes import parsed, write

from neovain.messages.errors import UsageError
from neovain.review.openclaw import gateway, identity
from neovain.review.openclaw.client import back_off
from neovain.tools.editor import NVIMCLAW_TOOLS


def test_tokens_are_tried_from_the_most_specific(config, monkeypatch):
    write(config, '// mine\n{"gateway": {"port": 4000, "auth": {"token": "from-config"},}}')
    monkeypatch.setenv("OPENCLAW_GATEWAY_TOKEN", "from-variable")
    found = gateway.find(token="from-setup")
    assert found.url == "ws://127.0.0.1:4000"
    assert found.tokens == ("from-setup", "from-variable", "from-config")
    assert "from-" not in repr(found)


@pytest.mark.parametrize("token", ["'a-b'", "'a-${PART}'", "{source: 'env', id: 'WHOLE'}"])
def test_the_config_is_json5_and_may_name_variables(config, monkeypatch, token):
    monkeypatch.setenv("PART", "b")
    monkeypatch.setenv("WHOLE", "a-b")
    write(config, f"\ufeff{{gateway: {{port: 0xFA0, auth: {{token: {token}}}}}}}")
    assert gateway.find() == gateway.Gateway("ws://127.0.0.1:4000", ("a-b",))


def test_a_broken_config_is_named_and_not_quoted(config, install):
    write(config, "{\n  gateway: {auth: {token: secret}}\n}")
    with pytest.raises(UsageError, match=r"openclaw\.json: line 2: not valid JSON5"):
        gateway.find()
    assert gateway.find("ws://127.0.0.1:1", "mine").tokens == ("mine",)
    refusal = install("openclaw", code=2)
    assert "line 2" in refusal and "secret" not in refusal


JSON5 = """\
// it's mine
{
    note: 'a "}" // and \\' \\
more', /* ] */
    gateway: {
        port: +4e3,
        auth: { token: 'secret' }, // kept
    },
}
"""


@pytest.mark.parametrize("name", ["openclaw.json", "mine.json5", "config"])
def test_install_writes_json5_in_the_files_own_style(install, config, monkeypatch, name):
    monkeypatch.setenv("OPENCLAW_CONFIG_PATH", str(path := write(config.with_name(name), JSON5)))
    assert "secret" not in install("openclaw", "--dry-run")
    install("openclaw")
    added = "// kept\n\tnodes: {\n\t    commands: {\n\t\tallow: [\n\t\t    'nvim.describe',\n"
    assert added.replace("\t", " " * 8) in path.read_text()
    install("openclaw", "--uninstall")
    assert path.read_text() == JSON5


def test_the_configs_token_goes_only_to_its_own_gateway(config):
    remote = {"url": "wss://one.example", "token": "secret"}
    write(config, json.dumps({"gateway": {"mode": "remote", "remote": remote}}))
    assert gateway.find() == gateway.Gateway("wss://one.example", ("secret",))
    assert gateway.find("wss://two.example").tokens == ()


@pytest.mark.parametrize(
    "url", ["ws://far.example", "ws://127.0.0.1.example", "http://localhost", "wss://a:secret@b"]
)
def test_an_address_that_could_expose_the_token_is_refused(url):
    with pytest.raises(UsageError) as raised:
        gateway.find(url, "secret")
    assert "secret" not in str(raised.value)


def test_delays_double_up_to_a_limit():
    assert [*islice(back_off(), 7)] == [1, 2, 4, 8, 16, 30, 30]


def test_each_editor_has_its_own_keys_and_a_later_one_inherits_them():
    with identity.claimed() as first, identity.claimed() as second:
        ids = [device.id for each in (first, second) for device in each.devices.values()]
        assert len({*ids}) == 4
        assert first.path.stat().st_mode & 0o777 == 0o600
    with identity.claimed() as later:
        assert [device.id for device in later.devices.values()] == ids[:2]


def test_version_1_of_the_identity_file(tmp_path):
    role = {"key": "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A", "tokens": {"ws://a": "t"}}
    stored = {"version": 1, "roles": {"node": role, "operator": role | {"tokens": {}}}}
    path = write(tmp_path / "identity.json", json.dumps(stored))
    read = identity.Identity(path, 1)
    assert read.devices["node"].public_key == "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"
    read.keep_token("operator", "ws://a", "t")
    assert parsed(path) == {"version": 1, "roles": {"node": role, "operator": role}}


@pytest.mark.parametrize(("text", "why"), [('{"version": 2}', "version 2"), ("[", "damaged")])
def test_an_unreadable_identity_is_left_alone(tmp_path, text, why):
    path = write(tmp_path / "identity.json", text)
    with pytest.raises(UsageError, match=why):
        identity.Identity(path, 1)
    assert path.read_text() == text


def test_install_allows_exactly_our_commands_and_can_be_taken_back(install, config, home):
    mine = {"auth": {"token": "secret"}, "nodes": {"commands": {"allow": ["camera.snap"]}}}
    write(config, "// mine\n" + json.dumps({"gateway": mine}, indent=2))
    before = tree(home)
    preview = install("openclaw", "--dry-run")
    assert "nvim.edit" in preview and "secret" not in preview and tree(home) == before
    install("openclaw")
    allowed = parsed(config)["gateway"]["nodes"]["commands"]["allow"]
    assert allowed == ["camera.snap", *NVIMCLAW_TOOLS]
    skill = (config.parent / "skills/neovain/SKILL.md").read_text()
    assert skill.startswith("---\n") and "\nname: neovain\n" in skill.split("---")[1]
    assert "up to date" in install("openclaw")
    install("openclaw", "--uninstall")
    assert tree(home) == before
    assert "no settings for a project" in install("openclaw", "--project", code=2)

"""The node, between a real editor and a stand-in for the gateway."""

import asyncio
import json
import ssl
import threading
from contextlib import AsyncExitStack
from datetime import datetime
from ipaddress import ip_address
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from editors import editor, has_plugin, until
from gateway import config as config
from gateway import gateway as gateway
from gateway import running
from homes import home as home
from homes import write

from neovain.request import Cancellation
from neovain.review.openclaw import client
from neovain.review.openclaw.node_and_chat import NodeAndChat
from neovain.tools.sandbox import Sandbox
from neovain.tools.tool import Call

pytestmark = pytest.mark.skipif(not has_plugin(), reason="needs Neovim 0.10")


@pytest.fixture
def user(tmp_path, file):
    with editor(tmp_path) as user:
        user.open(file)
        user.ex("Neovain tier privileged")
        yield user


@pytest.fixture
def join(gateway, tmp_path, monkeypatch):
    """Connect, and give a function that reads the status."""
    monkeypatch.setattr(client, "FIRST_DELAY", 0.01)
    monkeypatch.setenv("OPENCLAW_GATEWAY_TOKEN", gateway.token)
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def wait(work):
        return asyncio.run_coroutine_threadsafe(work, loop).result(20)

    async def connect(url, editor):
        call = Call(Sandbox([str(tmp_path)]), Cancellation(), editor)
        clients = NodeAndChat(call, lambda *_: None, gateway=url)
        stack.push_async_callback(clients.close)
        return clients

    def join(url=gateway.url, editor=""):
        clients = wait(connect(url, editor))
        return lambda: "\n".join(wait(clients.status()))

    yield join
    wait(stack.aclose())
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def wait_until_connected(status):
    until(lambda: status().startswith("chat: connected\nnode: connected\n"))


@pytest.fixture
def node(gateway, user, join):
    wait_until_connected(join(editor=user.address))
    return gateway


def test_status_names_each_approval(gateway, join):
    gateway.pending = {"device": "d1", "node": "n1"}
    status = join()
    until(lambda: status().count("next: openclaw devices approve d1") == 2)
    del gateway.pending["device"]
    until(lambda: "next: openclaw nodes approve n1" in status())
    paired = [hello for hello in gateway.asked("connect") if "device" in hello]
    assert not any("operator.pairing" in hello["scopes"] for hello in paired)
    gateway.refused = {"connect"}
    assert "next: openclaw nodes status, then" in status()
    assert status().startswith("chat: connected\n")
    gateway.pending.clear()
    wait_until_connected(status)


def test_the_device_token_outlasts_the_shared_one_until_it_is_revoked(gateway, join, monkeypatch):
    wait_until_connected(status := join())
    for _ in range(2):  # the second time takes the renewed token
        gateway.token, before = "changed", gateway.issued.copy()
        gateway.hang_up()
        until(lambda before=before: not gateway.issued.items() & before.items())
        wait_until_connected(status)
    gateway.issued.clear()
    gateway.hang_up()
    until(lambda: status().count("refused: AUTH_TOKEN_MISMATCH") == 2)
    monkeypatch.setenv("OPENCLAW_GATEWAY_TOKEN", "changed")
    wait_until_connected(status)


def test_asking_for_the_status_cuts_the_back_off_short(gateway, join, monkeypatch):
    monkeypatch.setattr(client, "FIRST_DELAY", 600)
    gateway.refused = {"connect"}
    status = join()
    until(lambda: status().count("refused: no") == 2)
    gateway.refused = set()
    wait_until_connected(status)


@pytest.fixture
def secure(tmp_path):
    """A gateway whose certificate is signed by itself, with that file and its fingerprint."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    dates = datetime(2020, 1, 1), datetime(2120, 1, 1)
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates)
    certificate = builder.add_extension(names, critical=False).sign(key, SHA256())
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (path := tmp_path / "tls.pem").write_bytes(certificate.public_bytes(Encoding.PEM) + private)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(path)
    with running(tls) as gateway:
        yield gateway, path, certificate.fingerprint(SHA256())


@pytest.mark.parametrize("trust", ["authority", "fingerprint", "local"])
def test_only_a_trusted_certificate_gets_the_token(secure, join, config, monkeypatch, trust):
    gateway, path, fingerprint = secure

    def configure(**settings):
        write(config, json.dumps({"gateway": settings}))

    def pin(digest):
        remote = {"url": gateway.url, "tlsFingerprint": f"sha256:{digest.hex(':').upper()}"}
        configure(mode="remote", remote=remote)

    if trust == "fingerprint":
        pin(bytes(32))
    status = join(gateway.url)
    until(lambda: status().count(f"the certificate of {gateway.url} is not trusted") == 2)
    assert gateway.requests == []
    if trust == "authority":
        monkeypatch.setenv("SSL_CERT_FILE", str(path))
    elif trust == "fingerprint":
        pin(fingerprint)
    else:
        configure(port=urlsplit(gateway.url).port, tls={"enabled": True, "certPath": str(path)})
    wait_until_connected(status)


def test_it_describes_and_publishes_what_it_declares(node):
    described = node.invoke("nvim.describe")["result"]
    assert ([described["node_id"]], described["gateway"]) == (node.devices("node"), node.url)
    [published] = until(lambda: node.asked("node.pluginTools.update"))
    tools = {tool["command"]: tool for tool in published["tools"]}
    assert {*tools} == {*described["tools"]["safe"], *described["tools"]["privileged"]}
    assert tools["nvim.buffer.read"]["name"] == "nvim_buffer_read"
    assert "steps" in tools["nvim.edit"]["parameters"]["properties"]


def test_refusals_have_nvimclaws_shapes(node, user):
    assert node.invoke("nvim.buffer.read", path="../x")["error"]["code"] == "path_denied"
    assert node.invoke("nvim.buffer.read", paht="x")["error"]["param"] == "paht"
    assert node.invoke("chat.send")["code"] == "unknown_command"
    stale = node.invoke("nvim.edit", steps=[":1d"], expected_changedtick=999)["error"]
    assert (stale["code"], stale["sample_lines"]) == ("conflict", ["a", "b"])
    user.ex("Neovain tier safe")
    assert node.invoke("nvim.edit", steps=[":1d"])["code"] == "tier_denied"
    assert user.lines() == ["a", "b"]


def test_results_have_nvimclaws_fields(node, file):
    current = node.invoke("nvim.buffer.current", include_content=True)["result"]
    assert (current["name"], current["buftype"], current["content"]) == (str(file), "", "a\nb")
    assert "-a" in node.invoke("nvim.edit", steps=[":1d"])["result"]["report"]


def test_a_repeated_key_is_applied_once(node, user):
    insert = {"path": "f.txt", "start": 0, "end": 0, "lines": ["new"], "key": "k"}
    ids = [node.begin("nvim.buffer.replace_lines", **insert) for _ in range(2)]
    assert node.result(ids[0]) == node.result(ids[1])
    assert user.lines() == ["new", "a", "b"]


def test_a_cancelled_invoke_is_not_applied_when_the_editor_comes_free(node, user):
    user.type("g")
    until(lambda: user.api("get_mode")["blocking"])
    id = node.begin("nvim.buffer.write", path="f.txt", content="late")
    node.emit(node.devices("node")[0], "node.invoke.cancel", invokeId=id)
    assert node.result(id)["code"] == "cancelled"
    user.type("<Esc>")
    assert user.lines() == ["a", "b"]


def test_megabytes_go_both_ways(node):
    lines = [f"{number:é>99}" for number in range(11_000)]
    assert node.invoke("nvim.buffer.write", path="f.txt", lines=lines)["ok"]
    assert node.invoke("nvim.buffer.read")["result"]["lines"] == lines

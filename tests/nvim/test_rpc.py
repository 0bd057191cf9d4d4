"""The msgpack-RPC session, and each transport on it. pynvim is the independent client."""

import random
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import msgpack
import pytest
from editors import editor, neovim

from neovain.editor.connection import EditorConnection, EditorError
from neovain.nvim.channel import Channel
from neovain.nvim.process import Process
from neovain.nvim.rpc import Notification, NvimError, NvimExited, RpcSession, tcp_address
from neovain.request import Cancellation
from neovain.screen import ScreenError, attach

ASK_THE_CALLER = "return {pcall(vim.rpcrequest, ..., 'anything')}"
PYNVIM = """
import ast, os, sys, pynvim
nvim = pynvim.attach("socket", path=sys.argv[1])
print(ascii(nvim.request(*ast.literal_eval(sys.argv[2]))), flush=True)
os._exit(0)
"""


def packed(*messages):
    return b"".join(msgpack.packb(each, unicode_errors="surrogateescape") for each in messages)


def split(data, rng):
    while data:
        size = rng.choice([1, 2, 3, 7, 100])
        yield data[:size]
        data = data[size:]


def random_value(rng, depth=0):
    plain = [None, True, -(2**63), 2**64 - 1, 0.5, "", "é漢\udcff" * rng.randrange(40)]
    if depth == 3 or rng.random() < 0.5:
        return rng.choice([*plain, msgpack.ExtType(0, b"\x01")])
    values = [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    return rng.choice([values, {str(n): value for n, value in enumerate(values)}])


def ask_pynvim(address, *request):
    """In a process of its own, as pynvim has no deadline and leaves its socket open."""
    command = [sys.executable, "-c", PYNVIM, address, ascii(request)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


@pytest.fixture
def channel():
    with closing(Process(neovim().program)) as process:
        channel = Channel(process)
        with channel.deadline(20):
            yield channel


@contextmanager
def server_that_sends(data):
    """Gives the address of a server that answers the first request with `data`."""

    def serve():
        with server.accept()[0] as client:
            client.recv(1000)
            client.sendall(data)
            client.recv(1000)

    with socket.create_server(("127.0.0.1", 0)) as server:
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield f"127.0.0.1:{server.getsockname()[1]}"
        thread.join(20)
        assert not thread.is_alive(), "the client left its socket open"


def test_what_is_sent_is_msgpack_rpc():
    sent = []
    session = RpcSession(sent.append)
    session.request("a", 1)
    session.notify("b", "x")
    session.request("c")
    assert session.feed(packed([0, 7, "d", []])) == []
    assert [*map(msgpack.unpackb, sent)] == [
        [0, 0, "a", [1]],
        [2, "b", ["x"]],
        [0, 1, "c", []],
        [1, 7, "this client serves no requests", None],
    ]


def test_response_counts_once_and_only_for_its_request():
    session = RpcSession(len)
    first, second = session.request("a"), session.request("b")
    data = packed([1, 9, None, "stray"], [1, 1, [0, "bad"], None], [1, 1, None, "again"])
    assert session.feed(data) == [second]
    assert (first.has_come, second.error, second.result) == (False, "bad", None)


def test_messages_survive_any_order_and_any_split():
    for seed in range(300):
        rng, session = random.Random(seed), RpcSession(len)
        results = [random_value(rng) for _ in range(5)]
        responses = [session.request("method") for _ in results]
        pairs = [([1, n, None, result], responses[n]) for n, result in enumerate(results)]
        pairs += [([2, "event", [each]], Notification("event", [each])) for each in results]
        rng.shuffle(pairs)
        pieces = split(packed(*(fields for fields, _ in pairs)), rng)
        received = [message for piece in pieces for message in session.feed(piece)]
        assert received == [message for _, message in pairs], seed
        assert [response.result for response in responses] == results, seed


def test_garbage_is_a_lost_connection():
    reasons = set()
    for seed in range(3000):
        rng, session = random.Random(seed), RpcSession(len)
        session.request("method")
        fields = rng.choice([[0, 0, "method", []], [1, 0, [0, "error"], None], [2, "event", []]])
        fields[rng.randrange(len(fields))] = random_value(rng)
        data = bytearray(packed(fields))
        for _ in range(rng.randrange(3)):
            start = rng.randrange(len(data))
            data[start : start + rng.randrange(2)] = rng.randbytes(rng.randrange(1, 4))
        with pytest.raises(NvimExited) as caught:
            for piece in [*split(bytes(data), rng), b""]:
                session.feed(piece)
        reasons.add(str(caught.value))
    assert reasons == {"it closed the connection", "what it sent is not msgpack-RPC"}


@pytest.mark.parametrize(
    "data",
    [b"hello", b"\xc1", b"\x91" * 5000, b"\xdd\x7f\xff\xff\xff", packed([1, 0, "error", None])],
    ids=["text", "unused byte", "deep", "huge array", "bare error"],
)
def test_garbage_is_noticed_at_once(data):
    with pytest.raises(NvimExited, match="not msgpack-RPC"):
        RpcSession(len).feed(data)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("localhost:6666", ("localhost", 6666)),
        ("::1:12345", ("::1", 12345)),
        ("[::1]:80", ("::1", 80)),
        *[(path, None) for path in ["nvim.sock", "/tmp/a:1", "./a:1", r"\\.\pipe\a:1", ":1"]],
        *[(f"host:{port}", None) for port in ["", "65536", "²"]],
    ],
)
def test_address_is_tcp_or_a_path(address, expected):
    assert tcp_address(address) == expected


def test_error_of_a_request_that_was_only_sent_comes_with_the_next_call(channel):
    channel.send("nvim_command", "nonsense")
    with pytest.raises(NvimError, match="E492"):
        channel.call("nvim_eval", "1")
    assert channel.call("nvim_eval", "2") == 2


def test_request_from_neovim_is_refused_and_hangs_nothing(channel):
    number = channel.call("nvim_get_api_info")[0]
    ok, message = channel.call("nvim_exec_lua", ASK_THE_CALLER, [number])
    assert not ok and "serves no requests" in message


def test_channel_keeps_surrogates_and_raw_bytes(channel):
    assert channel.call("nvim_exec_lua", "return ... .. '\\255'", ["\udc80"]) == "\udc80\udcff"


def test_server_that_is_not_neovim_gives_each_clients_error():
    with server_that_sends(b"HTTP/1.1 400 Bad Request\r\n") as address:
        connection = EditorConnection(address, Cancellation())
        with closing(connection), pytest.raises(EditorError) as caught:
            connection.call("look.lines")
    assert caught.value.kind == "editor_gone"
    with (
        server_that_sends(b"HTTP/1.1 400 Bad Request\r\n") as address,
        pytest.raises(ScreenError, match="not msgpack-RPC"),
    ):
        attach(address)


def test_pynvim_and_we_read_what_the_other_wrote(tmp_path):
    lines = ["é漢", "raw \udcff\udc80", "x" * 70_000]
    with editor(tmp_path, runtime=None) as user:
        user.api("buf_set_lines", 0, 0, -1, True, lines)
        assert ask_pynvim(user.address, "nvim_buf_get_lines", 0, 0, -1, True) == f"{lines!a}\n"
        ask_pynvim(user.address, "nvim_buf_set_lines", 0, 0, -1, True, lines[::-1])
        assert user.lines() == lines[::-1]


def test_protocol_and_system_import_nothing_heavy():
    script = (
        "import sys; before = set(sys.modules)\n"
        "import neovain.nvim.rpc, neovain.system.signals; print(*set(sys.modules) - before)"
    )
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "msgpack" in imported
    assert {"subprocess", "socket", "threading", "asyncio", "dataclasses"}.isdisjoint(imported)

"""Listeners, placed files and the finding of providers, without an editor."""

import asyncio
import subprocess
import sys
from contextlib import AsyncExitStack
from types import SimpleNamespace

import httpx
import pytest
from starlette.responses import Response
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from neovain.messages.errors import UsageError
from neovain.review import listeners, providers, temp_files
from neovain.review.provider import Provider
from neovain.review.providers.fake import Fake

RIGHT = {"Authorization": "Bearer secret"}


async def http_status(run, headers):
    async def handle(request):
        return Response()

    port = await listeners.serve_http(run, handle)
    async with httpx.AsyncClient(trust_env=False) as client:
        return (await client.get(f"http://127.0.0.1:{port}/", headers=headers)).status_code


async def websocket_status(run, headers):
    port = await listeners.serve_websocket(run, lambda connection: connection.wait_closed())
    try:
        async with connect(f"ws://127.0.0.1:{port}", additional_headers=headers, proxy=None):
            return 200
    except InvalidStatus as refusal:
        return refusal.response.status_code


@pytest.mark.parametrize("status_of", [http_status, websocket_status])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (RIGHT, 200),
        ({}, 401),
        ({"Authorization": "Bearer other"}, 401),
        (RIGHT | {"Origin": "https://example.com"}, 403),
    ],
)
def test_listeners_want_the_token_and_no_origin(status_of, headers, status):
    async def ask():
        async with AsyncExitStack() as cleanup:
            return await status_of(SimpleNamespace(token="secret", cleanup=cleanup), headers)

    assert asyncio.run(ask()) == status


def test_a_placed_file_is_private_and_goes_with_its_folders(tmp_path):
    path = tmp_path / "new" / "lock"
    with temp_files.placed(path, pytest.fail) as put:
        put("ours")
        assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
        assert temp_files.recover() == []
        with pytest.raises(UsageError, match="another run"), temp_files.placed(path, pytest.fail):
            pass
        assert path.read_text() == "ours"
    assert not path.parent.exists()


def test_a_crash_is_cleared_up_without_losing_a_later_change(file):
    crash = (
        "import os, pathlib, sys; from neovain.review.temp_files import placed\n"
        "with placed(pathlib.Path(sys.argv[1]), print) as put: put('ours'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash, file], check=True)
    assert file.read_text() == "ours"
    file.write_text("theirs")
    assert "f.txt.neovain-kept" in temp_files.recover()[0]
    assert file.read_text() == "a\nb\n"
    assert file.with_name("f.txt.neovain-kept").read_text() == "theirs"


def test_another_package_can_add_a_provider(tmp_path, monkeypatch):
    (about := tmp_path / "other-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: other\nVersion: 1\n")
    (about / "entry_points.txt").write_text(
        f"[{providers.GROUP}]\nother = {Fake.__module__}:Fake\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert "other" in providers.names()
    assert providers.load("other") is Fake
    with pytest.raises(UsageError, match="no such provider"):
        providers.load("none")


@pytest.mark.parametrize("name", ["antigravity", "claude", "codex", "gemini", "opencode", "qwen"])
def test_each_provider_loads_by_its_name(name):
    assert issubclass(providers.load(name), Provider)

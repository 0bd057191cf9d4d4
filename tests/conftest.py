import os
import subprocess
import sysconfig
from pathlib import Path

import pytest
from hypothesis import settings

import neovain
from neovain.request import CALLER_VARIABLES

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

COMMAND = str(Path(sysconfig.get_path("scripts"), "neovain"))


def tree(folder):
    return {
        str(path.relative_to(folder)): (path.stat().st_mode, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


@pytest.fixture(autouse=True, scope="session")
def _plain_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name in ("MSYSTEM", "NVIM", *CALLER_VARIABLES) or (
                name.startswith("NEOVAIN_") and name != "NEOVAIN_NVIM"
            ):
                patch.delenv(name)
        # With NVIM gone, this also hides every editor that a test did not start.
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("temporary")))
        yield


@pytest.fixture
def run(tmp_path):
    """Run the installed command in the test's folder."""

    def run(*arguments, stdin="", env=None, prefix=(), **options):
        done = subprocess.run(
            [*prefix, COMMAND, *arguments],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | (env or {}),
            timeout=60,
            **options,
        )
        done.out = done.stdout.decode(errors="surrogateescape")
        done.err = done.stderr.decode(errors="surrogateescape")
        assert "Traceback" not in done.err, done.err
        return done

    return run


@pytest.fixture(scope="module")
def engine():
    with neovain.Engine() as engine:
        yield engine


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "f.txt"
    path.write_text("a\nb\n")
    return path

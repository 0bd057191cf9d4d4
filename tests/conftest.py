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
SERVERS = {"tsc", "gopls", "rust-analyzer", "clangd"}
# The other tests edit fragments of code, which neither a server nor the check can judge.
WITH_REFERENCES = {"references", "rust", "project", "real_agents"}
REFERENCES_ON = {"NEOVAIN_REFERENCES": "1", "PATH": os.environ["PATH"]}


def tree(folder):
    return {
        str(path.relative_to(folder)): (path.stat().st_mode, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


def shared_folder(tmp_path_factory):
    """One for all workers of a run, so that each language server fills its cache once."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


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
        patch.setenv("XDG_CACHE_HOME", str(shared_folder(tmp_path_factory) / "cache"))
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("temporary")))
        yield


@pytest.fixture(scope="session")
def serverless_path(tmp_path_factory):
    """PATH, with each folder that holds a server replaced by links to its other programs."""
    folders = [Path(folder).absolute() for folder in os.get_exec_path()]
    for index, folder in enumerate(folders):
        programs = list(folder.glob("*"))
        if any(program.stem in SERVERS for program in programs):
            folders[index] = tmp_path_factory.mktemp("bin")
            for program in programs:
                if program.stem not in SERVERS:
                    (folders[index] / program.name).symlink_to(program)
    return os.pathsep.join(map(str, folders))


@pytest.fixture(autouse=True, scope="module")
def _references_off(request, serverless_path):
    with pytest.MonkeyPatch.context() as patch:
        if request.path.parent.name not in WITH_REFERENCES:
            patch.setenv("NEOVAIN_REFERENCES", "0")
            patch.setenv("PATH", serverless_path)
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

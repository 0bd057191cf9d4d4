"""Fetch projects into a cache, and lend each run a copy of its own."""

import itertools
import json
import shutil
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from releases import download_source, output
from replay_history import PIP, git

UV = [sys.executable, "-m", "uv", "--quiet", "--no-config"]
COMPILER_OPTIONS = {
    "noEmit": True,
    "skipLibCheck": True,
    "target": "esnext",
    "module": "preserve",
    "resolveJsonModule": True,
}


def home(project, cache):
    """Holds the repository, what its tests need, and the copies."""
    return cache / f"{project.name}-{project.version}"


def lock(folder):
    folder.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(f"{folder}.lock")


def released(project, cache):
    """A git repository of the release, with one commit."""
    folder = home(project, cache) / "release"
    with lock(folder):
        if not folder.exists():
            print(f"fetching {project.package} {project.version}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=cache) as downloads:
                tree = unpacked(download(project, cache, Path(downloads)))
                if project.language in ("typescript", "javascript"):
                    keep_sources(project, tree)
                commit_all(tree)
                tree.rename(folder)
    return folder


def download(project, cache, folder):
    name, version = project.package, project.version
    if project.language == "python":
        output(*PIP, "download", "--no-deps", "--no-binary", name, f"{name}=={version}", cwd=folder)
    elif project.language == "go":
        with lock(cache / "apt"):
            suite, version = version.split("_")
            download_source(f"{name}={version}", cache / "apt" / suite, folder)
        return next(folder.glob("*.orig.tar.?z"))
    else:
        output("npm", "pack", "--ignore-scripts", f"{name}@{version}", cwd=folder)
    return next(folder.iterdir())


def unpacked(archive):
    with tarfile.open(archive) as tar:
        tar.extractall(archive.parent / "unpacked", filter="data")
    (tree,) = (archive.parent / "unpacked").iterdir()
    for built in list(tree.glob("**/*.egg-info")):
        shutil.rmtree(built)
    return tree


def keep_sources(project, tree):
    """Make an npm package like its repository: with a configuration, and without what is built."""
    kept = {*project.source.split(), project.tests.partition("/")[0], "package.json", "README.md"}
    for entry in tree.iterdir():
        if entry.name not in kept:
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    for configuration in list(tree.glob("**/tsconfig*.json")):
        configuration.unlink()
    if project.language == "typescript":
        (tree / "tsconfig.json").write_text(json.dumps({"compilerOptions": COMPILER_OPTIONS}))


def commit_all(tree):
    git(tree, "init", "-q")
    git(tree, "add", "-Af")
    git(tree, "commit", "-qm", "Release")


def install_needs(project, cache):
    """Beside the copies, where neovain does not take them for part of the project."""
    folder, release = home(project, cache), released(project, cache)
    with lock(folder / "needs"):
        marker = folder / "needs"
        if marker.exists() and marker.read_text() == project.needs:
            return
        if project.language == "python":
            venv = folder / "venv"
            output(*UV, "venv", "--clear", "--python", sys.executable, venv)
            output(*UV, "pip", "install", "--python", venv, *project.needs.split())
            # Some projects ask for their own version.
            (site,) = venv.glob("lib/*/site-packages")
            (metadata := site / f"{project.package}-{project.version}.dist-info").mkdir()
            shutil.copy(release / "PKG-INFO", metadata / "METADATA")
        elif project.needs:
            output("npm", "install", "--ignore-scripts", "--prefix", folder, *project.needs.split())
        marker.write_text(project.needs)


class Copy:
    """A work tree of a project, which a job changes and `reset` restores."""

    def __init__(self, project, root):
        self.project, self.root, self.home = project, root, root.parent
        self.python = self.home / "venv/bin/python"

    def git(self, *arguments):
        return git(self.root, *arguments).decode(errors="replace")

    def diff(self, *arguments):
        return git(self.root, "diff", *arguments)

    def reset(self):
        self.git("reset", "-q", "--hard")
        self.git("clean", "-qfdx")

    def files(self):
        return self.git("ls-files", "-z").split("\0")[:-1]

    def read(self, path):
        """Empty if there is no such file."""
        file = self.root / path
        return file.read_text("utf-8-sig", "replace") if file.is_file() else ""

    def changed(self):
        self.git("add", "-Af")
        return self.git("diff", "--cached", "--name-only", "--no-renames", "-z").split("\0")[:-1]


@contextmanager
def borrowed(project, cache):
    """The first copy that no other run holds. Copies are kept, so compilers' caches stay warm."""
    release = released(project, cache)
    install_needs(project, cache)
    for number in itertools.count():
        root = home(project, cache) / f"copy{number}"
        try:
            held = lock(root).acquire(blocking=False)
        except Timeout:
            continue
        with held:
            if not root.exists():
                git(cache, "clone", "-q", release, root)
            (root / ".git/index.lock").unlink(missing_ok=True)  # left by a run that was killed
            copy = Copy(project, root)
            copy.reset()
            yield copy
        return

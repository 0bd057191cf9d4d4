"""The folders that a server sees: its own, a mirror of the project, and changes in the project."""

import os
import time
from contextlib import suppress
from glob import glob

from neovain.references.project import Project
from neovain.references.servers.spec import ServerSpec
from neovain.store.projects import is_too_wide
from neovain.store.sources import INSTALLED
from neovain.system.deadline import checkpoint

Stamps = dict[str, tuple[int, ...]]

# A file can change twice within one tick of the disk's clock.
_TICK_NANOSECONDS = 20_000_000


def make_mirror(spec: ServerSpec, project: Project, mirror: str) -> None:
    """Link to each file on disk that is left, and make those that are new."""
    tops = {path.split("/")[0] for path in spec.packages}
    folders = [each for top in tops for each in glob(top, root_dir=project.root)]
    files = [os.path.relpath(path, project.root) for path in project.paths(_endings(spec))]
    for name in folders + [name for name in files if name.split(os.sep)[0] not in folders]:
        checkpoint()
        original, link = os.path.join(project.root, name), os.path.join(mirror, name)
        os.makedirs(os.path.dirname(link), exist_ok=True)
        if os.path.exists(original):
            os.symlink(original, link)
        else:
            open(link, "x").close()


def stamps_of(spec: ServerSpec, root: str) -> Stamps:
    """What tells whether a file that a server reads has changed. It reads ignored ones too."""
    endings, now = _endings(spec), time.time_ns()
    paths = [os.path.join(root, n) for each in spec.packages for n in glob(each, root_dir=root)]
    for folder, folders, names in os.walk(root):
        checkpoint()
        kept = [name for name in folders if name[0] != "." and name not in INSTALLED]
        folders[:] = [] if is_too_wide(folder) else kept
        paths += [os.path.join(folder, name) for name in names if name.endswith(endings)]
    stamps: Stamps = {}
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            if now - status.st_ctime_ns < _TICK_NANOSECONDS:
                stamps[path] += (now,)
    return stamps


def _endings(spec: ServerSpec) -> tuple[str, ...]:
    return *(f".{suffix}" for suffix in spec.language_ids), *spec.config

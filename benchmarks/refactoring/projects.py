"""The projects. neovain is tuned on one set; the published figures come from the other."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Project(NamedTuple):
    name: str
    language: str
    package: str
    """Its name on PyPI, on npm or among Debian's source packages."""
    version: str
    """Debian's has the suite before it."""
    source: str
    """The folders and files that jobs are drawn from."""
    tests: str = ""
    """The arguments of pytest or `go test`, or patterns for the files that Node runs."""
    needs: str = ""
    """What its tests or its types import."""
    entry: str = ""
    """The file that Node loads first."""
    releases: str = ""
    """Consecutive ones, whose differences are replayed. Debian has one for each suite."""


def project(name, fields):
    found = Project(name, **{"language": "python", "package": name} | fields)
    is_python = found.language == "python"
    return found._replace(needs=f"pytest==8.3.5 {found.needs}") if is_python else found


TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
SETS = {key: [project(*each) for each in TABLES[key].items()] for key in ("tuning", "held-out")}
BY_NAME = {each.name: each for projects in SETS.values() for each in projects}

# Only timed: no job in them is judged.
PARAMIKO = project("paramiko", {"version": "3.5.1", "source": "paramiko"})
DJANGO = project("django", {"version": "5.1.4", "source": "django"})

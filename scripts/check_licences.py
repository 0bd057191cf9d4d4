"""Fail if neovain installs a package, on any system, that is not permissively licensed.

The usual checkers read one environment, and so miss what only another system installs.
"""

import re
import subprocess
import sys
import tempfile
from importlib.metadata import Distribution, distributions

# SPDX identifiers, then the classifiers and free text of packages that give none. MPL 2.0 binds
# only changes to a package's own files, and we make none.
ALLOWED = {
    *("Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "ISC", "MIT", "MIT-0", "MIT-CMU", "PSF-2.0"),
    *("Apache", "Apache Software License", "BSD License", "MIT License"),
    *("Python Software Foundation License", "MPL-2.0", "Mozilla Public License 2.0 (MPL 2.0)"),
}


def licences(package: Distribution) -> set[str]:
    """Every licence that `package` names. Of a choice, each one must be allowed."""
    metadata = package.metadata
    if expression := metadata.get("License-Expression"):
        return set(re.findall(r"[\w.+-]+", expression)) - {"AND", "OR"}
    classifiers = metadata.get_all("Classifier", [])
    named = {each.split(" :: ")[-1] for each in classifiers if each.startswith("License ::")}
    return named or {metadata.get("License", "no licence")}


def refused_packages(project: str, system: str) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--target", folder]
        options = ["--python-platform", system, "--extra=screenshots", "-r", project]
        subprocess.run([*install, *options], check=True)
        return {
            f"{package.name}: {licence} is not an allowed licence"
            for package in distributions(path=[folder])
            for licence in licences(package) - ALLOWED
        }


def main(project: str = "pyproject.toml") -> None:
    refused = set()
    for system in ("linux", "macos", "windows"):
        refused |= refused_packages(project, system)
    if refused:
        sys.exit("\n".join(sorted(refused)))
    print("every licence is allowed")


if __name__ == "__main__":
    main(*sys.argv[1:])

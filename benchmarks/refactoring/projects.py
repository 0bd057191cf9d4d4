"""The projects. neovain is tuned on one set; the published figures come from the other."""

from typing import NamedTuple


class Project(NamedTuple):
    name: str
    language: str
    package: str
    """Its name on PyPI, on npm or among Debian's source packages."""
    version: str
    source: str
    """The folders and files that jobs are drawn from."""
    tests: str = ""
    """The arguments of pytest or `go test`, or a pattern for the files that Node runs."""
    needs: str = ""
    """What its tests or its types import."""


def python(name, version, source, tests, needs=""):
    return Project(name, "python", name, version, source, tests, f"pytest==8.3.5 {needs}")


TUNING = [
    python("click", "8.1.8", "src/click", "tests"),
    python("jinja2", "3.1.6", "src/jinja2", "tests", "markupsafe==3.0.2 trio==0.27.0"),
    python(
        "werkzeug",
        "3.1.3",
        "src/werkzeug",
        "tests -m 'not dev_server' --ignore tests/test_serving.py --ignore tests/test_security.py",
        "markupsafe==3.0.2 ephemeral-port-reserve==1.1.4 pytest-timeout==2.3.1",
    ),
    python("sqlparse", "0.5.3", "sqlparse", "tests"),
    python("pyflakes", "3.2.0", "pyflakes", "pyflakes/test"),
    python("mistune", "3.1.3", "src/mistune", "tests"),
    python("pyasn1", "0.6.1", "pyasn1", "tests"),
    Project("rxjs", "typescript", "rxjs", "7.8.1", "src", needs="tslib@2.8.1"),
    Project("mobx", "typescript", "mobx", "6.13.0", "src"),
    Project("luxon", "javascript", "luxon", "3.5.0", "src"),
    Project(
        "find-my-way",
        "javascript",
        "find-my-way",
        "9.3.0",
        "index.js lib",
        "test/*.test.js",
        "fast-deep-equal@3.1.3 fast-querystring@1.1.2 safe-regex2@5.0.0 proxyquire@2.1.3 "
        "rfdc@1.4.1",
    ),
    Project(
        "goldmark", "go", "golang-github-yuin-goldmark", "1.5.4-1", ".", "-skip Performance ./..."
    ),
    Project("go-cmp", "go", "golang-github-google-go-cmp", "0.5.9-1", "cmp", "./..."),
]

HELD_OUT = [
    python(
        "flask",
        "3.1.0",
        "src/flask",
        "tests",
        "werkzeug==3.1.3 jinja2==3.1.6 itsdangerous==2.2.0 click==8.1.8 blinker==1.9.0",
    ),
    python("mako", "1.3.10", "mako", "test", "markupsafe==3.0.2 pygments==2.19.1"),
    python(
        "webob",
        "1.8.9",
        "src/webob",
        "tests --ignore tests/test_client_functional.py --ignore tests/test_in_wsgiref.py",
    ),
    python("boltons", "25.0.0", "boltons", "tests --ignore tests/test_socketutils.py"),
    python("tomlkit", "0.13.2", "tomlkit", "tests", "pyyaml==6.0.2"),
    python("marshmallow", "3.26.1", "src/marshmallow", "tests", "simplejson==3.19.3 tzdata"),
    python("parso", "0.8.4", "parso", "test"),
    Project(
        "ajv", "typescript", "ajv", "8.17.1", "lib", needs="fast-deep-equal@3.1.3 fast-uri@3.0.6"
    ),
    Project("query-core", "typescript", "@tanstack/query-core", "5.80.0", "src"),
    Project("axios", "javascript", "axios", "1.7.9", "index.js lib"),
    Project("chi", "go", "golang-github-go-chi-chi", "5.0.7-1", ".", "-run 'Tree|Mux|Context' ."),
    Project("toml", "go", "golang-toml", "1.2.0-2", ".", "./..."),
]

SETS = {"tuning": TUNING, "held-out": HELD_OUT}
BY_NAME = {project.name: project for project in TUNING + HELD_OUT}

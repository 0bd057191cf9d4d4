"""The projects. neovain is tuned on one set; the published figures come from the other."""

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


def python(name, version, source, tests, needs=""):
    return Project(name, "python", name, version, source, tests, f"pytest==8.3.5 {needs}")


def npm(package, version, source, entry, tests="", needs=""):
    language = "typescript" if entry.endswith(".ts") else "javascript"
    name = package.rpartition("/")[2]
    return Project(name, language, package, version, source, tests, needs, entry)


def go(name, package, version, tests):
    return Project(name, "go", package, f"bookworm_{version}", ".", tests)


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
    npm("rxjs", "7.8.1", "src", "src/index.ts", needs="tslib@2.8.1"),
    npm("mobx", "6.13.0", "src", "src/mobx.ts"),
    npm("luxon", "3.5.0", "src", "src/luxon.js"),
    npm(
        "find-my-way",
        "9.3.0",
        "index.js lib",
        "index.js",
        "test/[!f]*.test.js test/f[!o]*.test.js",  # for-in-loop.test.js alters Array for the rest
        "fast-deep-equal@3.1.3 fast-querystring@1.1.2 safe-regex2@5.0.0 proxyquire@2.1.3 "
        "rfdc@1.4.1",
    ),
    go("goldmark", "golang-github-yuin-goldmark", "1.5.4-1", "-skip Performance ./..."),
    go("go-cmp", "golang-github-google-go-cmp", "0.5.9-1", "./..."),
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
    npm(
        "ajv",
        "8.17.1",
        "lib",
        "lib/ajv.ts",
        needs="fast-deep-equal@3.1.3 fast-uri@3.0.6 json-schema-traverse@1.0.0",
    ),
    npm("@tanstack/query-core", "5.80.0", "src", "src/index.ts"),
    npm(
        "axios",
        "1.7.9",
        "index.js lib",
        "index.js",
        needs="follow-redirects@1.15.9 form-data@4.0.1 proxy-from-env@1.1.0",
    ),
    go("chi", "golang-github-go-chi-chi", "5.0.7-1", "-run 'Tree|Mux|Context' ."),
    go("toml", "golang-toml", "1.2.0-2", "./..."),
]

HELD_OUT = [
    python("markdown", "3.7", "markdown", "tests", "pyyaml==6.0.2"),
    python(
        "lark",
        "1.2.2",
        "lark",
        "tests -k 'not (Cyk or Dynamic or nearley)'",
    ),
    python("tinydb", "4.8.2", "tinydb", "tests -o addopts=", "pyyaml==6.0.2"),
    python("h11", "0.14.0", "h11", "h11/tests --ignore h11/tests/test_against_stdlib_http.py"),
    python(
        "wtforms",
        "3.2.1",
        "src/wtforms",
        "tests",
        "markupsafe==3.0.2 email-validator==2.2.0 babel==2.17.0",
    ),
    python(
        "simpy",
        "4.1.1",
        "src/simpy",
        "tests -o addopts= --ignore tests/test_rt.py --ignore tests/test_benchmark.py",
    ),
    python(
        "transitions",
        "0.9.2",
        "transitions",
        "tests --ignore-glob '*codestyle*' -k 'not (thread or async or states or graph)'",
        "six==1.17.0",
    ),
    python("beautifulsoup4", "4.12.3", "bs4", "bs4/tests", "soupsieve==2.6"),
    python(
        "pycparser",
        "2.22",
        "pycparser",
        "tests --ignore tests/test_examples.py",
    ),
    python(
        "structlog",
        "25.1.0",
        "src/structlog",
        "tests",
        "freezegun==1.5.1 pretend==1.0.9 pytest-asyncio==0.25.3 simplejson==3.19.3",
    ),
    npm("immer", "10.1.1", "src", "src/immer.ts"),
    npm("prosemirror-model", "1.25.0", "src", "src/index.ts", needs="orderedmap@2.1.1"),
    npm(
        "avvio",
        "9.2.0",
        "boot.js lib",
        "boot.js",
        "test/*.test.js",
        "@fastify/error@4.0.0 fastq@1.19.1",
    ),
    npm("yjs", "13.6.24", "src", "src/index.js", needs="lib0@0.2.99"),
    go("pflag", "golang-github-spf13-pflag", "1.0.6~git20210604-d5e0c0615ace-1", "./..."),
    go("gomarkdown", "golang-github-gomarkdown-markdown", "0.0~git20220731.dcdaee8-2", "./..."),
]

SETS = {"tuning": TUNING, "held-out": HELD_OUT}
BY_NAME = {project.name: project for project in TUNING + HELD_OUT}

# Only timed: no job in it is judged.
DJANGO = python("django", "5.1.4", "django", "")

# Consecutive releases, whose differences are replayed. Debian has one for each suite.
RELEASES = {
    "click": "8.0.4 8.1.0 8.1.1 8.1.2 8.1.3 8.1.4 8.1.5 8.1.6 8.1.7 8.1.8 8.2.0",
    "jinja2": "3.0.3 3.1.0 3.1.1 3.1.2 3.1.3 3.1.4 3.1.5 3.1.6",
    "werkzeug": "3.0.3 3.0.4 3.0.5 3.0.6 3.1.0 3.1.1 3.1.2 3.1.3",
    "sqlparse": "0.4.4 0.5.0 0.5.1 0.5.2 0.5.3",
    "pyflakes": "2.5.0 3.0.0 3.0.1 3.1.0 3.2.0",
    "mistune": "3.0.2 3.1.0 3.1.1 3.1.2 3.1.3",
    "pyasn1": "0.4.8 0.5.0 0.5.1 0.6.0 0.6.1",
    "rxjs": "7.5.5 7.5.6 7.5.7 7.6.0 7.8.0 7.8.1",
    "mobx": "6.12.0 6.12.1 6.12.3 6.12.4 6.12.5 6.13.0",
    "luxon": "3.4.0 3.4.1 3.4.2 3.4.3 3.4.4 3.5.0",
    "find-my-way": "9.0.0 9.0.1 9.1.0 9.2.0 9.3.0",
    "goldmark": "bookworm_1.5.4-1 trixie_1.7.4-1",
    "go-cmp": "bookworm_0.5.9-1 trixie_0.6.0-1",
    "flask": "2.3.2 2.3.3 3.0.0 3.0.1 3.0.2 3.0.3 3.1.0",
    "mako": "1.3.5 1.3.6 1.3.7 1.3.8 1.3.9 1.3.10",
    "webob": "1.8.6 1.8.7 1.8.8 1.8.9",
    "boltons": "23.1.1 24.0.0 24.1.0 25.0.0",
    "tomlkit": "0.12.3 0.12.4 0.12.5 0.13.0 0.13.1 0.13.2",
    "marshmallow": "3.23.3 3.24.0 3.24.1 3.24.2 3.25.0 3.25.1 3.26.0 3.26.1",
    "parso": "0.8.1 0.8.2 0.8.3 0.8.4",
    "ajv": "8.12.0 8.13.0 8.14.0 8.15.0 8.16.0 8.17.1",
    "query-core": "5.77.0 5.77.1 5.77.2 5.79.0 5.79.1 5.79.2 5.80.0",
    "axios": "1.7.4 1.7.5 1.7.6 1.7.7 1.7.8 1.7.9",
    "chi": "bookworm_5.0.7-1 trixie_5.2.0-1",
    "toml": "bookworm_1.2.0-2 trixie_1.4.0-1",
}

"""Does the project still work? Its own tests and a compiler say, beside what they said before."""

import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import zlib
from collections import Counter
from pathlib import Path
from posixpath import dirname, relpath
from typing import NamedTuple

from refactoring.fetch import COMPILER_OPTIONS, lock
from refactoring.index import SUFFIXES

HERE = Path(__file__).parent
SECONDS = 90
GO = {"GOFLAGS": "-trimpath", "GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "0"}
# What `go vet` holds against the projects as released. An error would hide behind these.
OPINIONS = ("composites", "stdmethods", "structtag", "testinggoroutine", "tests")


class Finding(NamedTuple):
    """Faults are counted by sort, as a refactoring changes their places and the names in them."""

    faults: list[tuple[str, str]]
    """The sort and the text of each."""
    passed: int = 0
    left_out: tuple[str, ...] = ()
    """Members that override a library's, files that cannot be imported here, and the entry."""


def run(copy, *command, seconds=SECONDS, **variables):
    """Its exit code, and all that it printed."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    options = {"cwd": copy.root, "env": os.environ | variables, "start_new_session": True}
    with subprocess.Popen(command, text=True, errors="replace", **pipes, **options) as process:
        try:
            printed = process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            return 1, f"no end after {seconds} seconds"
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, printed


def code_files(copy):
    return [path for path in copy.files() if path.endswith(SUFFIXES[copy.project.language])]


def python(copy, *arguments):
    """In the project's own environment, with its bytecode kept out of the tree."""
    return run(
        copy,
        copy.python,
        "-P",
        *arguments,
        PYTHONPATH=os.pathsep.join([str(copy.root / dirname(copy.project.source)), str(copy.root)]),
        PYTHONPYCACHEPREFIX=str(copy.home.parent / "bytecode"),
        PYTHONDONTWRITEBYTECODE="",
        PYTHONHASHSEED="0",
    )


def ruff(copy, _):
    options = "--isolated --no-cache --ignore-noqa --output-format concise --select F821,F822"
    _, printed = run(
        copy, sys.executable, "-m", "ruff", "check", *options.split(), *code_files(copy)
    )
    return Finding([(m[1], m[0]) for m in re.finditer(r"(?m)^.+:\d+:\d+: (\S+) .*", printed)])


def imports(copy, _):
    source, arguments = copy.project.source, []
    for path in (each for each in code_files(copy) if each.endswith(".py")):
        if path.startswith(f"{source}/"):
            module = relpath(path, dirname(source) or ".").removesuffix(".py").replace("/", ".")
            path += f"={module.removesuffix('.__init__')}"
        arguments.append(path)
    code, printed = python(copy, HERE / "import_all.py", *arguments)
    if code:
        return Finding([("crash", printed[-500:])])
    faults, left_out = json.loads(printed.splitlines()[-1])
    return Finding([("import", fault) for fault in faults], left_out=left_out)


def pytest(copy, before):
    options = ["--verbosity=-1", "-rfE", "--tb=no", "-p", "no:cacheprovider", "--color=no"]
    options += [f"--basetemp={copy.root}.tmp", "--continue-on-collection-errors"]
    if before:
        options.append(f"--maxfail={len(before.faults) + 1}")
    _, printed = python(copy, "-m", "pytest", *options, *shlex.split(copy.project.tests))
    passed = re.findall(r"(\d+) passed", printed)
    return tested(printed, r"^(?:FAILED|ERROR) .*", int(passed[-1]) if passed else 0)


def tested(printed, failure, passed):
    faults = re.findall(f"(?m){failure}", printed) or ([] if passed else [printed[-800:]])
    return Finding([("test", fault) for fault in faults], passed)


def compile_all(copy, **changed):
    options = COMPILER_OPTIONS | {"allowJs": True, "pretty": False} | changed
    flags = [word for key, value in options.items() for word in (f"--{key}", spelled(value))]
    return run(copy, "tsc", "--ignoreConfig", *flags, *code_files(copy))


def spelled(value):
    return json.dumps(value).strip('"')


def tsc(copy, _):
    is_plain = copy.project.language == "javascript"
    code, printed = compile_all(copy, checkJs=is_plain, strict=not is_plain)
    errors = re.finditer(r"(?m)^.*error (TS\d+): (Cannot find name '\w+')?.*", printed)
    faults = [(m[2] or m[1], m[0]) for m in errors]  # that one's code varies with its suggestion
    return Finding(faults or [("crash", printed[-500:])] * bool(code))


def load(copy, _):
    """The compiler does not see an import cycle that breaks at load time."""
    entry = copy.root / copy.project.entry
    if copy.project.language == "typescript":
        built = Path(f"{copy.root}.built")
        shutil.rmtree(built, ignore_errors=True)
        folders = {"outDir": str(built), "rootDir": "."}
        compile_all(copy, noEmit=False, noCheck=True, module="commonjs", target="es2020", **folders)
        entry = (built / copy.project.entry).with_suffix(".js")
    script = "globalThis.__DEV__ = true; import(process.argv[1])"  # a bundler would define it
    code, printed = run(copy, "node", "-e", script, entry)
    faults = re.findall(r"(?m)^\w*Error\b.*", printed) or [printed[-500:]]
    return Finding([("load", faults[0])] if code else [], left_out=[copy.project.entry])


def node(copy, _):
    """In one process, which is many times quicker than `node --test`."""
    files = sorted(file for part in copy.project.tests.split() for file in copy.root.glob(part))
    script = "for (const file of process.argv.slice(1)) require(file)"
    _, printed = run(copy, "node", "--test-reporter=tap", "-e", script, *files)
    passed = re.findall(r"(?m)^# pass (\d+)", printed)
    return tested(printed, r"^ *not ok .*|^\w*Error: .*", int(passed[-1]) if passed else 0)


def vet(copy, _):
    code, printed = run(copy, "go", "vet", *(f"-{name}=false" for name in OPINIONS), "./...", **GO)
    lines = [line for line in printed.splitlines() if not line.startswith("#")]
    return Finding([("vet", line) for line in lines] if code else [])


def go_test(copy, _):
    _, printed = run(copy, "go", "test", "-vet=off", "-v", *shlex.split(copy.project.tests), **GO)
    return tested(printed, r"^--- FAIL.*|^FAIL.*failed\]|^panic: .*", printed.count("--- PASS"))


# The cheapest comes first. The last is left out for a project without tests.
JUDGES = {
    "python": [ruff, imports, pytest],
    "typescript": [tsc, load, node],
    "javascript": [tsc, load, node],
    "go": [vet, go_test],
}


class Judge:
    """Made from a copy that is unchanged."""

    def __init__(self, copy):
        self.copy, judges = copy, JUDGES[copy.project.language]
        self.judges = judges if copy.project.tests else judges[:-1]
        rules = [Path(__file__).read_text(), (HERE / "import_all.py").read_text(), copy.project]
        self.folder = copy.home / f"verdicts-{hashlib.sha1(repr(rules).encode()).hexdigest()[:8]}"
        saved = self.folder / "baseline.json"
        with lock(saved):
            if not saved.exists():
                saved.write_text(json.dumps([judge(copy, None) for judge in self.judges]))
                copy.reset()
        self.baseline = [Finding(*finding) for finding in json.loads(saved.read_text())]
        self.left_out = {name for finding in self.baseline for name in finding.left_out}
        if copy.project.tests and not self.baseline[-1].passed:
            saved.unlink()
            sys.exit(f"no test of {copy.project.name} passes: {self.baseline[-1].faults}")

    def faults(self):
        """What is newly wrong, by the first judge that objects. Trees that pass are remembered."""
        for file in filter(Path.is_file, (self.copy.root / path for path in self.copy.changed())):
            # Python trusts old bytecode if a file has the same size and time, to the second.
            os.utime(file, (stamp := zlib.crc32(file.read_bytes()) // 4, stamp))
        passed = self.folder / self.copy.git("write-tree").strip()
        if passed.exists():
            return []
        for judge, before in zip(self.judges, self.baseline, strict=True):
            faults = new_faults(before, judge(self.copy, before))
            if faults and new_faults(before, judge(self.copy, before)):  # some tests fail at random
                return [f"{judge.__name__}: {fault}" for fault in faults]
        passed.touch()
        return []


def new_faults(before, after):
    grown = Counter(sort for sort, _ in after.faults) - Counter(sort for sort, _ in before.faults)
    known = {without_numbers(text) for _, text in before.faults}
    faults = [text for sort, text in after.faults if sort in grown]
    if faults:
        return [text for text in faults if without_numbers(text) not in known] or faults
    return [f"{after.passed} passed, was {before.passed}"] if after.passed < before.passed else []


def without_numbers(text):
    return re.sub(r"\d+", "", text)

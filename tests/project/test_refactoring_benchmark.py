"""Each judge of the refactoring benchmark passes a right edit, and fails its own kind of fault."""

import json
import shutil
import sys

import pytest
from refactoring import alarms, runner
from refactoring.fetch import Copy, commit_all
from refactoring.jobs import KINDS, Job
from refactoring.projects import Project
from refactoring.runner import REFUSED, RIGHT, SETTLED, SILENT, WARNED, Runner

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmark forks")

PYTHON = {
    "shop/__init__.py": "",
    "shop/jobs.py": """\
import json

LIMIT = 3


class Job(dict):
    # A run takes long.
    def run(self):
        return LIMIT

    def keys(self):
        return json.dumps(LIMIT)


class Rush(Job):
    def run(self):
        from shop.race import Race

        return Race().run()
""",
    "shop/race.py": "class Race:\n    def run(self):\n        return 0\n",
    "tests/test_jobs.py": """\
from shop.jobs import Job


def test_job():
    assert Job().run() == 3


def test_keys():
    assert Job().keys() == "3"
""",
    "README.md": "Call `Job.run`.\nThen run it.\n",
}
RENAMED = [("shop/jobs.py", "def run", "def start"), ("tests/test_jobs.py", ".run", ".start")]
MOVED = [
    ("shop/jobs.py", "LIMIT = 3", "from shop.race import LIMIT"),
    ("shop/race.py", "class", "LIMIT = 3\nclass"),
]
# Stands in for a tool. Its argument holds its edits, its output and its exit code.
TOOL = """
import json, sys
edits, output, code = json.loads(sys.argv[1])
for path, old, new in edits:
    text = open(path).read()
    assert old in text
    open(path, "w").write(text.replace(old, new))
print(output)
sys.exit(code)
"""


def runner_of(folder, project, files):
    root = folder / "home/copy"
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    commit_all(root)
    copy = Copy(project, root)
    copy.python = sys.executable
    return Runner(copy)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project("shop", "python", "", "", "shop", "tests -p no:hypothesispytest")
    return runner_of(tmp_path_factory.mktemp("shop"), project, PYTHON)


def tool(edits=(), output="", code=0):
    return [sys.executable, "-c", TOOL, json.dumps([edits, output, code])]


def job_for(project, kind, name, new):
    target = next(d for d in project.index.definitions if ".".join(d.names) == name)
    return Job("", kind, target.path, target, new)


def faults_of(project, job, edits):
    attempt = project.attempt(job, job.step, tool(edits))
    assert attempt.code == 0, attempt.output
    return "\n".join(attempt.faults)


def test_a_rename_may_reach_overrides_and_dotted_references(shop):
    edits = [*RENAMED, ("README.md", "Job.run", "Job.start")]
    assert faults_of(shop, job_for(shop, "rename", "Job.run", "start"), edits) == ""


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (("shop/jobs.py", "def start", "def run"), "not renamed: shop/jobs.py:Job.run"),
        (("shop/race.py", "run", "start"), "changed silently: shop/race.py:Race.run"),
        (("shop/jobs.py", "A run", "A start"), "prose changed: shop/jobs.py:7"),
        (("README.md", "run it", "start it"), "prose changed: README.md:2"),
        (("shop/race.py", "return 0", "return gone"), "ruff: shop/race.py:3:16: F821"),
        (("shop/jobs.py", "shop.race", "shop.gone"), "no module shop.gone"),
        (("shop/jobs.py", "import Race", "import Gone as Race"), "no Gone in shop.race"),
        (("shop/jobs.py", "json.dumps", "json.start"), "no start in json"),
        (("tests/test_jobs.py", ".start", ".run"), "pytest: FAILED tests/test_jobs.py::test_job"),
        (("tests/test_jobs.py", "def test_keys", "def keys"), "1 passed, was 2"),
    ],
)
def test_a_wrong_rename_is_seen(shop, edit, fault):
    assert fault in faults_of(shop, job_for(shop, "rename", "Job.run", "start"), [*RENAMED, edit])


def test_a_namesake_that_the_report_lists_is_counted_apart(shop):
    job, edits = (
        job_for(shop, "rename", "Job.run", "start"),
        [*RENAMED, ("shop/race.py", "run", "start")],
    )
    attempt = shop.attempt(job, job.step, tool(edits, "also Race.run"))
    assert (attempt.faults, attempt.taken_along) == ([], ["shop/race.py:Race.run"])


def test_a_move_is_judged(shop):
    job = job_for(shop, "move", "LIMIT", "shop/race.py")
    assert faults_of(shop, job, MOVED) == ""
    assert "not moved" in faults_of(shop, job, MOVED[1:])
    lost_comment = ("shop/jobs.py", "# A run takes long.", "")
    assert "prose changed or lost" in faults_of(shop, job, [*MOVED, lost_comment])
    lost_class = ("shop/jobs.py", "class Rush(Job)", "if False")
    assert "lost: shop/jobs.py:Rush" in faults_of(shop, job, [*MOVED, lost_class])
    # This cycle breaks only if shop.race is imported first, which no test does.
    cycle = [("shop/race.py", "class", "from shop.jobs import LIMIT\nclass")]
    cycle.append(("shop/jobs.py", "LIMIT = 3", "LIMIT = 3\nfrom shop.race import Race"))
    shop.attempt(job, job.step, tool(cycle))
    assert "import shop.race: ImportError" in shop.judge.faults()[0]


@pytest.mark.parametrize(
    ("first", "outcome"),
    [
        (tool(RENAMED), RIGHT),
        (tool((), "try `:Rename run start only` or `:Rename run start also job`", 1), SETTLED),
        (tool((), "try `:Rename run start only` or `:Rename! run start`", 1), REFUSED),
        (tool(RENAMED[:1], "WARNING: a use is left"), WARNED),
        (tool(RENAMED[:1]), SILENT),
        (tool(RENAMED, "refused", 1), SILENT),
    ],
)
def test_outcomes(shop, monkeypatch, first, outcome):
    job = job_for(shop, "rename", "Job.run", "start")
    tools = {job.step: first, ":Rename run start only": tool(RENAMED[:1])}
    monkeypatch.setattr(runner, "neovain_command", lambda step: tools.get(step, tool(RENAMED)))
    assert shop.outcome(job, "neovain")[0] == outcome


def test_rope_is_given_the_same_job(shop):
    assert shop.outcome(job_for(shop, "rename", "LIMIT", "MOST"), "rope")[0] == RIGHT


def test_jobs_follow_the_seed_and_leave_out_only_a_library_s_method(shop):
    assert all(shop.jobs(kind, 1) == shop.jobs(kind, 1) != [] for kind in KINDS)
    orders = {tuple(".".join(job.target.names) for job in shop.jobs("rename", n)) for n in range(5)}
    assert len(orders) > 1
    assert set(orders.pop()) == {"LIMIT", "Job", "Race", "Job.run", "Rush.run", "Race.run"}


def test_only_a_harmful_edit_counts_as_a_breakage(shop, monkeypatch):
    monkeypatch.setattr(alarms, "apply", lambda *_: ([], False))
    edit = alarms.delete_import(shop)[0]
    assert alarms.try_edit(shop, *edit)[0] == "missed"
    assert alarms.try_edit(shop, "shop/jobs.py", range(2, 3), [])[0] is None


@pytest.mark.skipif(not (shutil.which("tsc") and shutil.which("node")), reason="needs tsc and node")
def test_typescript_is_compiled_loaded_and_compared(tmp_path):
    files = {
        "src/index.ts": 'import { Job } from "./job";\nclass Rush extends Job {}\n'
        "new Rush().run();\n",
        "src/job.ts": "export class Job {\n  run() {}\n}\nexport class Race {\n  run( ) {}\n}\n",
    }
    shop = runner_of(
        tmp_path, Project("shop", "typescript", "", "", "src", entry="src/index.ts"), files
    )
    job = job_for(shop, "rename", "Job.run", "start")
    edits = [("src/job.ts", "run()", "start()"), ("src/index.ts", "run", "start")]
    assert faults_of(shop, job, edits) == ""
    assert "TS2339" in faults_of(shop, job, edits[:1])
    assert "Race.run" in faults_of(shop, job, [*edits, ("src/job.ts", "run", "start")])
    throws = ("src/job.ts", "start() {}", "start() { throw new Error('no') }")
    assert faults_of(shop, job, [*edits, throws]) == "load: Error: no"


@pytest.mark.skipif(not shutil.which("go"), reason="needs go")
def test_go_is_vetted_tested_and_compared(tmp_path):
    files = {
        "go.mod": "module shop\n\ngo 1.21\n",
        "job.go": "package shop\n\ntype Runner interface{ Run() int }\ntype Job struct{}\n"
        "type Race struct{ Run int }\n\n// Run counts.\nfunc (Job) Run() int { return 1 }\n",
        "job_test.go": 'package shop\n\nimport "testing"\n\nfunc TestJob(t *testing.T) {\n'
        "if Runner(Job{}).Run() != 1 { t.Fail() }\n}\n",
    }
    shop = runner_of(tmp_path, Project("shop", "go", "", "", ".", "./..."), files)
    job = job_for(shop, "rename", "Job.Run", "Start")
    edits = [("job.go", "Run(", "Start("), ("job.go", "// Run", "// Start")]
    assert "vet: " in faults_of(shop, job, edits)
    edits.append(("job_test.go", "Run(", "Start("))
    assert faults_of(shop, job, edits) == ""
    assert "Race.Run" in faults_of(shop, job, [*edits, ("job.go", "Run int", "Start int")])
    assert "FAIL: TestJob" in faults_of(shop, job, [*edits, ("job.go", "return 1", "return 2")])

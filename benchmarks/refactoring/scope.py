"""Judge what tests cannot see: that the job was done, and that nothing else changed."""

import re
from collections import Counter
from posixpath import basename, splitext

from refactoring.index import read
from refactoring.jobs import NOT_OWN

# Documentation's ways to name code, each up to the name itself.
MARKUP = r"(>>>|\.\.\.) .*|:\w+:`[^`]*|:(param|type)\b[^:]*|@\w+ .*|\.\. [\w:]+:: .*|# type: .*"
# Pragmas, and the imports of a file that does not parse, which is otherwise taken for prose.
CODE = re.compile(r"(#|//) *(noqa|type:|pragma|pyright:|fmt:|eslint|@ts-)|from [\w.]+ import ")


class Change:
    """The files that a job changed, before and after."""

    def __init__(self, index, copy):
        self.index = index
        self.texts = {path: copy.read(path) for path in copy.changed()}
        self.exists = lambda path: (copy.root / path).exists()
        self.before = [index.source(path) for path in self.texts]
        self.after = [read(index.language, path, text) for path, text in self.texts.items()]


def review(job, change, step, report):
    """The faults, and the other definitions that changed with the target and are in the report."""
    if job.kind == "rename":
        undone, others, words = review_rename(job, change)
        prose = renamed_prose(job, change, words)
    else:
        undone, others, words = review_move(job, change)
        prose = lost_prose(change, words)
    listed = [key for key in others if is_listed(key, report) or is_asked(key, job, step)]
    silent = [f"changed silently: {shown(key)}" for key in others if key not in listed]
    return [*undone, *silent, *prose], list(map(shown, listed))


def keys(sources):
    whole = [source for source in sources if not source.is_damaged]
    return {definition.key for source in whole for definition in source.definitions}


def shown(key):
    return f"{key[0]}:{'.'.join(key[1])}"


def is_listed(key, report):
    """By the name of its class or function, or else by its own name and its file."""
    path, names = key
    if len(names) > 1:
        return any(has_word(report, name) for name in names[:-1] if not name.startswith("__"))
    return has_word(report, names[0]) and basename(path) in report


def is_asked(key, job, step):
    """A step that a refusal offered may move more than the job did."""
    return job.kind == "move" and has_word(step, key[1][0])


def has_word(text, word):
    return bool(re.search(rf"(?<![\w$]){re.escape(word)}(?![\w$])", text))


def review_rename(job, change):
    old, target = job.target.name, job.target
    renamed = {
        (path, tuple(old if name == job.new else name for name in names))
        for path, names in keys(change.after)
        if names[-1] == job.new
    }
    family = change.index.family(target)
    undone = [] if target.key in renamed else [f"not renamed: {shown(target.key)}"]
    qualifiers = {word for path, names in renamed for word in (*names[:-1], *words_of(path))}
    return undone, sorted(renamed - family), qualifiers


def words_of(path):
    return splitext(path)[0].split("/")


def renamed_prose(job, change, qualifiers):
    """Prose may follow the thing only where it is a reference to it, or Go's comment on it."""
    new = re.escape(job.new)
    owners = "|".join(map(re.escape, qualifiers))
    reference = re.compile(rf"(\b({owners})[.:#]+|{MARKUP}|\[\*?|\bimport .*|\{{[\w.]+\.){new}")
    for source in change.after:
        if source.path.endswith(".ipynb"):
            continue
        documented = comments_above(source, job.new) if source.path.endswith(".go") else ()
        if re.search(rf"(?m)^\s*from [\w.]+ import (.*\\\n)?.*{new}", as_text(source.prose)):
            continue  # a script or a template in a string, which the tests judge
        for number, line in source.prose:
            if is_expected_output(job, source.path, line, is_after_prompt(source, number)):
                continue
            if has_word(line, job.new) and not reference.search(line) and number not in documented:
                yield f"prose changed: {source.path}:{number}: {line.strip()}"


def is_after_prompt(source, number):
    """Whether a line is part of a doctest, with no blank line between it and a `>>>`."""
    lines = dict(source.prose)
    while lines.get(number, "").strip() and ">>>" not in lines[number]:
        number -= 1
    return ">>>" in lines.get(number, "")


def as_text(prose):
    return "\n".join(line for _, line in prose)


def is_expected_output(job, path, line, is_doctest):
    """A class or a function may print its own name, and the test that expects it then judges."""
    is_string = not line.startswith(("#", "//"))
    if path.endswith(".js") and re.search(rf"[.=] ?{job.new}\(|^\s*{job.new},$", line):
        return not line.lstrip().startswith(("//", "/*", "*"))  # code that the program writes
    is_output = is_doctest or NOT_OWN.search(path) or line.startswith(f"<{job.new}")
    return job.target.kind in ("class", "function") and is_string and is_output


def comments_above(source, name):
    prose, found = {number for number, _ in source.prose}, set()
    for definition in source.definitions:
        number = definition.line
        while definition.name == name and (number == definition.line or number in prose):
            found.add(number)
            number -= 1
    return found


def review_move(job, change):
    before, after = keys(change.before), keys(change.after)
    if job.kind == "module":
        is_done = change.exists(job.new) and not change.exists(job.path)
        is_done = is_done or job.new.startswith(f"{job.path}/")
        expected = {(moved(path, job), names) for path, names in before}
        words = [words_of(job.path)[-1]]
    else:
        names = job.target.names
        is_done = (job.new, names) in after and job.target.key in before - after
        expected = before - {job.target.key}
        words = [job.target.name, words_of(job.path)[-1]]
    missing = sorted(key for key in expected - after if len(key[1]) == 1)
    arrived = {names for _, names in after - expected}
    undone = [] if is_done else [f"not moved to {job.new}"]
    undone += [f"lost: {shown(key)}" for key in missing if key[1] not in arrived]
    return undone, [key for key in missing if key[1] in arrived], words


def moved(path, job):
    is_inside = f"{path}/".startswith(f"{job.path}/") or path == f"{job.path}i"  # its stub
    return job.new + path.removeprefix(job.path) if is_inside else path


def lost_prose(change, words):
    """A line may change if it has a dotted name or a path with one of the words."""
    word = "|".join(map(re.escape, words))
    reference = re.compile(
        rf"[\w.]\\?[./]({word})\b|\b({word})[./:]\w|\b(import|Package) .*({word})"
    )
    left = Counter(line.strip() for source in change.after for _, line in source.prose)
    for source in change.before:
        for number, line in source.prose:
            left[line := line.strip()] -= 1
            if line and left[line] < 0 and not reference.search(line) and not CODE.match(line):
                yield f"prose changed or lost: {source.path}:{number}: {line}"

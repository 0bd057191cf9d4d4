"""Draw jobs. The first few of a seed are the same however many are drawn."""

import random
import re
from itertools import chain, zip_longest
from posixpath import basename, dirname, join, splitext
from typing import NamedTuple

from refactoring.index import SUFFIXES
from refactoring.source import Definition

KINDS = ("rename", "move", "module")
RENAMED = ("function", "method", "class", "field", "constant", "parameter")
# Tests, declarations, and the folders that Go passes over.
NOT_OWN = re.compile(r"(^|/)_*test\w*/|_test\.go$|\.test\.|\.d\.ts$|^_\w+/")
GENERATED = re.compile(r"(?i)automatically generated|generated .*do not edit")
# The language gives these their meaning.
FIXED_NAME = re.compile(r"__\w+__|_|self|cls|this|constructor")
# What Go calls by itself, and the methods of the interfaces in its standard library.
FIXED_IN_GO = re.compile(
    r"function (init|main)|method (Len|Less|Swap|String|Error|Unwrap|Read|Write|Close|ServeHTTP"
    r"|Scan|Value|(Unm|M)arshal(Text|JSON))"
)
FIXED_FILE = re.compile(r"__\w+__\.py|index\.[jt]s")


class Job(NamedTuple):
    id: str
    kind: str
    path: str
    target: Definition | None
    new: str
    """A name or a path."""

    @property
    def step(self):
        if self.kind == "module":
            return f":RenameFile {self.path} {self.new}"
        address = f"{self.path}:{'.'.join(self.target.names)}"
        if self.kind == "move":
            return f":Move {address} to {self.new}"
        return f":Rename {address} {self.new}"


def draw(project, index, kind, seed, left_out=()):
    """Every job of a kind, in random order. `left_out` has paths and `Class.member`s."""
    chance = random.Random(f"{seed} {project.name} {kind}")
    files = own_files(project, index, left_out)
    things = [thing for thing in used(index, files) if ".".join(thing.names[-2:]) not in left_out]
    if project.language == "go":
        things = [t for t in things if not FIXED_IN_GO.fullmatch(f"{t.kind} {t.name}")]
    if kind == "rename":
        drawn = renames(things, chance)
    elif kind == "move":
        drawn = moves(project, things, files, chance)
    else:
        drawn = module_renames(project, files, chance)
    return [Job(f"{project.name}-{kind}-{seed}-{n}", kind, *job) for n, job in enumerate(drawn)]


def own_files(project, index, left_out=()):
    roots = tuple("" if root == "." else f"{root}/" for root in project.source.split())
    paths = [path for path in index.code if path.endswith(SUFFIXES[project.language][0])]
    paths = [path for path in paths if f"{path}/".startswith(roots) and path not in left_out]
    paths = [path for path in paths if not GENERATED.search(index.texts[path][:1000])]
    return [p for p in paths if not (NOT_OWN.search(p) or index.sources[p].is_damaged)]


def used(index, files):
    """Each thing whose name occurs more often than it is defined."""
    things = {}
    for path in files:
        for thing in index.sources[path].definitions:
            is_addressable = not any(name.startswith("<") for name in thing.names)
            is_used = index.words[thing.name] > len(index.named[thing.name])
            if is_addressable and is_used and not FIXED_NAME.fullmatch(thing.name):
                things.setdefault(thing.key, thing)
    functions = {key for key, thing in things.items() if thing.kind in ("function", "method")}
    # A target cannot tell the key of a type in a signature from a local variable.
    keys = [t for t in things.values() if t.kind == "field" and (t.path, t.names[:-1]) in functions]
    return [thing for thing in things.values() if thing.kind in RENAMED and thing not in keys]


def renames(things, chance):
    """The kinds of thing take turns."""
    groups = [shuffled([t for t in things if t.kind == kind], chance) for kind in RENAMED]
    for thing in filter(None, chain(*zip_longest(*shuffled(groups, chance)))):
        yield thing.path, thing, new_name(thing.name)


def new_name(old, separator="_"):
    """In the style of the old name, and found nowhere in any project."""
    if old.isupper() and len(old) > 1:
        return f"{old}_ANEW"
    return f"{old}Anew" if re.search("[A-Z]", old) else f"{old}{separator}anew"


def moves(project, things, files, chance):
    """Every other one goes to a new file."""
    tops = [t for t in things if len(t.names) == 1 and t.kind not in ("method", "field")]
    for number, thing in enumerate(shuffled(tops, chance)):
        others = [p for p in files if p != thing.path and not FIXED_FILE.fullmatch(basename(p))]
        if project.language == "go" and not (thing.name[0].isupper() and number % 4 == 3):
            others = [path for path in others if dirname(path) == dirname(thing.path)]
        if number % 2 and others:
            yield thing.path, thing, chance.choice(others)
        else:
            yield thing.path, thing, join(dirname(thing.path), "anew" + splitext(thing.path)[1])


def module_renames(project, files, chance):
    """Every other one goes to another folder. In Go, a module is a folder."""
    folders = sorted({dirname(path) for path in files})
    if project.language == "go":
        modules = [folder for folder in folders if folder]
    else:
        modules = [path for path in files if not FIXED_FILE.fullmatch(basename(path))]
    for number, path in enumerate(shuffled(modules, chance)):
        if number % 2 == 0:
            stem, suffix = splitext(basename(path))
            separator = "" if project.language == "go" else "_"
            yield path, None, join(dirname(path), new_name(stem, separator) + suffix)
            continue
        free = [
            folder
            for folder in folders
            if not f"{folder}/".startswith(f"{path}/")
            and join(folder, basename(path)) not in (*files, *folders)
        ]
        if project.language == "go":  # few packages may import what is in there
            free = [folder for folder in free if "internal" not in folder.split("/")]
        folder = chance.choice(free) if free else join(dirname(path), "anew")
        yield path, None, join(folder, basename(path))


def shuffled(items, chance):
    return chance.sample(items, len(items))

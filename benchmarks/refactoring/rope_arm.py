"""Do a job with rope, as a process of its own. The arguments: KIND PATH NEW [NAME LINE]."""

import re
import sys
from os.path import isdir
from posixpath import basename, dirname

from rope.base.project import Project
from rope.refactor.move import create_move
from rope.refactor.rename import Rename


def offset_of(resource, name, line):
    lines = resource.read().split("\n")
    words = list(re.finditer(rf"\b{name}\b", lines[line - 1]))
    return sum(len(text) + 1 for text in lines[: line - 1]) + words[0].start()


def changes(project, kind, path, new, name=None, line=None):
    resource = project.get_resource(path)
    offset = offset_of(resource, name, int(line)) if name else None
    if kind == "rename":
        rename = Rename(project, resource, offset)
        return rename.get_changes(new, in_hierarchy=rename.is_method())
    if kind == "move":
        destination = project.get_file(new)
        if not destination.exists():
            destination.create()
        return create_move(project, resource, offset).get_changes(destination)
    if dirname(path) == dirname(new):
        return Rename(project, resource).get_changes(basename(new).removesuffix(".py"))
    folder = project.get_folder(dirname(new))
    if not folder.exists():
        folder.create()
        folder.create_file("__init__.py")
    return create_move(project, resource).get_changes(folder)


if __name__ == "__main__":
    # Left to itself, rope misses src/ where the tests are a package.
    rope = Project(".", ropefolder=None, source_folders=["src"] if isdir("src") else [])
    try:
        rope.do(changes(rope, *sys.argv[1:]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")

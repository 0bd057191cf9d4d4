"""Repair the specifiers of files that get new paths, and of all that name them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import a_few
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.specifiers import (
    Specifier,
    is_relative,
    relative,
    specifiers,
)
from neovain.references.project import Project
from neovain.store.paths import is_under, with_slashes
from neovain.syntax.document import Document
from neovain.syntax.points import TextEdit

_CONFIGS = r"(?:package|[jt]sconfig[\w.-]*|deno)\.jsonc?"
_OTHERS = (".json", ".jsonc", ".html", ".yml", ".yaml", ".toml", ".sh", "Makefile", "Dockerfile")


def rename_files(
    project: Project, paths: dict[str, str], warnings: list[Diagnostic]
) -> Callable[[], None]:
    old = Modules(project)
    found: dict[tuple[Document, Specifier], str] = {}
    for document, specifier, target in old.importers(paths):
        found[document, specifier] = target
    own = [each for each in map(project.document, set(old.sources) & paths.keys()) if each]
    for document in own:
        for each in specifiers(document):
            if is_relative(each.text) or each.use == "url":
                found[document, each] = _target(old, document, each)
    configs = [*_config_edits(project, paths)]

    def repair() -> None:
        new, changes = Modules(project), defaultdict(list)
        for document, edit in configs:
            changes[document].append(edit)
        for document in [*changes]:
            document.change(changes.pop(document))
        doubtful = []
        for (document, each), target in found.items():
            moved = _moved(paths, target)
            if each.use == "url":
                text = relative(document.path, moved)
                text = text if is_relative(each.text) else text.removeprefix("./")
            elif (
                new.resolve(document.path, each.text)
                or next(new.places(document.path, each.text), "")
            ) == moved:
                continue
            else:
                text = new.respelled(each.text, target, document.path, moved)
            if each.use == "other" or ("${" in each.text and each.use != "import"):
                is_real = os.path.lexists(target) or "${" in each.text or "*" in each.text
                doubtful += [f"{document.name}:{each.start[0] + 1}"] if is_real else []
            elif text != each.text:
                changes[document].append(each.replaced(text))
        for document, edits in changes.items():
            document.change(edits)
        if doubtful := [*dict.fromkeys([*doubtful, *_left(new, paths)])]:
            message = f"check the paths at {a_few(doubtful)}, which may mean what was moved"
            warnings.append(Diagnostic("warning", "still_used", message))

    return repair


def _target(modules: Modules, document: Document, specifier: Specifier) -> str:
    """A file that git ignores, or that is yet to be built, is where the specifier says."""
    if specifier.use != "url" and (path := modules.resolve(document.path, specifier.text)):
        return path
    return os.path.normpath(os.path.join(os.path.dirname(document.path), specifier.text))


def _moved(paths: dict[str, str], path: str) -> str:
    """For a folder too, if all of it has gone to one place."""
    if path in paths:
        return paths[path]
    for old, new in paths.items():
        common = os.path.commonpath([old, path])
        rest = old[len(common) :]
        if new.endswith(rest) and not _has_rest(paths, common):
            return new[: -len(rest)] + path[len(common) :]
    return path


def _has_rest(paths: dict[str, str], folder: str) -> bool:
    return any(
        os.path.join(top, name) not in paths for top, _, names in os.walk(folder) for name in names
    )


def _config_edits(project: Project, paths: dict[str, str]) -> Iterator[tuple[Document, TextEdit]]:
    """The paths in package.json and tsconfig.json that name a moved file or folder."""
    names = (
        p for p in project.paths([".json", ".jsonc"]) if re.fullmatch(_CONFIGS, os.path.basename(p))
    )
    for document in filter(None, map(project.document, names)):
        folder = os.path.dirname(document.path)
        new_folder = os.path.dirname(paths.get(document.path, document.path))
        for row, line in enumerate(document.lines):
            for word in re.finditer(r'(?<=[" ])[\w.@-]+(?:/[\w.@-]+)*(?=[" ]|/\*)(?!":)', line):
                old = os.path.normpath(os.path.join(folder, word[0]))
                is_path = "/" in word[0] or os.path.isfile(old) or line[word.end()] == "/"
                if is_path and os.path.lexists(old) and is_under(old, project.root):
                    new = with_slashes(os.path.relpath(_moved(paths, old), new_folder))
                    if new != with_slashes(os.path.normpath(word[0])):
                        text = f"./{new}" if word[0].startswith("./") else new
                        yield document, ((row, word.start()), (row, word.end()), text)


def _left(modules: Modules, paths: dict[str, str]) -> Iterator[str]:
    """Where a config, a page or a string still spells an old path."""
    project = modules.project
    others = [path for path in project.paths(_OTHERS) if "lock" not in os.path.basename(path)]
    for path in paths:
        folder, name = os.path.split(path)
        tail = name if folder == project.root else f"{os.path.basename(folder)}/{name}"
        pattern = rf"(?<![\w-]){re.escape(tail)}(?![\w.])"
        if re.search(pattern, with_slashes(paths[path])):
            tail = with_slashes(os.path.relpath(path, project.root))
            pattern = rf"(?<![\w/-])(?:\.?/)?{re.escape(tail)}(?![\w.])"
        for document in project.spelling(tail, others):
            rows = (
                row for row in document.rows_with(tail) if re.search(pattern, document.lines[row])
            )
            yield from (f"{document.name}:{row + 1}" for row in rows)

"""Repair the specifiers of files that get new paths, and of all that name them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import a_few
from neovain.references.languages.javascript.built_paths import built_paths
from neovain.references.languages.javascript.configs import strings_in
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.specifiers import (
    Specifier,
    declarations_beside,
    is_relative,
    relative,
    specifiers,
)
from neovain.references.project import Project
from neovain.store.paths import with_slashes
from neovain.syntax.document import Document
from neovain.syntax.points import TextEdit

_CONFIGS = r"(?:package|[jt]sconfig[\w.-]*|deno)\.jsonc?"
_PATH = r'(?<=[" ])[\w.@-]+(?:/[\w.@-]+)*(?=[" ]|/[*"])(?!":)'
_PATH_KEYS = ("files", "include", "exclude", "references", "workspaces", "rootDir", "baseUrl")
_NOT_DEEPER = r"(?<!\w/)"
_OTHERS = (".json", ".jsonc", ".html", ".yml", ".yaml", ".toml", ".sh", "Makefile", "Dockerfile")


class Relocation:
    """The new paths of some files, and of each folder all of whose files go to one place."""

    def __init__(self, project: Project, paths: dict[str, str]) -> None:
        self.files, self._folders = paths, dict[str, str]()
        for old, new in paths.items():
            while os.path.basename(old) == os.path.basename(new) and old != new:
                old, new = os.path.dirname(old), os.path.dirname(new)
                self._folders[old] = new
        left = {os.path.dirname(path) for path in project.paths() if path not in paths}
        for folder in {each for path in left for each in (path, *_folders_above(path))}:
            self._folders.pop(folder, None)
        self._folders.pop(project.root, None)

    def of(self, path: str) -> str:
        if path in self.files or os.path.isfile(path):
            return self.files.get(path, path)
        folder = next((e for e in (path, *_folders_above(path)) if e in self._folders), None)
        return self._folders[folder] + path[len(folder) :] if folder else path


def rename_files(
    project: Project, paths: dict[str, str], broken_paths: list[Diagnostic]
) -> Callable[[], None]:
    """Note what each specifier leads to. The result makes it lead there again."""
    old, relocation = Modules(project), Relocation(project, paths)
    found = {(document, each): target for document, each, target in old.importers(paths)}
    for document in filter(None, map(project.document, set(old.sources) & paths.keys())):
        for each in specifiers(document):
            if is_relative(each.text) or each.use == "url":
                found[document, each] = _target(old, document, each)
    configs = [(each, [*_config_edits(old, each, relocation)]) for each in _configs(project)]

    def repair() -> None:
        for document, edits in configs:
            if edits:
                document.change(edits)
        new, changes, doubtful = Modules(project), defaultdict(list), []
        for (document, each), target in found.items():
            text = _respelled(new, document, each, target, relocation.of(target))
            if text != each.text and each.use != "other":
                changes[document].append(each.replaced(text))
            elif text != each.text and (os.path.lexists(target) or re.search(r"\$\{|\*", text)):
                doubtful.append(f"{document.name}:{each.start[0] + 1}")
        for document, edits in changes.items():
            document.change(edits)
        beside = (declarations_beside(path) for path in paths)
        doubtful += [project.name_of(path) for path in beside if project.exists(path)]
        doubtful += [place for path in paths for place in built_paths(new, path)]
        if doubtful := [*dict.fromkeys([*doubtful, *_left(new, paths)])]:
            message = f"check the paths at {a_few(doubtful)}, which may mean what was moved"
            broken_paths.append(Diagnostic("warning", "still_used", message))

    return repair


def _target(modules: Modules, document: Document, specifier: Specifier) -> str:
    """A file that is yet to be built is where the specifier says."""
    if specifier.use != "url" and (path := modules.resolve(document.path, specifier.text)):
        return path
    return os.path.normpath(os.path.join(os.path.dirname(document.path), specifier.text))


def _respelled(modules: Modules, document: Document, old: Specifier, was: str, target: str) -> str:
    if old.use == "url":
        text = relative(document.path, target) + ("/" if old.text.endswith("/") else "")
        return text if is_relative(old.text) else text.removeprefix("./")
    if _target(modules, document, old) == target:
        return old.text
    return modules.respelled(old.text, was, document.path, target)


def _folders_above(path: str) -> Iterator[str]:
    while (folder := os.path.dirname(path)) != path:
        yield (path := folder)


def _configs(project: Project) -> Iterator[Document]:
    paths = project.paths([".json", ".jsonc"])
    own = (path for path in paths if re.fullmatch(_CONFIGS, os.path.basename(path)))
    return filter(None, map(project.document, own))


def _config_edits(modules: Modules, config: Document, relocation: Relocation) -> Iterator[TextEdit]:
    """The paths in a package.json or a tsconfig.json that have to change."""
    folder, new_folder = map(os.path.dirname, (config.path, relocation.of(config.path)))
    content = modules.configs.read(config.path)
    options = [content, content.get("compilerOptions")]
    listed = {
        *strings_in([e.get(key) for e in options if isinstance(e, dict) for key in _PATH_KEYS])
    }
    for row, line in enumerate(config.lines):
        for word in re.finditer(_PATH, line):
            if line[: word.start()].endswith('"name": "'):
                continue
            old = os.path.normpath(os.path.join(folder, word[0]))
            is_path = "/" in line[word.start() : word.end() + 1] or word[0] in listed
            if os.path.isfile(old) or (is_path and os.path.isdir(old)):
                new = with_slashes(os.path.relpath(relocation.of(old), new_folder))
                if new != with_slashes(os.path.normpath(word[0])):
                    text = f"./{new}" if word[0].startswith("./") else new
                    yield (row, word.start()), (row, word.end()), text


def _left(modules: Modules, paths: dict[str, str]) -> Iterator[str]:
    """Where a config, a page or a string may still mean an old path."""
    project = modules.project
    others = [path for path in project.paths(_OTHERS) if "lock" not in os.path.basename(path)]
    tails: defaultdict[str, set[str]] = defaultdict(set)
    for old, new in paths.items():
        tail = "/".join(with_slashes(os.path.relpath(old, project.root)).split("/")[-2:])
        is_kept = with_slashes(new).endswith(f"/{tail}")
        tails[tail.partition("/")[0]].add(
            rf"(?<![\w-]){_NOT_DEEPER * is_kept}{re.escape(tail)}(?![\w.])"
        )
    for word, patterns in tails.items():
        pattern = re.compile("|".join(patterns))
        for document in [*project.spelling(word, others), *modules.spelling(word)]:
            rows = {row for row in document.rows_with(word) if pattern.search(document.lines[row])}
            for row in sorted(rows):
                if not (document.path in modules.sources and _is_followed(document, row)):
                    yield f"{document.name}:{row + 1}"


def _is_followed(document: Document, row: int) -> bool:
    """Or it is a comment, which nothing follows."""
    if re.match(r"\s*(?:/[/*]|\*)", document.lines[row]):
        return True
    return any(each.start[0] == row and each.use != "other" for each in specifiers(document))

"""How a file writes its imports, or else how the files near it do."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, pairwise

from neovain.messages.errors import EditFailed
from neovain.references.languages.python.imports import Import
from neovain.references.languages.python.modules import Module, Modules, module_of
from neovain.references.languages.python.moves.layout.specs import Spec, name_key
from neovain.store.paths import is_under
from neovain.syntax.document import Document, per_text
from neovain.syntax.formatter_settings import RUFF, line_length, setting, settings_text

FUTURE, STANDARD, THIRD_PARTY, OWN, RELATIVE = range(5)

_NEIGHBOURS = 12


class Habits:
    def __init__(self, modules: Modules, document: Document, *examples: Document) -> None:
        """`examples` count next after the file itself."""
        self.modules, self.document, self._examples = modules, document, examples

    def section(self, spec: Spec) -> int:
        top = spec.source.partition(".")[0]
        if spec.level or top == "__future__":
            return RELATIVE if spec.level else FUTURE
        if top in sys.stdlib_module_names:
            return STANDARD
        return OWN if self.modules.find(self.document.path, top) else THIRD_PARTY

    @cached_property
    def line_length(self) -> int:
        return line_length(self._settings)

    @cached_property
    def has_one_name_a_line(self) -> bool:
        def vote(document: Document) -> int:
            plain = [(source, rest) for source, rest in _froms(document) if " as " not in rest]
            repeats = sum(count - 1 for count in Counter(source for source, _ in plain).values())
            return repeats - sum("," in rest or "(" in rest for _, rest in plain)

        is_set = setting(self._settings, "force[-_]single[-_]line", "[Tt]rue")
        return bool(is_set) or self._first_vote(vote) > 0

    @cached_property
    def joins_aliases(self) -> bool:
        is_set = setting(self._settings, "combine[-_]as[-_]imports", "[Tt]rue")
        return bool(is_set) or any(" as " in r and "," in r for _, r in _froms(self.document))

    @cached_property
    def orders_by_type(self) -> bool:
        def vote(document: Document) -> int:
            names = [
                Spec(s, n)
                for s, rest in _froms(document)
                for n in re.findall(r"(?:^|, *)(\w+)", rest)
            ]
            pairs = [(one, other) for one, other in pairwise(names) if one.source == other.source]
            return sum(
                (name_key(one) < name_key(other))
                - (name_key(one, by_type=False) < name_key(other, by_type=False))
                for one, other in pairs
            )

        return (
            not setting(self._settings, "order[-_]by[-_]type", "[Ff]alse")
            and self._first_vote(vote) >= 0
        )

    @cached_property
    def mixes_forms(self) -> bool:
        return bool(setting(self._settings, "force[-_]sort[-_]within[-_]sections", "[Tt]rue"))

    @cached_property
    def is_relative(self) -> bool:
        own = self.modules.name_of(module_of(self.document.path)).partition(".")[0]

        def vote(document: Document) -> int:
            tops = [source.partition(".")[0] for source, _ in _froms(document)]
            plain = sum(line.startswith(f"import {own}.") for line in document.lines)
            return tops.count("") - tops.count(own) - plain

        return self._first_vote(vote) > 0

    def source(self, module: Module, like: Import | None = None) -> str:
        """What follows `from`. It is relative if `like` is, or with none if that is the habit."""
        relative = self.relative(module)
        if relative and (like.level if like else self.is_relative):
            return relative
        if name := self.absolute(module) or relative:
            return name
        name = self.modules.project.name_of(module.path)
        hint = "choose a path in a package, made of names that Python can import"
        raise EditFailed("bad_target", f"{self.document.name} could not import {name}", hint)

    def module_spec(self, module: Module, like: Import | None = None) -> Spec:
        """`from package import module`, or `import module` where there is no package."""
        source = self.source(module, like)
        if not source.strip("."):  # it is one of the file's own packages
            package, name = os.path.split(module.path)
            is_inner = self.modules.is_package(package)
            source = f"{source}.{name}" if is_inner else self.absolute(module) or name
        dots = source[: len(source) - len(source.lstrip("."))]
        package, _, name = source.removeprefix(dots).rpartition(".")
        return Spec(dots + package, name) if dots or package else Spec(name)

    def absolute(self, module: Module) -> str | None:
        """A dotted name by which the file does get that module."""
        modules, path = self.modules, self.document.path
        folder, name = os.path.split(module.path)
        if not modules.exists(module) and modules.is_package(folder):
            package = self.absolute(Module(folder))
            return package and f"{package}.{name}"
        roots = [modules.root_of(module, path), *modules.roots(path)]
        names = [
            os.path.relpath(module.path, root).replace(os.sep, ".")
            for root in roots
            if root != module.path and is_under(module.path, root)
        ]
        names = [name for name in names if is_dotted_name(name)]
        found = next((name for name in names if modules.find(path, name) == module), None)
        return found or next((n for n in names if module in modules.guesses(path, n)[:1]), None)

    def relative(self, module: Module) -> str | None:
        folder = os.path.dirname(self.document.path)
        common = os.path.commonpath([folder, module.path])
        if not (self.modules.is_package(common) or self._reaches_up_to(common)):
            return None
        name = module.path[len(common) + 1 :].replace(os.sep, ".")
        if name and not is_dotted_name(name):
            return None
        return "." * (1 + folder[len(common) :].count(os.sep)) + name

    def _reaches_up_to(self, common: str) -> bool:
        """Whether a folder with no `__init__` is a package all the same."""
        root = self.modules.root_of(module_of(self.document.path))
        has_relative = any(source.startswith(".") for source, _ in _froms(self.document))
        is_own = common == os.path.dirname(self.document.path)
        return (common != root and is_under(common, root)) or (is_own and has_relative)

    def _first_vote(self, vote: Callable[[Document], int]) -> int:
        own = next(filter(None, map(vote, (self.document, *self._examples))), 0)
        if own:
            return own
        votes = map(vote, islice(self._neighbours(), _NEIGHBOURS))
        return sum((each > 0) - (each < 0) for each in votes)

    def _neighbours(self) -> Iterator[Document]:
        project, folder = self.modules.project, os.path.dirname(self.document.path)
        paths = project.paths([".py"])
        near = [path for path in paths if os.path.dirname(path) == folder]
        near += [path for path in paths if os.path.dirname(path) == os.path.dirname(folder)]
        return filter(None, map(project.document, near))

    @cached_property
    def _settings(self) -> str:
        return settings_text(os.path.dirname(self.document.path), RUFF, self.modules.project.root)


def is_dotted_name(name: str) -> bool:
    from keyword import iskeyword

    return all(part.isidentifier() and not iskeyword(part) for part in name.split("."))


@per_text
def _froms(document: Document) -> list[tuple[str, str]]:
    """The module and the rest of each unindented `from` line. It spares parsing the file."""
    lines = (document.lines[row] for row in document.rows_with("from "))
    found = (re.match(r"from ([\w.]+) import ([^#]*)", line) for line in lines)
    return [(each[1], each[2]) for each in found if each and each[1] != "__future__"]

"""Which classes inherit from which. The text is searched first, so that few files are parsed."""

import re
from collections import defaultdict
from collections.abc import Iterable

from neovain.references.languages.python.definitions import Class, classes_of
from neovain.references.languages.python.identifiers import identifiers
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.origins import Outside
from neovain.references.languages.python.scopes import global_variable
from neovain.references.languages.python.texts import Texts
from neovain.references.languages.python.values import Values
from neovain.system.deadline import checkpoint

# Each starts with plain text, which makes a search many times quicker.
_HEADER = r"class +(\w+) *(?:\[[^\n]*?\])?\(((?:[^:#]|#.*+){1,2000}?)\) *:"
_IMPORTED_AS = r" as ([A-Z_]\w*)"
_ASSIGNED = r" = ([\w.]*[A-Z]\w*)(?:\[.*\])?\n"
_FEW_NAMES = 20


class Hierarchy:
    def __init__(self, values: Values, texts: Texts) -> None:
        self.values, self._modules, self._texts = values, values.origins.modules, texts
        self._unread = dict.fromkeys(texts.by_path)
        self._heirs: dict[str, list[tuple[str, str, bool]]] = defaultdict(list)
        """By a word: the classes that have it among their bases, with their files, and aliases."""
        self._descendants: dict[tuple[Class, bool], list[Class]] = {}
        self._relatives: dict[Class, set[Class]] = {}

    def descendants(self, of: Class, *, only_mixed: bool = False) -> list[Class]:
        """`only_mixed` asks for those with several bases."""
        if (of, only_mixed) in self._descendants:
            return self._descendants[of, only_mixed]
        names, seen, found = [of.name], {of.name}, []
        for name in names:
            texts = self._texts
            self._read(texts.paths_with(name) if len(names) < _FEW_NAMES else [*self._unread])
            for heir, path, is_mixed in [*self._heirs[name]]:
                names += [] if heir in seen else [heir]
                seen.add(heir)
                if path and (is_mixed or not only_mixed):
                    found += self._classes(path, heir)
        heirs = [c for c in dict.fromkeys(found) if c != of and of in self.values.ancestors(c)]
        return self._descendants.setdefault((of, only_mixed), heirs)

    def relatives(self, of: Class) -> set[Class]:
        """Its ancestors, and the classes that it is mixed with in some descendant."""
        if of not in self._relatives:
            lowest = [of, *self.twins(of), *self.descendants(of, only_mixed=True)]
            self._relatives[of] = {a for each in lowest for a in self.values.ancestors(each)}
        return self._relatives[of]

    def are_related(self, one: Class, other: Class) -> bool:
        """Whether one object can be an instance of both."""
        return other in self.relatives(one) or one in self.values.ancestors(other)

    def family(self, start: Iterable[Class], among: Iterable[Class]) -> list[Class]:
        """Those that a chain of such relations leads to."""
        found = [*dict.fromkeys(start)]
        rest = [each for each in among if each not in found]
        for each in found:
            related = dict.fromkeys(other for other in rest if self.are_related(each, other))
            rest = [other for other in rest if other not in related]
            found += related
        return found

    def outside_bases(self, of: Class) -> list[Outside]:
        related = sorted(self.relatives(of), key=lambda each: (each.document.path, each.name))
        bases = (base for each in related for base in self.values.bases(each))
        return [*dict.fromkeys(base for base in bases if isinstance(base, Outside))]

    def twins(self, of: Class) -> list[Class]:
        """The same class in a stub, or in the other arm of an `if`."""
        if of not in classes_of(global_variable(of.document, of.name)):
            return []
        documents = self._modules.documents(module_of(of.document.path))
        return [c for each in documents for c in classes_of(global_variable(each, of.name))]

    def _classes(self, path: str, name: str) -> list[Class]:
        document = self._modules.project.document(path)
        parents = (node.parent for node in identifiers(document, name)) if document else ()
        return [
            Class(document, p) for p in parents if document and p and p.type == "class_definition"
        ]

    def _read(self, paths: list[str]) -> None:
        found = self._heirs
        for path in (each for each in paths if each in self._unread):
            checkpoint()
            del self._unread[path]
            text = self._texts.by_path[path]
            for name, bases in re.findall(_HEADER, text):
                for word in set(re.findall(r"\w+", bases)):
                    found[word].append((name, path, "," in bases))
            for alias in re.finditer(_IMPORTED_AS, text):
                before = text[max(alias.start() - 100, 0) : alias.start()].split()
                found[before[-1].strip("(") if before else ""].append((alias[1], "", False))
            for alias in re.finditer(_ASSIGNED, text):
                name = (
                    text[text.rindex("\n", 0, alias.start()) : alias.start()]
                    .partition(":")[0]
                    .strip()
                )
                found[alias[1].rpartition(".")[2]].append((name, "", False))

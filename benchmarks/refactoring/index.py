"""A project's files as they were released, and which of their definitions belong together."""

from collections import Counter, defaultdict
from functools import cached_property
from posixpath import dirname

from refactoring import python_source, tree_source
from refactoring.source import MEMBERS, Source

SUFFIXES = {
    "python": (".py", ".pyi"),
    "typescript": (".ts", ".tsx", ".js"),
    "javascript": (".js", ".ts"),
    "go": (".go",),
}


def read(language, path, text):
    """A file of another language is all prose, and so is one that does not parse."""
    if path.endswith(SUFFIXES[language]):
        try:
            return (python_source if language == "python" else tree_source).read(path, text)
        except (SyntaxError, ValueError):
            pass
    source = Source(path)
    source.add_prose(text, 1)
    return source


class Index:
    def __init__(self, copy):
        self.language = language = copy.project.language
        self.texts = {path: copy.read(path) for path in copy.files()}
        self.code = [path for path in self.texts if path.endswith(SUFFIXES[language])]
        self.sources = {path: read(language, path, self.texts[path]) for path in self.code}
        self.definitions = [d for source in self.sources.values() for d in source.definitions]
        self.named = defaultdict(list)
        for definition in self.definitions:
            self.named[definition.name].append(definition)
        self.words = Counter()
        for source in self.sources.values():
            self.words.update(source.words)

    def lines(self, paths):
        return sum(self.texts[path].count("\n") for path in paths)

    def source(self, path):
        return self.sources.get(path) or read(self.language, path, self.texts.get(path, ""))

    def family(self, target):
        """The keys of the definitions that must share the target's name."""
        namesakes = self.named[target.name]
        if target.kind in MEMBERS:
            return self.overrides(target)
        if target.kind == "parameter":
            function = target._replace(names=target.names[:-1])
            return {(path, (*names, target.name)) for path, names in self.overrides(function)}
        return {target.key} | {d.key for d in namesakes if self.is_twin(d, target)}

    def is_twin(self, one, other):
        """A fallback for an import, a stub, or Go's version for another platform."""
        if one.names != other.names:
            return False
        is_imported = one.name in self.sources[one.path].imported
        is_stub = one.path.partition(".")[0] == other.path.partition(".")[0]
        return is_imported or is_stub or self.unit(one.path) == self.unit(other.path)

    def unit(self, path):
        """Where a type's methods may be."""
        return dirname(path) if self.language == "go" else path

    def overrides(self, member):
        """Members of its name are joined where some class inherits from both their classes."""
        keys = defaultdict(set)
        for namesake in self.named[member.name]:
            if namesake.kind not in ("parameter", "local"):
                keys[self.unit(namesake.path), namesake.names[:-1]].add(namesake.key)
        joined, size = {(self.unit(member.path), member.names[:-1])}, 0
        while size != len(joined):
            size = len(joined)
            for lineage in self.lineages.values():
                if lineage & joined:
                    joined |= lineage & keys.keys()
        return {member.key}.union(*(keys[owner] for owner in joined))

    @cached_property
    def lineages(self):
        """Each class with all its ancestors. A base is any class of that name, a near one first."""
        classes = defaultdict(set)
        for definition in self.definitions:
            if definition.kind == "class":
                classes[definition.name].add((self.unit(definition.path), definition.names))
        parents = defaultdict(set)
        for path, source in self.sources.items():
            for names, bases in source.bases.items():
                own = self.unit(path), names
                for base in bases:
                    others = classes[base] - {own}
                    parents[own] |= {c for c in others if c[0] == own[0]} or others
        lineages = {own: ancestors(own, parents) for own in set().union(*classes.values())}
        return self.with_interfaces(lineages)

    def with_interfaces(self, lineages):
        """A Go type implements each interface whose methods it has."""
        declared = defaultdict(set)
        for definition in self.definitions:
            if definition.kind == "method":
                declared[self.unit(definition.path), definition.names[:-1]].add(definition.name)
        methods = {
            own: {name for ancestor in lineage for name in declared[ancestor]}
            for own, lineage in lineages.items()
        }
        interfaces = {
            (self.unit(path), names)
            for path, source in self.sources.items()
            for names in source.interfaces
        } & methods.keys()
        return {
            own: lineage | {i for i in interfaces if methods[i] <= methods[own]}
            for own, lineage in lineages.items()
        }


def ancestors(start, parents):
    found, pending = set(), [start]
    while pending:
        found.add(current := pending.pop())
        pending += parents[current] - found
    return found

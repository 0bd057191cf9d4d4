"""What the benchmark knows of a file. None of it comes from neovain's own analysis."""

from collections import Counter, defaultdict
from typing import NamedTuple

MEMBERS = ("method", "field")


class Definition(NamedTuple):
    path: str
    names: tuple[str, ...]
    """From the outermost enclosing definition to its own."""
    kind: str
    """function, class, method, field, constant, parameter or local"""
    line: int
    """Of its name."""
    lines: range
    """Of a function or a method: from its decorators to its end."""

    @property
    def name(self):
        return self.names[-1]

    @property
    def key(self):
        """The same for overloads, and for repeated assignments."""
        return self.path, self.names


class Source:
    def __init__(self, path):
        self.path = path
        self.is_damaged = False
        """The grammar has a gap there, so its definitions cannot be relied on."""
        self.definitions = []
        self.bases = defaultdict(list)
        """For the names of each class, the last word of each of its bases."""
        self.interfaces = set()
        """The names of those that a type implements without saying so."""
        self.imported = set()
        self.outer = defaultdict(set)
        """For the names of each function, the variables that it assigns but does not own."""
        self.words = Counter()
        """How often each identifier occurs."""
        self.prose = []
        """Each line of a comment, or of a string that is text, with its number."""

    def define(self, names, kind, line, lines=range(0)):
        self.definitions.append(Definition(self.path, names, kind, line, lines))

    def add_prose(self, text, first_line):
        self.prose += enumerate(text.split("\n"), first_line)

"""What the block algorithm needs to know about a language. The tables are in `languages/`."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from neovain.errors import UsageError
from neovain.system.deadline import checkpoint

if TYPE_CHECKING:
    from tree_sitter import Node, Parser, Range, Tree

    Namer = Callable[[Node], str | None]

MAX_DEPTH = 100

_CHUNK_BYTES = 4096


def too_deep(name: str) -> UsageError:
    message = f"{name} nests blocks over the limit of {MAX_DEPTH} levels"
    return UsageError("limit", message, "edit it with :Replace or Vim steps")


class Language:
    """Kinds are tree-sitter node types, separated by spaces.

    A definition's kind may be followed by `:PATH`, the fields or child kinds that lead to its
    name, joined by `/`. The default is `:name`.
    """

    def __init__(
        self,
        name: str,
        *,
        grammar: str | None = None,
        functions: str = "",
        types: str = "",
        values: str = "",
        keys: str = "",
        namers: "dict[str, Namer] | None" = None,
        regrouped: "dict[str, Callable[[Node], list[Node]]] | None" = None,
        wrappers: str = "",
        prefixes: str = "",
        bodies: str = "",
        lists: str = "",
        headed: str = "",
        transparent: str = "",
        arms: str = "",
        ignored: str = "",
        envelopes: str = "",
        numbered: str = "",
        header: str = "",
        spaced: str = "",
        gaps: tuple[int, int] = (1, 1),
        docstring: str = "",
        method: str = "",
        filler: str = "",
        opening: str = "",
        closers: dict[str, str] | None = None,
        trailing_comma: bool = False,
        is_data: bool = False,
        has_macros: bool = False,
        has_braces: bool = False,
        is_too_deep: Callable[[bytes], bool] = lambda _: False,
    ) -> None:
        self.name = name
        self.grammar = grammar or f"tree_sitter_{name}.language"
        self.functions = _paths(functions)
        """Anonymous ones too: what is assigned inside a function is no definition."""
        self.types = _paths(types)
        self.values = _paths(values)
        """Constants, variables and fields."""
        self.keys = _paths(keys)
        """Entries of a mapping. Their names may hold dots."""
        self.namers = namers or {}
        """For kinds whose name no path can give."""
        self._regrouped = regrouped or {}
        self.wrappers = set(wrappers.split())
        """Hold a definition as their last child, as `export` does."""
        self.prefixes = set(prefixes.split())
        """Siblings that belong to what follows them, as attributes do."""
        self.lists = set(lists.split())
        """Bodies whose members are separated by commas."""
        self.headed = set(headed.split())
        """Statements that are their own body, below their first line."""
        self.bodies = {*bodies.split(), *self.lists, *self.headed}
        self.transparent = set(transparent.split())
        """Their children count as members of the body around them."""
        self.arms = set(arms.split())
        """Stand among members but belong to the body's owner, as `#else` does."""
        self.ignored = set(ignored.split())
        self.envelopes = set(envelopes.split())
        """If a file holds just one of these, its inside is the top level."""
        self.numbered = set(numbered.split())
        """Bodies whose members are named by position."""
        self.header = header
        """A regex for the first line of an import or the like."""
        self.spaced = spaced
        """A regex for the first line of a block set off by blank lines; else any long block is."""
        self.gaps = gaps
        """Blank lines around such a block, at the top level and below, if the file shows none."""
        self.docstring = docstring
        """A regex for the start of a body's leading string."""
        self.method = method
        """A regex for the start of a method, where methods stand outside their type."""
        self.filler = filler
        """The statement for a body that may not be empty."""
        self.opening = opening
        """A regex for the line that a new file needs as well."""
        self.closers = closers or {}
        """For `:Wrap`: a regex for a head, and the line that closes it."""
        self.trailing_comma = trailing_comma
        self.is_data = is_data
        self.has_braces = has_braces
        self.has_macros = has_macros
        """Where the grammar fails, `macros/` reads the file."""
        self.is_too_deep = is_too_deep
        """For a grammar that crashes on deep nesting, and so must not be given it."""

    def children(self, node: "Node") -> "list[Node]":
        """As the grammar has them, unless the table regroups those of this kind."""
        regroup = self._regrouped.get(node.type)
        return regroup(node) if regroup else node.children

    def holds_members(self, node: "Node") -> bool:
        return (
            node.type in self.bodies
            or node.type in self.transparent
            or node.type == "section"
            or not node.parent
        )

    def parse(
        self,
        source: bytes,
        name: str = "the text",
        earlier: "Tree | None" = None,
        ranges: "list[Range] | None" = None,
    ) -> "Tree":
        """The parser is fed in chunks, so that a call can be stopped between two of them."""
        if self.is_too_deep(source):
            raise too_deep(name)

        stops: list[BaseException] = []
        is_parsing = True

        def read(offset: int, _: object) -> bytes:
            """Also gives nodes their text, later. The parser cannot pass an exception on."""
            try:
                if is_parsing and not stops:
                    checkpoint()
            except BaseException as stop:
                stops.append(stop)
            return b"" if stops else source[offset : offset + _CHUNK_BYTES]

        parser = self.parser()
        if ranges:
            parser.included_ranges = ranges
        tree = parser.parse(read, earlier) if earlier else parser.parse(read)
        is_parsing = False
        if stops:
            raise stops[0]
        return tree

    @cached_property
    def parser(self) -> "Callable[[], Parser]":
        """Makes a parser; one cannot be shared between threads."""
        import tree_sitter

        module, _, function = self.grammar.partition(".")
        grammar = tree_sitter.Language(getattr(import_module(module), function)())
        return lambda: tree_sitter.Parser(grammar)


def _paths(table: str) -> dict[str, str]:
    entries = [entry.partition(":") for entry in table.split()]
    return {kind: path or "name" for kind, _, path in entries}

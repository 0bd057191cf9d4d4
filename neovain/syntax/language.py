"""What a language can say about itself: traits in groups, which `Language` brings together.

A kind is a tree-sitter node type. The defaults, like the kinds that shared code names, are
conventions that several grammars follow.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import TYPE_CHECKING, Literal

from neovain.messages.errors import UsageError
from neovain.syntax.checkers import Checker
from neovain.syntax.nodes import Node, is_comment
from neovain.syntax.scope_traits import ModuleTraits, ScopeTraits, TypeTraits
from neovain.system.deadline import checkpoint

if TYPE_CHECKING:
    from tree_sitter import Parser, Range, Tree

    from neovain.syntax.formats import Format

WordRole = Literal["name", "text", "other"]
"""Text is comments and strings. Other is a keyword, an escape or part of a longer name."""
LABEL = r"\s*(?!(?:default|public|protected|private)\b)\w+:;?\s*(?://.*)?"

Written = tuple[int, int, str, bool]
"""Code that `:Rewrite` wrote: its offsets, the kind that it had, and whether it is a capture."""

MAX_DEPTH = 100
_CHUNK_BYTES = 4096


def too_deep(name: str) -> UsageError:
    message = f"{name} nests blocks over the limit of {MAX_DEPTH} levels"
    return UsageError("limit", message, "edit it with :Replace or Vim steps")


def words(text: str = "") -> frozenset[str]:
    return frozenset(text.split())


def paths(text: str = "") -> dict[str, str]:
    """Read `KIND:PATH` words. PATH leads to a name, as `follow` takes it; by default `name`."""
    entries = [entry.partition(":") for entry in text.split()]
    return {kind: path or "name" for kind, _, path in entries}


class StructureTraits:
    """Which nodes are definitions, and which hold others."""

    functions = paths()
    """Anonymous ones too: what is assigned inside a function is no definition."""
    types = paths()
    values = paths()
    """Constants, variables and fields."""
    keys = paths()
    """Entries of a mapping. Their names may hold dots."""
    namers: Mapping[str, Callable[[Node], str | None]] = {}
    """For kinds whose name no path can give."""
    wrappers = words()
    """Hold a definition as their last child, as a decorator does."""
    exports = words()
    """Wrappers that make a definition public."""
    prefixes = words()
    """Siblings that belong to what follows them, as attributes do."""
    bodies = words()
    """Their children are members. So are those of `lists` and `headed`."""
    lists = words()
    """Bodies whose members are separated by commas."""
    headed = words()
    """Statements that are their own body, below their first line."""
    numbered = words()
    """Bodies whose members are named by position."""
    text_bodies = words()
    """Bodies that hold lines of text, and no members."""
    markup = words()
    """Elements that stand in code as values."""
    openers = words("{ [ ( do then")
    closers = words("} ] ) end #endif")
    transparent = words()
    """Their children count as members of the body around them."""
    arms = words()
    """Stand among members but belong to the body's owner, as `#else` does."""
    ignored = words()
    envelopes = words()
    """If a file holds just one of these, its inside is the top level."""
    grouped = words()
    """Members that lean on the keyword of their group, and so cannot leave it."""
    array_tables = words()
    """Tables that own those below them whose names start with theirs."""
    extension = ""
    """The first word in the name of a block that adds members to a type."""
    is_data = False
    has_values = False
    """It is a format of keys and values, which `format` reads."""
    is_prose = False
    """Indent means nothing, and every word counts as a name."""
    has_tables = False
    """A `[table]` takes in every key below it."""
    has_enum_members = False
    """An enum keeps fields and methods in an arm below its constants."""
    prototype = ""
    """The member of a function that is given the methods of its instances."""
    has_overloads = False
    """Functions may share a name if their signatures differ."""
    visibility = ""
    """A regex for a line that says who may use the members below it. Its group is the word."""
    private_types = "(?!)"
    """A regex for the first line of a type whose members are private until such a line."""
    has_bare_types = False
    """`name {` starts a definition, with no keyword."""
    has_labels = False
    """Its labels, for `goto`, stand left of the code."""
    has_macros = False
    """Where the grammar fails, `fallback/macros/` reads the file."""

    def children(self, node: Node) -> list[Node]:
        """Give a body's children, regrouped if the grammar has them wrong."""
        return node.children

    def format(self) -> "Format":
        raise NotImplementedError

    def definition_in(self, statement: Node) -> Node | None:
        """Find a definition that a statement holds, where `wrappers` cannot say so."""
        return None

    def is_arm(self, body: Node) -> bool:
        return body.type in self.arms

    def sections(self, root: Node) -> list[Node]:
        """Give the members of a file of prose, nested by their headings."""
        return root.children

    def headings(self, root: Node) -> Iterable[tuple[int, int]]:
        """Give the row and the level of each."""
        return ()


class LayoutTraits:
    """How code is written, so that a verb can write it the same way."""

    header = ""
    """A regex for the first line of an import or the like."""
    has_block_scopes = True
    """Whether a name that is defined under an `if` is known only there."""
    main_guard = ""
    """A regex for the statement that runs a file as a program. New code goes above it."""
    spaced = ""
    """A regex for the first line of a block set off by blank lines; else any long block is."""
    gaps = (1, 1)
    """Blank lines around such a block, at the top level and below, if the file shows none."""
    tight = words()
    """Bodies, besides lists, that have no blank lines."""
    indent = ""
    """One level, if the file shows none and the language has only one way."""
    docstring = ""
    """A regex for the start of a body's leading string."""
    method = ""
    """A regex for the start of a method, where methods stand outside their type."""
    filler = ""
    """The statement for a body that may not be empty."""
    empty_bodies: Mapping[str, str] = {}
    """What stands for a body of each kind once its last member is gone."""
    opening = ""
    """A regex for the line that a new file needs as well."""
    opening_names_folder = True
    closing_lines: Mapping[str, str] = {}
    """For `:Wrap`: a regex for a head, and the line that closes it."""
    formatter = ""
    """The module of `edits/formatting/` that wraps its lines."""
    trailing_comma = False
    has_braces = False

    def separator_after(self, member: str, body: Node) -> str:
        """Give what a member's text needs before another can follow it, outside `lists`."""
        return ""

    def is_preformatted(self, node: Node) -> bool:
        """Whether its indent is content, although it is no string."""
        return False


class NameTraits:
    """Which words are names, and which are text."""

    keywords = words()
    letter = r"\w"
    """A regex for one character of a name."""
    name_ending = ""
    """A regex for what may follow its letters."""
    texts = words("text regex character")
    """Kinds that are text, although their names do not say so."""
    not_strings = words("concatenated_string")
    """Kinds that are no strings, although their names say so."""
    key_tokens = words()
    """Keys, where the grammar has no field `key`."""

    def is_string(self, node: Node) -> bool:
        kind = node.type
        is_named_so = "string" in kind or "heredoc" in kind or "nowdoc" in kind
        return node.is_named and is_named_so and kind not in self.not_strings

    def is_text(self, node: Node) -> bool:
        """Whether this is a comment, a string or prose, or one of their plain pieces."""
        endings = "_text", "_content", "_scalar", "char_literal", "character_literal"
        is_plain = node.type in self.texts or node.type.endswith(endings)
        return is_plain or is_comment(node) or self.is_string(node)

    def is_interpolated(self, text: Node, start: int, end: int, source: bytes) -> bool:
        """Whether a word in a string is code that the grammar does not mark as such."""
        return False

    def token_role(self, token: Node, is_whole: bool) -> WordRole:
        """Judge a word that is in no identifier and no text. It may not be the whole token."""
        return "name" if is_whole and token.is_named else "other"


class ExpressionTraits:
    """For `:Rewrite`: where the grammar's tree is not the language's."""

    operations = words("binary_expression range_expression unary_expression")
    """The grammar may take one for the callee of a call, as in `!ok(y)`."""
    calls = words("call invocation new_expression object_creation")
    """Parts of the names of those kinds that call something."""
    accessors = words("field_expression")
    """Besides the kinds that start with `member_`, these put `:` or `->` before a member."""
    generics = words()
    """A name with type arguments, besides the kinds that start with `generic_`."""
    signatures = words()
    """These are spelled like calls."""
    keyword_assignments = words()
    """These are spelled like assignments, but for the spaces."""
    bare_arguments = words()
    """As a call's only argument, these have no node without the call's parentheses."""
    special_arguments: Mapping[str, bytes] = {}
    """Arguments that are no values, as `*rest` is; each with a regex for what may follow it."""
    macro_mark = b""
    """What ends the name of a macro where it is called."""
    has_parentheses = True

    def tree_to_match(self, source: bytes, root: Node) -> Node:
        """Give a tree with the same offsets, in which code that was left as tokens is parsed."""
        return root

    def is_unparsed_call(self, name: Node) -> bool:
        """Whether a name is called in code that the grammar leaves as tokens."""
        return False

    def needs_parentheses(self, root: Node, source: bytes, written: Written) -> bool:
        """Whether the grammar accepts code in a place where the language does not."""
        return False

    def calls_line_above(self, root: Node, start: int, end: int) -> bool:
        """Whether parentheses that were put around these bytes became a call."""
        return False


class CheckTraits:
    """How to tell an error in the text from a gap in the grammar."""

    accepts_any_text = False
    strict: Literal["always", "in edits", "never"] = "always"
    """When every error counts. A whole new file is likelier than an edit to meet a gap."""
    grammar_gaps: Mapping[str, str] = {}
    """Regexes for valid code that the grammar rejects, each with a spelling that it accepts."""
    stand_ins: Mapping[bytes, bytes] = {}
    """The same for gaps that would spoil the whole tree. Each byte of the regex's last group is
    read as the byte given, so that every node keeps its place."""
    dialect = ""
    """A regex for the mark of a template or the like. Such text is not checked."""
    code_opening = ""
    """What must stand before statements, if they are to be read as code."""

    def checker(self) -> Checker | None:
        """Give a checker that knows more than the grammar, if there is one."""
        return None


class Language(
    StructureTraits,
    LayoutTraits,
    NameTraits,
    ScopeTraits,
    TypeTraits,
    ModuleTraits,
    ExpressionTraits,
    CheckTraits,
):
    """A language's files and its grammar. It overrides those traits whose defaults do not fit."""

    suffixes: Sequence[str] = ()
    """The usual one first."""
    interpreters: Sequence[str] = ()
    """As a `#!` line names them, less any version."""
    filetypes: Sequence[str] = ()
    """What Vim calls it, if not by its name."""
    grammar = "tree_sitter_{name}.language"
    """The module and the function that give it."""
    family: Sequence[str] = ()
    """The languages whose files use each other's names, if any; the first names the family."""

    def __init__(self) -> None:
        self.name = re.sub(r"\B(?=[A-Z])", "_", type(self).__name__).lower()
        self.family = self.family or [self.name]
        self.bodies |= self.lists | self.headed

    def is_label(self, line: str) -> bool:
        return self.has_labels and bool(re.fullmatch(LABEL, line))

    def is_too_deep(self, source: bytes) -> bool:
        """For a grammar that crashes on deep nesting, and so must not be given it."""
        return False

    def parse(
        self,
        source: bytes,
        name: str = "the text",
        earlier: "Tree | None" = None,
        ranges: "list[Range] | None" = None,
    ) -> "Tree":
        """Its nodes give the text of `source`, even where the grammar was shown a stand-in."""
        if self.is_too_deep(source):
            raise too_deep(name)
        tree = self._parse(source, source, earlier, ranges)
        if not (self.stand_ins and tree.root_node.has_error):
            return tree
        shown = source
        for pattern, filler in self.stand_ins.items():
            shown = re.sub(pattern, partial(_filled, filler), shown)
        return tree if shown == source else self._parse(shown, source, None, ranges)

    def _parse(
        self, shown: bytes, source: bytes, earlier: "Tree | None", ranges: "list[Range] | None"
    ) -> "Tree":
        """In chunks, so that a call can be stopped between two of them."""
        stops: list[BaseException] = []
        is_parsing = True

        def read(offset: int, _: object) -> bytes:
            """Also gives nodes their text, later. The parser cannot pass an exception on."""
            try:
                if is_parsing and not stops:
                    checkpoint()
            except BaseException as stop:
                stops.append(stop)
            text = shown if is_parsing else source
            return b"" if stops else text[offset : offset + _CHUNK_BYTES]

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

        package, _, function = self.grammar.format(name=self.name).partition(".")
        grammar = tree_sitter.Language(getattr(_binding(package), function)())
        return lambda: tree_sitter.Parser(grammar)


def _filled(filler: bytes, found: re.Match[bytes]) -> bytes:
    start, end = found.span(found.lastindex or 0)
    return found.string[found.start() : start] + filler * (end - start)


def _binding(name: str) -> ModuleType:
    """Load just a grammar's compiled module, if that has the usual name: its package takes 5 ms."""
    package = find_spec(name)
    spec = package and PathFinder.find_spec(f"{name}._binding", package.submodule_search_locations)
    if not (spec and spec.loader):
        return import_module(name)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module

"""What a language says of its scopes, types and modules, for references/cautious/.

A trait of places is a list of patterns. A pattern gives the nodes above a name, outermost first
and joined by `/`: `for_statement/range_clause.left`. Its first node is called its top.

    a|b         a node of either kind; `*` is any kind
    a[x|y]      that has a child of such a kind, or such a field
    a[~x|y]     whose first child is spelled so
    a.x         that holds the next node in its field x
    a^, a$      that holds it as its first, or its last, named child
    a<x, a>x    that holds it after, or before, a token x
    **          any number of the nodes in `nested`
    =a, ~x      the name itself: its kind, or a regex for its start
"""

from collections.abc import Mapping, Sequence
from typing import Literal

from neovain.syntax.nodes import Node

KeyRole = Literal["key", "shorthand", "field"]
"""A shorthand, as in `{ size }`, is a key and a variable at once."""


class ScopeTraits:
    """The places that declare a name, and those that use one as something other than a variable."""

    scopes = ""
    """Kinds that hold variables, besides functions."""
    closed_scopes = ""
    """Kinds that hide the variables around them."""
    scope_closers = ""
    """Kinds that end the scope in which they stand, as the `else` of an `if let` does."""
    member_lists = ""
    """Patterns that end in a body which declares members. Its parent is their type."""
    member_scopes = ""
    """Those of them whose members need no receiver, even if the others' do."""
    one_with_body = ""
    """Kinds that see the variables of their body, as `repeat ... until` does."""
    with_receiver = ""
    """Patterns for code whose bare names may be members of any type."""
    nested = ""

    # These declare a name. The first to match counts.
    parameters = "*/parameters"
    """Seen in all of the top."""
    loop_variables = ""
    """Seen in the top, after their value or else in its last child."""
    function_wide = ""
    hoisted = ""
    """Seen in all of the scope around the top. By default, what the outline lists."""
    initialized = ""
    """Seen in that scope after the top, so that their value cannot see them."""
    declared = ""
    """Seen in that scope from the name on."""
    captured = ""
    """These stand for what the name means outside their scope, and bring that in."""
    implicit = ""
    """These declare a variable unless one is in sight."""
    globals = ""
    """The same, for the whole program."""
    imports = ""
    aliased = ""
    """Names in an import that it does not bring into scope."""
    fields = ""
    """These declare a member too: of their receiver, or else of the type around them."""

    literal_keys = ""
    shorthands = ""
    named_arguments = ""
    unrelated = ""
    """Labels, names of packages and the like, which are never renamed along with anything."""
    misreadings = ""
    """Patterns for what the grammar makes of code that it cannot read, with no error."""
    dots = ". ?."
    """Tokens between a receiver and its member."""
    name_wrappers = ""
    """Patterns for nodes that may stand between such a token and the name."""
    spaces: Mapping[str, str] = {"type": "=type_identifier"}
    """Names in different spaces never meet. By default a declaration is a `value`, and a use is a
    `value` or a `type`."""

    key_separator = ": "
    redeclares = False
    """A second declaration in one scope makes a new variable."""
    forbids_shadowing = False
    has_local_top = False
    """A variable at the top of a file is as local as any other."""
    has_dynamic_scope = False
    """A function, or a macro, sees the variables of its callers."""
    has_variable_keys = False
    """A variable can look like a key."""
    has_names_in_strings = False
    has_bare_calls = False
    """A name by itself may call a method."""

    def key_role(self, name: Node) -> KeyRole | None:
        """Judge a name for which no pattern will do."""
        return None

    def shorthand_start(self, name: Node) -> Node:
        """Give the token ahead of which a shorthand's key is spelled out."""
        return name


class TypeTraits:
    """How to tell whose member a name is."""

    self_names = "this super"
    has_implicit_self = False
    is_nominal = True
    """Like-named members of unrelated types cannot stand in for each other."""
    shapes = ""
    """The bodies of types that any value fits which has their members."""
    has_exact_types = False
    """A variable has no members but those of its declared type."""
    has_open_types = False
    """A type may be declared in several parts."""
    heritage = ""
    """The kinds, or fields, of those children of a type that name its supertypes."""
    extensions = ""
    """Patterns for a type's name, where the top adds members to it."""
    type_aliases = ""
    type_wrappers = ""
    """Kinds that stand between a type's declaration and its body."""
    constructions: Mapping[str, str] = {}
    """Expressions that spell their type, each with the path to that."""
    literals = ""
    """Kinds of values that are types of their own, with their keys as members."""
    destructuring = ""
    """Patterns that end in keys which are members of the value beside them."""
    constructors = ""
    """A regex for the names of methods that are called by their type's name, or by `new`."""
    method_receiver = ""
    """The path from a method to its type, where it stands outside that."""

    # These are regexes.
    override_mark = r"\boverride\b"
    """For the head of a member that a supertype must declare."""
    always_marks_overrides = False
    private_mark = r"\bprivate\b"
    """For the head of a declaration that other files cannot use."""
    own_mark = ""
    """For the head of a member whose name cannot be used for that of a library's object."""
    well_known = ""
    """One for each name that the language or its library calls."""
    exposed = ""
    """For a line by which code outside the project knows NAME."""

    def other_spellings(self, name: str) -> Sequence[str]:
        """Give the names under which a member can be used without their being declared."""
        return ()


class ModuleTraits:
    """How a file comes to see the top level of another."""

    modules: Literal["names", "files", "folders"] = "names"
    """What an import gives: a qualified name, or the path of a file or of a folder."""
    package = ""
    """A regex for the line that gives a file's package, which is its group."""
    namespaces = ""
    """Kinds that add their name to the package of what they hold."""
    manifest = ""
    """The file whose `module` line gives the path of its folder."""
    has_file_scope = False
    """Other files do not see a file's top level unless they import it."""
    own_roots = ""
    """Words that start a qualified name only if it is the project's."""
    library_roots = ""
    """Words that start one only if it is not."""
    templates = ""
    """The suffixes of files that hold code of the language among other text."""
    index_files = ""
    """The stems of files that stand for their folder."""
    exported = ""
    """Patterns. If there are any, a file's other names are its own."""
    module_value = ""
    """The path from a file's root to what its importers get."""
    file_names_class = False
    has_file_classes = False
    """To other languages, the top level of `util.kt` is a class `UtilKt`."""

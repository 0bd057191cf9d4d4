"""JavaScript, with JSX."""

import re

from neovain.syntax.language import Language, Written, paths, words
from neovain.syntax.nodes import Node, follow, text_of

_LIKE_A_STATEMENT = rb"\{|(?:(?:async\s+)?function|class)(?![\w$])"
_STATEMENT_ENDS = rb"\s*(?:[;}\w]|/[/*]|\Z)"
_STATEMENTS = ("statement", "statement_block", "declaration")
_FUNCTIONS = ("function_expression", "generator_function", "class")
_OPERATIONS = ("binary_expression", "unary_expression", "await_expression")


def _test_name(call: Node) -> str | None:
    callee = text_of(follow(call, "function"))
    if not re.fullmatch(r"(?:describe|suite|it|test)(?:\.(?:only|skip|describe))?", callee):
        return None
    arguments = follow(call, "arguments")
    title = arguments.named_children[0] if arguments and arguments.named_child_count > 1 else None
    return text_of(title)[1:-1] or None if title and title.type == "string" else None


class Javascript(Language):
    suffixes = ["js", "jsx", "mjs", "cjs"]
    family = ["javascript", "typescript", "tsx"]
    interpreters = ["node"]
    filetypes = ["javascriptreact"]
    functions = paths("""function_declaration generator_function_declaration method_definition
        function_expression generator_function arrow_function""")
    types = paths("class_declaration class")
    values = paths("""lexical_declaration:variable_declarator/name field_definition:property
        variable_declaration:variable_declarator/name assignment_expression:left""")
    keys = paths("pair:key shorthand_property_identifier:.")
    namers = {"call_expression": _test_name}
    wrappers = words("export_statement expression_statement")
    exports = words("export_statement")
    prefixes = words("decorator")
    bodies = words("program statement_block class_body switch_body jsx_element")
    lists = words("object array")
    headed = words("switch_case switch_default")
    markup = words("jsx_element jsx_self_closing_element")
    openers = Language.openers | words("jsx_opening_element")
    closers = Language.closers | words("jsx_closing_element")
    arms = words("jsx_opening_element")  # its attributes may hold functions
    ignored = words("hash_bang_line empty_statement jsx_closing_element")
    header = r"""import\b(?!\()|["']use \w+["']|(const|let|var) .*= require\("""
    closing_lines = {r"<([\w.-]*).*(?<![/=])>$": r"</\1>"}
    formatter = "prettier"
    trailing_comma = True
    has_braces = True
    prototype = "prototype"
    keywords = words("""await break case catch class const continue debugger default delete do else
        enum export extends false finally for function if import in instanceof let new null return
        super switch this throw true try typeof var void while with yield""")
    letter = r"[\w$]"
    texts = words("regex regex_pattern")
    scopes = "statement_block for_statement switch_body class_static_block"
    member_lists = "class_body"
    nested = """object_pattern|array_pattern|rest_pattern pair_pattern.value
        assignment_pattern|object_assignment_pattern.left
        required_parameter|optional_parameter.pattern"""
    parameters = """*/formal_parameters/** arrow_function|catch_clause.parameter/**
        function_expression|generator_function|class.name"""
    loop_variables = "for_in_statement[const|let].left/**"
    function_wide = "variable_declaration/variable_declarator.name/** for_in_statement[var].left/**"
    hoisted = """variable_declarator.name/** import_clause|namespace_import import_specifier.alias
        function_declaration|generator_function_declaration|class_declaration.name
        method_definition.name field_definition.property"""
    aliased = "import_specifier[alias].name export_statement[source]/*/export_specifier.name"
    imports = "import_specifier.name"
    fields = "assignment_expression.left/member_expression.property"
    literal_keys = "pair|pair_pattern.key object/method_definition.name jsx_attribute^"
    shorthands = "=shorthand_property_identifier|shorthand_property_identifier_pattern"
    unrelated = """=statement_identifier export_specifier.alias namespace_export
        jsx_opening_element|jsx_closing_element|jsx_self_closing_element.name/~[a-z]"""
    dots = ". optional_chain"
    has_names_in_strings = has_file_scope = True
    is_nominal = False
    heritage = "class_heritage"
    constructions = paths("new_expression:constructor")
    destructuring = "variable_declarator.name/object_pattern"
    literals = "object"
    private_mark = r"\bprivate\b|#[\w$]+\Z"
    own_mark = r"#[\w$]+\Z"
    well_known = "constructor length next then toJSON toString valueOf"
    modules = "files"
    library_roots = "console"
    templates = "vue svelte astro html"
    index_files = "index"
    exported = """export_statement/*.name export_statement/*/variable_declarator.name/**
        export_statement/ambient_declaration/*.name export_specifier.name"""
    special_arguments = {"spread_element": b""}
    grammar_gaps = {
        "&": "|",  # in JSX, where it starts no entity
        r"\busing\b(?! \w)|\b\w+ as \w+(?=,| *})": "x",
        r"\((?:await )?using ": "(const ",
        r"""(?<=["']) (?:with|assert) \{[^{}\n]*\}|(?<=import) defer\b|\baccessor (?=[\w#])""": "",
    }
    dialect = r"@(no)?flow\b"

    def needs_parentheses(self, root: Node, source: bytes, written: Written) -> bool:
        start, end, kind, _ = written
        if kind.endswith(_STATEMENTS):
            return False
        node = root.descendant_for_byte_range(start, end) or root
        is_bad_operand = node.byte_range == (start, end) and _is_bad_operand(node)
        if not (is_bad_operand or _opens_statement(root, source, written)):
            return False
        # A result such as `{ return x }` is meant as a block.
        return not self.parse(b"(%b)" % source[start:end]).root_node.has_error

    def calls_line_above(self, root: Node, start: int, end: int) -> bool:
        node = root.descendant_for_byte_range(start - 1, end + 1) or root
        return node.type == "arguments" and node.start_byte == start - 1


def _opens_statement(root: Node, source: bytes, written: Written) -> bool:
    """Whether a value stands where its first word starts a block or a declaration."""
    start, _, kind, is_capture = written
    if not (word := re.compile(_LIKE_A_STATEMENT).match(source, start)):
        return False
    leaf = root.descendant_for_byte_range(start, start + 1) or root
    node = value = leaf.parent or leaf
    while node.parent and node.parent.start_byte == start and not node.type.endswith(_STATEMENTS):
        node = node.parent
    outer, is_brace = node.parent.type if node.parent else "", word[0] == b"{"
    is_alone = bool(re.compile(_STATEMENT_ENDS).match(source, value.end_byte))
    if outer == "export_statement":
        return not is_brace and not is_alone
    if outer == "arrow_function":
        return is_brace and node.prev_sibling is not None
    if value.type.endswith("declaration") and is_alone:
        # One that the result spells out is meant as a declaration.
        return is_capture and kind in _FUNCTIONS
    return node.type.endswith(_STATEMENTS)


def _is_bad_operand(node: Node) -> bool:
    """As in `a ?? b || c`, `-a ** b` and `() => {}()`."""
    outer = node.parent
    if not outer:
        return False
    is_first = outer.start_byte == node.start_byte
    if node.type == "arrow_function":
        is_listed = outer.type == "sequence_expression"
        leads = is_first and outer.type.endswith("_expression") and not is_listed
        return leads or outer.type in _OPERATIONS
    if node.type == "binary_expression":
        return {_operator(node), _operator(outer)} in ({"??", "||"}, {"??", "&&"})
    return node.type in _OPERATIONS and is_first and _operator(outer) == "**"


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""

import re

from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, text_of


def _test_name(call: Node) -> str | None:
    callee = text_of(follow(call, "function"))
    if not re.fullmatch(r"(?:describe|suite|it|test)(?:\.(?:only|skip|describe))?", callee):
        return None
    arguments = follow(call, "arguments")
    title = arguments.named_children[0] if arguments and arguments.named_child_count > 1 else None
    return text_of(title)[1:-1] or None if title and title.type == "string" else None


def dialect(
    name: str,
    *,
    grammar: str | None = None,
    functions: str = "",
    types: str = "",
    values: str = "",
    wrappers: str = "",
    bodies: str = "",
    lists: str = "",
) -> Language:
    """What JavaScript and TypeScript share, with the kinds that one of them adds."""
    return Language(
        name,
        grammar=grammar,
        functions=f"""function_declaration generator_function_declaration method_definition
            function_expression generator_function arrow_function {functions}""",
        types=f"class_declaration class {types}",
        values=f"""lexical_declaration:variable_declarator/name
            variable_declaration:variable_declarator/name assignment_expression:left {values}""",
        keys="pair:key shorthand_property_identifier:.",
        namers={"call_expression": _test_name},
        wrappers=f"export_statement expression_statement {wrappers}",
        prefixes="decorator",
        bodies=f"program statement_block class_body switch_body jsx_element {bodies}",
        lists=f"object array {lists}",
        headed="switch_case switch_default",
        arms="jsx_opening_element",  # its attributes may hold functions
        ignored="hash_bang_line empty_statement jsx_closing_element",
        closers={r"<([\w.-]*).*(?<![/=])>$": r"</\1>"},
        header=r"""import\b(?!\()|["']use \w+["']|(const|let|var) .*= require\(""",
        trailing_comma=True,
        has_braces=True,
    )


LANGUAGE = dialect("javascript", values="field_definition:property")

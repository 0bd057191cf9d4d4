from neovain.syntax.language import Language
from neovain.syntax.nodes import Node
from neovain.syntax.synthetic import SyntheticNode

_BELOW_ENTRIES = "enum_body_declarations"


def _enum_children(node: Node) -> list[Node]:
    """As in Java: a list of entries, and a body of its own from the `;` on."""
    children = node.children
    cut = next((index for index, child in enumerate(children) if child.type == ";"), None)
    if cut is None or not (rest := children[cut:-1]):
        return children
    below = SyntheticNode(_BELOW_ENTRIES, rest[0].start_point, rest[-1].end_point, rest.copy)
    return [*children[:cut], below.as_node(), children[-1]]


def _file_children(node: Node) -> list[Node]:
    """The grammar often takes `@Suppress("x")` above a declaration for a statement."""
    return [
        SyntheticNode("annotation", child.start_point, child.end_point).as_node()
        if _is_annotation(child)
        else child
        for child in node.children
    ]


def _is_annotation(node: Node) -> bool:
    last = node.children[-1] if node.type == "annotated_expression" else None
    return bool(last and (last.type == "parenthesized_expression" or _is_annotation(last)))


LANGUAGE = Language(
    "kotlin",
    functions="""function_declaration secondary_constructor lambda_literal anonymous_function
        anonymous_initializer getter setter""",
    types="class_declaration object_declaration companion_object",
    values="""property_declaration:variable_declaration/identifier type_alias:type
        enum_entry:identifier""",
    namers={"secondary_constructor": lambda _: "constructor"},
    regrouped={"enum_class_body": _enum_children, "source_file": _file_children},
    prefixes="annotation",
    bodies=f"source_file block class_body {_BELOW_ENTRIES}",
    lists="enum_class_body",
    arms=_BELOW_ENTRIES,
    headed="lambda_literal when_expression",
    ignored="shebang",
    header=r"package |import |@file:",
    opening=r"package [\w.]+;?$",
    has_braces=True,
)

"""Read a TypeScript, JavaScript or Go file with tree-sitter."""

import re

import tree_sitter_go
import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Parser

from refactoring.source import Source

GRAMMARS = {
    ".go": tree_sitter_go.language,
    ".js": tree_sitter_javascript.language,
    ".ts": tree_sitter_typescript.language_typescript,
    ".tsx": tree_sitter_typescript.language_tsx,
}
# What the node's `name` field defines.
NAMED = {
    "class": "abstract_class_declaration class_declaration enum_declaration interface_declaration "
    "type_alias type_alias_declaration type_spec",
    "function": "function_declaration function_signature generator_function_declaration",
    "method": "abstract_method_signature method_declaration method_definition method_elem "
    "method_signature",
    "field": "enum_assignment enum_body field_declaration property_signature "
    "public_field_definition",
    "constant": "const_spec var_spec variable_declarator",
    "parameter": "parameter_declaration variadic_parameter_declaration",
}
KINDS = {node: kind for kind, nodes in NAMED.items() for node in nodes.split()}
FUNCTIONS = ("arrow_function", "function_expression", "func_literal", "function_type")
HERITAGE = ("class_heritage", "extends_type_clause", "type_elem")
STRINGS = ("string_fragment", "interpreted_string_literal", "raw_string_literal")
UNNAMED = "<expression>"


def read(path, text):
    source = Source(path)
    grammar = GRAMMARS[path[path.rindex(".") :]]
    pending = [(Parser(Language(grammar())).parse(text.encode()).root_node, (), None)]
    source.is_damaged = pending[0][0].has_error
    while pending:
        node, scope, owner = pending.pop()
        scope, owner = visit(source, node, scope, owner)
        pending += [(child, scope, owner) for child in reversed(node.named_children)]
    return source


def visit(source, node, scope, owner):
    """Gives the scope of the node's children, and the class that `this` is of in them."""
    if node.type.endswith("identifier"):
        source.words[text_of(node)] += 1
    elif node.type == "comment" or (node.type in STRINGS and " " in text_of(node)):
        source.add_prose(text_of(node), line_of(node))
    if node.type in HERITAGE or (node.type == "field_declaration" and not field(node, "name")):
        source.bases[scope] += re.findall(r"\w+", re.sub(r"(?s)<.*>", "", text_of(node)))
    if node.type == "interface_type":
        source.interfaces.add(scope)
    if receiver := field(node, "receiver"):
        scope = (re.findall(r"\w+", text_of(field(receiver.named_children[0], "type")))[0],)
    if node.type in KINDS:
        return declare(source, node, scope, owner)
    if node.type == "assignment_expression":
        return assign(source, node, scope, owner)
    if node.type == "formal_parameters":
        declare_parameters(source, node, scope, owner)
    if node.type == "object" or (node.type in FUNCTIONS and not is_named(node)):
        return (*scope, UNNAMED), owner
    return scope, owner


def declare(source, node, scope, owner):
    kind, value = KINDS[node.type], field(node, "value")
    names = [n for n in node.children_by_field_name("name") if n.type.endswith("identifier")]
    if not names or node.parent.type == "object":  # a literal's method may be an interface's
        return ((*scope, UNNAMED) if kind == "method" else scope), owner
    if value and text_of(value).startswith("require("):
        source.imported.update(map(text_of, names))
        return scope, owner
    if kind == "parameter" and node.parent != field(node.parent.parent, "parameters"):
        kind = "local"  # a receiver or a result
    elif kind == "constant" and scope:
        kind = "local"
    elif kind == "constant" and value and value.type in FUNCTIONS:
        kind = "function"
    for name in names:
        source.define((*scope, text_of(name)), kind, line_of(name), lines_of(node))
    if node.type == "enum_body":
        return scope, owner
    inner = (*scope, text_of(names[0]))
    return inner, inner if kind in ("class", "function") and not scope else owner


def assign(source, node, scope, owner):
    left = text_of(field(node, "left"))
    if member := re.fullmatch(r"(\w+)\.prototype\.(\w+)", left):
        source.define(member.groups(), "method", line_of(node), lines_of(node))
        return member.groups(), (member[1],)
    if owner and (member := re.fullmatch(r"this\.([\w$]+)", left)):
        source.define((*owner, member[1]), "field", line_of(node))
    return scope, owner


def declare_parameters(source, node, scope, owner):
    for parameter in node.named_children:
        name = field(parameter, "pattern") or field(parameter, "left") or parameter
        if name.type != "identifier":
            continue
        if owner and re.match(r"(public|private|protected|readonly) ", text_of(parameter)):
            source.define((*owner, text_of(name)), "field", line_of(name))
        else:
            source.define((*scope, text_of(name)), "parameter", line_of(name))


def is_named(function):
    if function.parent.type == "assignment_expression":
        return ".prototype." in text_of(field(function.parent, "left"))
    return function.parent.type in KINDS and function == field(function.parent, "value")


def field(node, name):
    return node.child_by_field_name(name)


def text_of(node):
    return node.text.decode()


def line_of(node):
    return node.start_point[0] + 1


def lines_of(node):
    return range(line_of(node), node.end_point[0] + 2)

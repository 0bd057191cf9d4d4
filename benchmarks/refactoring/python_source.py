"""Read a Python file with `ast`."""

import ast
import io
import tokenize
import warnings

from refactoring.source import Source

EXPRESSIONS = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
WORD_FIELDS = ("id", "attr", "arg", "name")


def read(path, text):
    """Raises SyntaxError."""
    source, tree = Source(path), parse(text)
    visit(source, tree, (), "constant", None)
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            source.add_prose(token.string, token.start[0])
    return source


def parse(text, mode="exec"):
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text, mode=mode)


def visit(source, parent, scope, variable, owner):
    """`variable` is the kind of a name assigned here, and `owner` the class that `self` is of."""
    for node in ast.iter_child_nodes(parent):
        source.words.update(
            word for field in WORD_FIELDS if isinstance(word := getattr(node, field, None), str)
        )
        inner = scope, variable, owner
        match node:
            case ast.ClassDef(name=name):
                source.define((*scope, name), "class", node.lineno)
                source.bases[*scope, name] += map(last_word, node.bases)
                inner = (*scope, name), "field", (*scope, name)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                kind = "method" if variable == "field" else "function"
                first = min(part.lineno for part in (node, *node.decorator_list))
                source.define((*scope, name), kind, node.lineno, range(first, node.end_lineno + 1))
                inner = (*scope, name), "local", owner
            case _ if isinstance(node, EXPRESSIONS):
                inner = (*scope, "<expression>"), "local", owner
            case ast.arg(arg=name):
                source.define((*scope, name), "parameter", node.lineno)
            case ast.Name(id=name, ctx=ast.Store()) if name not in source.outer[scope]:
                source.define((*scope, name), variable, node.lineno)
            case ast.Attribute(ast.Name("self" | "cls"), name, ast.Store()) if owner:
                source.define((*owner, name), "field", node.end_lineno)
            case ast.Global(names=names) | ast.Nonlocal(names=names):
                source.outer[scope].update(names)
            case ast.alias(name=name, asname=alias):
                source.imported.add(alias or name)
            case ast.Constant(value=str(text)) if is_text(text, parent):
                source.add_prose(text, node.lineno)
        visit(source, node, *inner)


def last_word(base):
    while isinstance(base, ast.Subscript):
        base = base.value
    return getattr(base, "attr", None) or getattr(base, "id", "")


def is_text(string, parent):
    """A single word may be a name, and an expression may be a quoted annotation."""
    if isinstance(parent, ast.Expr):
        return True
    if len(string.split()) < 2:
        return False
    try:
        parse(string.strip(), "eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return False

"""Give a variable a statement of its own, where one statement declares several."""

from itertools import pairwise

from neovain.references.languages.javascript.nodes import (
    end_of,
    parent_if,
    parts,
    start_of,
    statement_of,
)
from neovain.references.languages.javascript.scopes import top_binding
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of
from neovain.text.lines import indent_of


def separate(document: Document, name: str) -> None:
    """`const a = 1, b = 2` becomes two statements, in the same order."""
    binding = top_binding(document, name)
    own = parent_if(binding.declarations[0].node, "variable_declarator") if binding else None
    if not (own and (declaration := own.parent)):
        return
    statement, declarators = statement_of(own), parts(declaration)
    if declaration != statement and declaration.parent != statement:
        return
    head = " ".join(
        document.text(start_of(document, statement), start_of(document, declarators[0])).split()
    )
    head = head.partition("/")[0].strip()
    ending, edits = ";" if text_of(statement).endswith(";") else "", []
    for left, right in pairwise(declarators):
        if own in (left, right):
            start, end = end_of(document, left), start_of(document, right)
            between = document.text(start, end).replace(",", "", 1).rstrip()
            comments = "\n".join(
                line.removeprefix(indent_of(line)) if row else line
                for row, line in enumerate(between.split("\n"))
            )
            edits.append((start, end, f"{ending}{comments}\n{head} "))
    document.change(edits)

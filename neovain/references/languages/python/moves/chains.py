"""Part the names of `a = b = value`, so that one of them can move."""

import re

from neovain.references.languages.python.moves.timing import top_statement
from neovain.references.languages.python.scopes import global_variable
from neovain.syntax.document import Document


def separate(document: Document, name: str) -> None:
    """It gets the value, and the others get it on the next line."""
    for binding in global_variable(document, name).bindings[:1]:
        chain = re.match(r"(?:\w+ = ){2,}", document.lines[binding.row])
        if chain and binding.node and binding.column < chain.end():
            others = [each for each in re.findall(r"\w+", chain[0]) if each != name]
            below = top_statement(binding.node).end_point[0] + 1, 0
            head = (binding.row, 0), (binding.row, chain.end()), f"{name} = "
            document.change([head, (below, below, " = ".join([*others, name]) + "\n")])

"""Names that mean the module in which they stand, such as `__file__` and `globals`."""

import re

from neovain.references.languages.python.identifiers import enclosing
from neovain.references.languages.python.moves.belongings import Code
from neovain.references.languages.python.scopes import global_variable
from neovain.references.occurrences import Occurrence
from neovain.syntax.language import words

FOR_THE_MODULE = words("__getattr__ __dir__ __all__ __path__ pytestmark pytest_plugins")
"""Defining one of these changes how its module behaves."""

_OF_THE_MODULE = words("""__name__ __file__ __package__ __doc__ __spec__ __path__ __loader__ __all__
    globals vars locals eval exec""")


def dependent_uses(code: Code, *, is_beside: bool) -> list[Occurrence]:
    """Those that would mean something else in another module, which may be in the same folder."""
    uses = (use for name in code.needs if name in _OF_THE_MODULE for use in code.uses(name))
    return [each for each in uses if _depends_on_module(each, is_beside)]


def names_logger(use: Occurrence) -> bool:
    return use.word == "__name__" and bool(re.search(r"(?i)get_?logger\($", use.before))


def _depends_on_module(use: Occurrence, is_beside: bool) -> bool:
    node = use.node
    if not use.word.startswith("__") and global_variable(use.document, use.word).bindings:
        return False
    match use.word:
        case "__file__":
            by_call = re.search(r"dirname\(([\w.]*path\()?$", use.before)
            by_path = re.match(r"\)(\.(resolve|absolute)\(\))?\.(parent|with_name)", use.after)
            return not (is_beside and (by_call or by_path))
        case "globals":
            return "__import__(" not in use.before
        case "__package__":
            return not is_beside
        case "vars" | "locals":
            return use.after.startswith("()") and bool(node and not enclosing(node, "block"))
        case "eval" | "exec":
            call = node and node.parent
            arguments = call.child_by_field_name("arguments") if call else None
            return bool(arguments and arguments.named_child_count == 1)
    return True

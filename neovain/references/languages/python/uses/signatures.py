"""Whether a call fits a function, and whether two functions could stand in for each other."""

from neovain.references.languages.python.definitions import Function, decorator_names
from neovain.references.languages.python.strings import arguments_of
from neovain.syntax.nodes import Node, text_of

_KEEP_SIGNATURES = frozenset(
    {"staticmethod", "classmethod", "abstractmethod", "overload", "override", "final"}
    | {"cache", "lru_cache", "contextmanager", "asynccontextmanager", "wraps"}
)


def fits(call: Node, function: Function, *, is_bound: bool = True) -> bool:
    """A decorator may change what is taken."""
    if not _KEEP_SIGNATURES.issuperset(decorator_names(function.node)):
        return True
    arguments, parameters = arguments_of(call), function.passed if is_bound else function.parameters
    keywords = {text_of(each.child(0)) for each in arguments if each.type == "keyword_argument"}
    has_splat = any(each.type.endswith("splat") for each in arguments)
    count = sum(not each.type.endswith(("splat", "keyword_argument")) for each in arguments)
    positional = [each for each in parameters if each.by_position]
    if count > len(positional) and not any(each.stars == 1 for each in parameters):
        return False
    if not (function.other_keywords() or all(map(function.keyword, keywords))):
        return False
    given = keywords.union(each.name for each in positional[:count])
    return has_splat or all(e.stars or e.has_default or e.name in given for e in parameters)


def agree(one: Function, other: Function) -> bool:
    """Whether some number of arguments suits both."""
    if one.is_property or other.is_property:
        return one.is_property == other.is_property
    (least, most), (fewest, limit) = _counts(one), _counts(other)
    return max(least, fewest) <= min(most, limit)


def _counts(function: Function) -> tuple[float, float]:
    parameters = function.passed
    least = sum(each.by_position and not each.has_default for each in parameters)
    is_open = any(each.stars == 1 for each in parameters)
    return least, float("inf") if is_open else sum(each.by_position for each in parameters)

"""Work out how the destination gets each name that moved code needs."""

import re
import sys
from collections.abc import Iterable

from neovain.references.languages.python.identifiers import is_in_annotation, is_within
from neovain.references.languages.python.imports import Import, imports, star_imports
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves.accesses import is_init
from neovain.references.languages.python.moves.advice import Advice
from neovain.references.languages.python.moves.belongings import Code
from neovain.references.languages.python.moves.deferring import is_in_def
from neovain.references.languages.python.moves.fallbacks import names_of_fallback
from neovain.references.languages.python.moves.layout.specs import Spec, spec_of
from neovain.references.languages.python.moves.reads import names_in, path_from, undeleted, uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.timing import (
    has_lazy_annotations,
    is_evaluated,
    is_for_types,
    top_statement,
)
from neovain.references.languages.python.moves.unused import bindings_of, serving
from neovain.references.languages.python.origins import Origin
from neovain.references.languages.python.scopes import BUILTINS, Variable, global_variable
from neovain.references.occurrences import Occurrence
from neovain.references.uses import listed
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of

_SAME_ANYWHERE = (
    r"\w+(?::[^=]+)? = (?:[\w.]*(?:TypeVar|ParamSpec|TypeVarTuple|get_?[lL]ogger)\(.*\))"
)


class Needs:
    def __init__(
        self,
        repair: Repair,
        advice: Advice,
        code: Code,
        destination: Document,
        uses: dict[str, list[Occurrence]],
    ) -> None:
        self._repair, self._advice, self._code = repair, advice, code
        self._source, self._destination = code.document, destination
        self.specs: list[Spec] = []
        self.for_types: list[Spec] = []
        self.inside: list[Spec] = []
        """Those that may fail, and so go into the functions that need them."""
        self.comments: dict[Spec, str] = {}
        self.statements: list[list[str]] = []
        """Each is a `try` or an `if` around imports."""
        self.renamed: dict[str, str] = {}
        """Aliases of the destination's own names."""
        self.local: list[str] = []
        """The names that the destination has already."""
        self._seen = set(code.names)
        for name, its in uses.items():
            if its:
                self._supply(name, its)
        self._supply_future()

    def respelled(self, item: Import) -> Spec:
        """An import of the source's, as the destination has to write it."""
        module = self._repair.source_of(item)
        habits = self._repair.habits(self._destination)
        if not module or not item.name or (not item.level and not habits.is_relative):
            return spec_of(item)
        return spec_of(item)._replace(source=habits.source(module))

    def _supply(self, name: str, uses: list[Occurrence]) -> None:
        if name in self._seen or (
            re.fullmatch(r"__\w+__", name) and not global_variable(self._source, name).bindings
        ):
            return
        self._seen.add(name)
        origins, variable = self._repair.origins, global_variable(self._source, name)
        found = _in_sources(origins.of(variable))
        own = [each for each in found if isinstance(each, Variable)]
        if own and own == found and all(each.document is self._destination for each in own):
            self.local.append(own[0].name)
            if own[0].name != name:
                self.renamed[name] = own[0].name
            return
        items = bindings_of(variable)
        if self._is_there(name, found, uses):
            self.local.append(name)
            if not any("." in item.module and not item.name for item in items):
                return
        package = module_of(self._source.path)
        submodule = self._repair.modules.submodule(package, name) if is_init(self._source) else None
        if submodule and not variable.bindings and found in ([], [submodule]):
            # importing it has made it a name of its package
            self.specs.append(self._repair.habits(self._destination).module_spec(submodule))
        elif not variable.bindings:
            self._supply_starred(name)
        elif len(items) == len(undeleted(variable.bindings)) and all(map(self._is_plain, items)):
            self._copy(items, uses)
        elif not self._copy_fallback(variable):
            source = self._repair.habits(self._destination).source(module_of(self._source.path))
            is_real = any(each.node and not is_for_types(each.node) for each in variable.bindings)
            run = [*filter(is_evaluated, uses)]
            if is_real and _may_be_unbound(variable) and all(map(is_in_def, run)):
                spec = self.respelled(items[0]) if items else Spec(source, name)
                self.inside += [spec] if run else []
                self.for_types += [spec] if len(run) < len(uses) else []
            else:
                (self.specs if is_real else self.for_types).append(Spec(source, name))

    def _is_there(self, name: str, found: list[Origin], uses: list[Occurrence]) -> bool:
        """Whether the destination has the same thing by that name. Raises if it has another."""
        destination, origins = self._destination, self._repair.origins
        theirs = global_variable(destination, name)
        is_used = bool(theirs.bindings or uses_of(destination, name))
        others = origins.of(theirs) if is_used or origins.defines(destination, name) else []
        if others and ({*_in_sources(others)} == {*found} or self._is_twin(name)):
            is_real = not theirs.bindings or any(
                e.node and not is_for_types(e.node) for e in theirs.bindings
            )
            return is_real or not any(map(is_evaluated, uses))
        is_builtin = name in BUILTINS and not origins.defines(self._source, name)
        if others and found and (is_used or is_builtin):
            problem = f"it needs {name}, which means something else in {destination.name}"
            places = listed((theirs.bindings or uses_of(destination, name))[:1])
            raise self._advice.refusal("collision", problem, *places, self._advice.elsewhere())
        return bool(theirs.bindings)

    def _is_twin(self, name: str) -> bool:
        """Each module has its own type variables and logger, and one is as good as another."""
        both = [global_variable(each, name).bindings for each in (self._source, self._destination)]
        if any(len(bindings) != 1 for bindings in both):
            return False
        texts = {text_of(top_statement(each.node)) for (each,) in both if each.node}
        if len(texts) > 1 or not re.fullmatch(_SAME_ANYWHERE, text := texts.pop(), re.S):
            return False
        if "__name__" in text:
            self._repair.note(f"the moved code now uses the {name} of {self._destination.name}")
        return True

    def _is_plain(self, item: Import) -> bool:
        """Whether it would work as it is in another file."""
        statement, rows = top_statement(item.node), self._source.rows_with("sys.path")
        is_standard = item.module.partition(".")[0] in sys.stdlib_module_names
        changes = (row for row in rows if re.match(r"sys\.path\b", self._source.lines[row]))
        if not (is_standard or item.level) and any(
            row < statement.start_point[0] for row in changes
        ):
            return False
        is_alone = is_for_types(item.node) and not statement.child_by_field_name("alternative")
        block = item.statement.parent
        return statement == item.statement or bool(is_alone and block and block.parent == statement)

    def _copy(self, items: list[Import], uses: list[Occurrence]) -> None:
        real = [each for each in items if not is_for_types(each.node)]
        if all(not each.name and not each.alias for each in items):
            paths = {".".join(each.word for each in path_from(use)) for use in uses}
            modules = {m for path in paths for m in serving([e.module for e in items], path)}
            chosen = [each for each in items if each.module in modules]
        else:
            chosen = (real or items)[-1:]
        for item in chosen:
            (self.specs if item in real else self.for_types).append(self.respelled(item))
            line = self._source.lines[item.statement.start_point[0]]
            if pragma := re.search(r" *# *(?:type|pyright|ty): *ignore.*", line):
                self.comments[self.respelled(item)] = pragma[0]

    def _copy_fallback(self, variable: Variable) -> bool:
        statements = {top_statement(each.node) for each in variable.bindings if each.node}
        statement = statements.pop()
        names = names_of_fallback(self._source, statement)
        if statements or not names or not names <= {*self._code.needs}:
            return False
        if any(self._destination.rows_with(name, as_word=True) for name in names):
            return False
        if any(item.level for item in self._imports_under(statement)):
            return False
        self._seen |= names
        first, stop = statement.start_point[0], statement.end_point[0] + 1
        for name in names_in(self._source, statement):
            self._supply(name, [e for e in uses_of(self._source, name) if first <= e.row < stop])
        self.statements.append(self._source.lines[first:stop])
        return True

    def _imports_under(self, statement: Node) -> Iterable[Import]:
        return (each for each in imports(self._source) if top_statement(each.node) == statement)

    def _supply_starred(self, name: str) -> None:
        origins, stars = self._repair.origins, star_imports(self._source)
        givers = {
            module_of(e.document.path)
            for e in origins.starred(self._source, name)
            if isinstance(e, Variable)
        }
        items = [each for each in stars if origins.source_of(each) in givers]
        if not items and origins.starred(self._source, name):
            items = stars
        elif not items and name not in BUILTINS:
            items = stars if len(stars) > 1 else [e for e in stars if not origins.source_of(e)]
        if len(items) == 1 and self._is_plain(items[0]):
            self.specs.append(self.respelled(items[0])._replace(name=name))
        elif items:
            source = self._repair.habits(self._destination).source(module_of(self._source.path))
            self.specs.append(Spec(source, name))

    def _supply_future(self) -> None:
        """Annotations that were never evaluated must not be so now."""
        if has_lazy_annotations(self._destination) or not has_lazy_annotations(self._source):
            return
        code = self._code
        names = [name for name in (*code.needs, *code.names) if name not in BUILTINS]
        uses = [each for name in names for each in code.uses(name) if each.role == "name"]
        text = "\n".join(self._source.lines[row] for row in code.rows)
        is_new_syntax = re.search(r"(?::|->) *[\w.]+(?:\[| *\|)", text)
        is_empty = not any(line.strip() for line in self._destination.lines)
        if is_empty or is_new_syntax or any(e.node and is_in_annotation(e.node) for e in uses):
            self.specs.append(Spec("__future__", "annotations"))


def _may_be_unbound(variable: Variable) -> bool:
    """Whether only one branch of an `if` or a `try` binds it."""
    nodes = [each.node for each in variable.bindings if each.node]
    statement = top_statement(nodes[0])
    branches = [e for e in statement.children if any(is_within(node, e) for node in nodes)]
    is_alone = len(branches) == 1 and all(is_within(node, statement) for node in nodes)
    return is_alone and statement.type in ("if_statement", "try_statement")


def _in_sources(found: list[Origin]) -> list[Origin]:
    """Less what stubs declare a second time."""
    stubs = [e for e in found if isinstance(e, Variable) and e.document.path.endswith(".pyi")]
    return [each for each in found if each not in stubs] or found

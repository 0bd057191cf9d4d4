"""Gather changes to a file's imports, and make them as one edit."""

from collections.abc import Iterator

from neovain.references.languages.python.identifiers import IMPORT_STATEMENTS, parts_of
from neovain.references.languages.python.imports import Import, imports
from neovain.references.languages.python.moves.layout.habits import FUTURE, OWN, Habits
from neovain.references.languages.python.moves.layout.runs import Run, is_inline, runs_in
from neovain.references.languages.python.moves.layout.specs import Spec, spec_of
from neovain.references.languages.python.moves.layout.statements import Statement
from neovain.references.languages.python.moves.timing import is_docstring, is_type_checking
from neovain.syntax.nodes import Node
from neovain.syntax.points import TextEdit
from neovain.syntax.positions import comments_above
from neovain.text.lines import blanks_above, blanks_below, indent_of, text_above

_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")


class ImportEditor:
    """The file must not change before `apply`."""

    def __init__(self, habits: Habits) -> None:
        self.habits, self.document = habits, habits.document
        self.changes: list[TextEdit] = []
        """Others to make in the same edit, outside the imports."""
        self._runs: dict[Node, Run] = {}
        """By their first statement."""
        self._new_runs: dict[Node, Run] = {}
        """By the body that they open."""
        self._below: list[list[str]] = []
        self._for_types = Run(habits, [])
        """That of a new `if TYPE_CHECKING:`."""

    def remove(self, item: Import) -> None:
        specs = self._run_of(item.statement).statement_at(item.statement).specs
        if spec_of(item) in specs:
            specs.remove(spec_of(item))

    def replace(self, specs: dict[Import, list[Spec]]) -> None:
        """A statement whose names all go to one module keeps its layout and comments."""
        for node in dict.fromkeys(item.statement for item in specs):
            run = self._run_of(node)
            statement = run.statement_at(node)
            own = {spec_of(item): new for item, new in specs.items() if item.statement == node}
            new = [spec for old in statement.specs for spec in own.get(old, [old])]
            is_renamed = [each.item for each in new] == [each.item for each in statement.specs]
            if len({each.head for each in new}) == 1 and (is_renamed or len(new) == 1):
                renamed = dict(zip(statement.specs, new, strict=False))
                statement.notes = {renamed.get(k, k): v for k, v in statement.notes.items()}
                statement.specs = new
                run.sort_in(statement)
                continue
            is_pragma = any(word in statement.comment for word in ("noqa", "type:", "lint:"))
            statement.specs = [each for each in statement.specs if each not in own]
            for old, its in own.items():
                comment = statement.notes.get(old, [statement.comment if is_pragma else ""])[-1]
                for spec in its:
                    run.add(spec, statement, comment)

    def add_beside(self, spec: Spec, item: Import, comment: str = "") -> None:
        run = self._run_of(item.statement)
        run.add(spec, run.statement_at(item.statement), comment)

    def add(self, spec: Spec, before: int | None = None, comment: str = "") -> None:
        """Among the imports that open the file, and above the row `before`."""
        self._leading_run(spec, before).add(spec, comment=comment)

    def add_inside(self, spec: Spec, body: Node) -> None:
        """At the start of a function or another block."""
        first = next(node for node in parts_of(body) if not is_docstring(node))
        is_there = any(run[0] == first for run in runs_in(self.document, body))
        (self._run_of(first) if is_there else self._new_run(body)).add(spec)

    def add_at(self, specs: list[Spec], row: int, *, is_used: bool) -> None:
        """Names of one module, below the last statement that ends above a row."""
        document = self.document
        above = [each for each in parts_of(document.root) if each.end_point[0] < row]
        if not above or above[-1].type in IMPORT_STATEMENTS:
            run = self._run_of(above[-1]) if above else self._new_run(document.root)
            for spec in specs:
                run.add(spec, comment="" if is_used else "  # noqa: F401")
            return
        statement, end = Statement(specs), above[-1].end_point[0] + 1
        statement.comment = "  # noqa: E402" if is_used else "  # noqa: E402, F401"
        gap = [""] * (2 if above[-1].type in _DEFINITIONS else 1)
        lines = [*gap, *statement.lines("", self._unit, self.habits.line_length)]
        if end < len(document.lines) and document.lines[end].strip():
            lines.append("")
        self.changes.append(((end, 0), (end, 0), "".join(f"{line}\n" for line in lines)))

    def add_for_types(self, spec: Spec) -> None:
        for node in parts_of(self.document.root):
            body = node.child_by_field_name("consequence") if is_type_checking(node) else None
            if body and (runs := runs_in(self.document, body)):
                self._run_of(runs[0][0]).add(spec)
                return
        self._for_types.add(spec)

    def add_below(self, statement: list[str]) -> None:
        """A statement that is to follow the imports which open the file."""
        self._below.append(statement)

    def apply(self) -> None:
        endings = {}
        if self._for_types.groups:
            lines = self._for_types.lines(self._unit, self._unit)
            self._below.append([f"if {self._type_checking()}:", *lines])
        if self._below:
            ending = [line for statement in self._below for line in ("", *statement)]
            endings[self._leading_run(Spec("typing"), None)] = ending
        changes = self.changes.copy()
        for run in self._runs.values():
            changes += self._rewritten(run, endings.get(run, []))
        for body, run in self._new_runs.items():
            changes.append(self._opening(body, run, endings.get(run, [])))
        if changes:
            self.document.change(changes)

    def _run_of(self, statement: Node) -> Run:
        assert statement.parent
        runs = runs_in(self.document, statement.parent)
        nodes = next((run for run in runs if statement in run), [statement])
        if nodes[0] not in self._runs:
            self._runs[nodes[0]] = Run(self.habits, nodes)
        return self._runs[nodes[0]]

    def _new_run(self, body: Node) -> Run:
        return self._new_runs.setdefault(body, Run(self.habits, []))

    def _leading_run(self, spec: Spec, before: int | None) -> Run:
        """The first with imports of that kind, as `sys.path` may have to change above them."""
        root, section = self.document.root, min(self.habits.section(spec), OWN)
        statements = [node for node in parts_of(root) if not is_docstring(node)]
        rows = [node.start_point[0] for node in statements if node.type in _DEFINITIONS][:1]
        if section == FUTURE:
            rows = [node.start_point[0] + 1 for node in statements[:1]]
        stop = min([*rows, len(self.document.lines) if before is None else before])
        nodes = [run[0] for run in runs_in(self.document, root) if run[0].start_point[0] < stop]
        runs = [self._run_of(node) for node in nodes if not is_inline(self.document, node)]
        sections = [{min(self.habits.section(s.specs[0]), OWN) for s in r.statements} for r in runs]
        alike = [run for run, its in zip(runs, sections, strict=True) if section in its]
        others = [run for run, its in zip(runs, sections, strict=True) if its != {FUTURE}]
        return next(iter(alike or others or runs), None) or self._new_run(root)

    def _type_checking(self) -> str:
        """How the file can spell it."""
        for item in imports(self.document):
            if item.statement.parent == self.document.root:
                if item.name == "TYPE_CHECKING":
                    return item.bound
                if item.module == "typing" and not item.name:
                    return f"{item.bound}.TYPE_CHECKING"
        self.add(Spec("typing", "TYPE_CHECKING"))
        return "TYPE_CHECKING"

    @property
    def _unit(self) -> str:
        return "\t" if any(line.startswith("\t") for line in self.document.lines) else "    "

    def _rewritten(self, run: Run, ending: list[str]) -> Iterator[TextEdit]:
        document, node = self.document, run.nodes[0]
        if is_inline(document, node):
            text = "; ".join(map(str, run.statements)) or "pass"
            yield document.point(node.start_point), document.point(node.end_point), text
            return
        first, stop = node.start_point[0], run.nodes[-1].end_point[0] + 1
        indent = indent_of(document.lines[first])
        lines = _joined(run.lines(indent, self._unit), ending)
        body = node.parent
        if body and body.parent and not run.statements and parts_of(body) == run.nodes:
            if is_type_checking(body.parent) and len(parts_of(body.parent)) == 2:
                first = body.parent.start_point[0]
                lines = [line.strip() for line in lines]
            else:
                lines.append(f"{indent}pass")
        if lines == document.lines[first:stop]:
            return
        if not lines:
            first, stop = with_gap(document.lines, first, stop)
        yield (first, 0), (stop, 0), "".join(f"{line}\n" for line in lines)

    def _opening(self, body: Node, run: Run, ending: list[str]) -> TextEdit:
        """Below the docstring, and below the comments that speak of the whole file."""
        document, statements = self.document, parts_of(body)
        first = next((node for node in statements if not is_docstring(node)), None)
        row = comments_above(document, first.start_point[0]) if first else len(document.lines)
        indent = indent_of(document.lines[first.start_point[0]]) if first else ""
        lines = _joined(run.lines(indent, self._unit), ending)
        above = text_above(document.lines, row)
        if body.parent:
            return (row, 0), (row, 0), "\n".join([*lines, "", ""])
        is_spaced = first and first.type in _DEFINITIONS and not document.path.endswith(".pyi")
        gap = [""] * (2 if is_spaced else 1) if first else []
        lines = [*([""] if above >= 0 else []), *lines, *gap]
        return (above + 1, 0), (row, 0), "".join(f"{line}\n" for line in lines)


def _joined(imports: list[str], ending: list[str]) -> list[str]:
    return [*imports, *ending] if imports else ending[1:]


def with_gap(lines: list[str], first: int, stop: int) -> tuple[int, int]:
    """Rows that are to go, with the blank lines that would then be too many."""
    above, below = blanks_above(lines, first), blanks_below(lines, stop - 1)
    if stop + below == len(lines):
        return first - above, stop + below
    if first == above or lines[first - above - 1].partition("#")[0].rstrip().endswith(":"):
        return first, stop + below
    return first - min(above, below), stop

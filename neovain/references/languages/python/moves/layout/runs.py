"""Import statements that follow each other, in groups that blank lines set apart."""

from typing import NamedTuple

from neovain.references.languages.python.identifiers import IMPORT_STATEMENTS, parts_of
from neovain.references.languages.python.moves.layout.habits import Habits
from neovain.references.languages.python.moves.layout.specs import SortKey, Spec, statement_key
from neovain.references.languages.python.moves.layout.statements import Statement
from neovain.syntax.document import Document, per_text
from neovain.syntax.nodes import Node
from neovain.text.lines import is_blank


class Group(NamedTuple):
    lead: list[str]
    """The blank lines and comments above it."""
    statements: list[Statement]


class Run:
    def __init__(self, habits: Habits, nodes: list[Node]) -> None:
        self.habits, self.nodes = habits, nodes
        self.groups: list[Group] = []
        lines = habits.document.lines
        for above, node in zip([None, *nodes], nodes, strict=False):
            statement = Statement.read(habits.document, node)
            between = lines[above.end_point[0] + 1 : node.start_point[0]] if above else []
            if not above or any(map(is_blank, between)):
                self.groups.append(Group(between, []))
            else:
                statement.above = between
            self.groups[-1].statements.append(statement)
        self._mixes_forms = self._order()

    @property
    def statements(self) -> list[Statement]:
        return [each for group in self.groups for each in group.statements if each.specs]

    def statement_at(self, node: Node) -> Statement:
        return next(s for group in self.groups for s in group.statements if s.node == node)

    def add(self, spec: Spec, near: Statement | None = None, comment: str = "") -> None:
        """Where imports are in no order, theirs may matter, so it then goes right after `near`."""
        if any(spec in each.specs for each in self.statements):
            return
        alike = [each for each in self.statements if self._takes(each, spec, comment)]
        if alike:
            alike[0].add(spec, by_type=self.habits.orders_by_type)
        else:
            statement = Statement([spec])
            statement.comment = comment
            self._place(statement, near)

    def sort_in(self, statement: Statement) -> None:
        """Find the place of a statement whose module has changed."""
        specs, statement.specs = statement.specs, []
        others = [s for s in self.statements if self._takes(s, specs[0], statement.comment)]
        if others and not statement.notes:
            for spec in specs:
                self.add(spec, statement, statement.comment)
        elif self._mixes_forms is None:
            statement.specs = specs
        else:
            group = next(group for group in self.groups if statement in group.statements)
            place = Statement([])
            group.statements[group.statements.index(statement)] = place
            statement.specs = specs
            self._place(statement, place, group)

    def lines(self, indent: str, unit: str) -> list[str]:
        lines: list[str] = []
        for lead, statements in self.groups:
            width = self.habits.line_length
            own = [line for each in statements for line in each.lines(indent, unit, width)]
            if own or not all(map(is_blank, lead)):
                lines += [*lead, *own]
        return lines[next((i for i, line in enumerate(lines) if line.strip()), len(lines)) :]

    def _takes(self, statement: Statement, spec: Spec, comment: str) -> bool:
        specs = [*statement.specs, spec]
        if any(each.source != spec.source or each.name in ("", "*") for each in specs):
            return False
        if comment.strip() not in ("", statement.comment.strip()):
            return False
        if len(statement.specs) == 1 and statement.comment and not comment:
            return False  # the comment is about that one name
        if any(each.alias for each in specs) and not self.habits.joins_aliases:
            return len(statement.specs) > 1 and any(each.alias for each in statement.specs)
        return len(statement.specs) > 1 or not self.habits.has_one_name_a_line

    def _place(self, new: Statement, near: Statement | None, home: Group | None = None) -> None:
        home = home or next((group for group in self.groups if near in group.statements), None)
        if near and home and self._mixes_forms is None:
            home.statements.insert(home.statements.index(near) + 1, new)
            return
        statements = self._group_for(new.specs[0], home).statements
        key = self._key(new, bool(self._mixes_forms))
        places = [
            index + 1
            for index, each in enumerate(statements)
            if each.specs and self._key(each, bool(self._mixes_forms)) <= key
        ]
        statements.insert(max(places, default=0), new)

    def _group_for(self, spec: Spec, home: Group | None) -> Group:
        section = self.habits.section(spec)
        sections = [
            {self.habits.section(each) for s in group.statements for each in s.known_specs[:1]}
            for group in self.groups
        ]
        own = [g for g, its in zip(self.groups, sections, strict=True) if section in its]
        if own:
            # Some files set `import a` apart from `from a import b`.
            own = [group for group in own if _has_form_of(spec, group)] or own
            return home if home and any(home is each for each in own) else own[-1]
        for group, its in zip(self.groups, sections, strict=True):
            if its and min(its) < section < max(its) and min(its):
                return group
        index = max(
            (i + 1 for i, its in enumerate(sections) if its and min(its) < section), default=0
        )
        if not index and self.groups:
            self.groups[0].lead[:] = [""]
        self.groups.insert(index, Group([""], []))
        return self.groups[index]

    def _order(self) -> bool | None:
        """Whether the order of its statements mixes their forms. None if they have no order."""
        usual = self.habits.mixes_forms
        for mixes_forms in (usual, not usual):
            keys = [[self._key(s, mixes_forms)[1] for s in g.statements] for g in self.groups]
            if all(each == sorted(each) for each in keys):  # type: ignore[type-var]
                return mixes_forms
        return None

    def _key(self, statement: Statement, mixes_forms: bool) -> SortKey:
        spec = statement.specs[0]
        key = statement_key(spec, mixes_forms=mixes_forms, by_type=self.habits.orders_by_type)
        return self.habits.section(spec), key[:2], key[2:]


def _has_form_of(spec: Spec, group: Group) -> bool:
    specs = [each for statement in group.statements for each in statement.known_specs[:1]]
    return any(bool(each.name) == bool(spec.name) for each in specs)


@per_text
def runs_in(document: Document, body: Node) -> list[list[Node]]:
    """A statement that shares a line with other code is a run by itself."""
    runs: list[list[Node]] = []
    is_open = False
    for node in parts_of(body):
        if node.type in IMPORT_STATEMENTS and not node.has_error:
            has_own_lines = not is_inline(document, node)
            if not (is_open and has_own_lines):
                runs.append([])
            runs[-1].append(node)
            is_open = has_own_lines
        else:
            is_open = False
    return runs


def is_inline(document: Document, statement: Node) -> bool:
    (first, start), (last, end) = map(document.point, (statement.start_point, statement.end_point))
    after = document.lines[last][end:].partition("#")[0]
    return bool(document.lines[first][:start].strip() or after.strip())

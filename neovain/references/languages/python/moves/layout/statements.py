"""One import statement while its names change. Until they do, it keeps its lines."""

import re

from neovain.references.languages.python.imports import imports_in
from neovain.references.languages.python.moves.layout.specs import Spec, name_key, spec_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of
from neovain.text.lines import indent_of


class Statement:
    def __init__(self, specs: list[Spec]) -> None:
        self.specs = specs
        self.node: Node | None = None
        self.above: list[str] = []
        """The comment lines that belong to it."""
        self.comment = ""
        """That of its first line, with the space before it."""
        self.notes: dict[Spec, list[str]] = {}
        """For a name on a line of its own: the comments above it, then the one after it."""
        self._written: list[str] = []
        self._written_specs: list[Spec] = []

    @classmethod
    def read(cls, document: Document, node: Node) -> "Statement":
        items = imports_in(document, node)
        statement = cls([*map(spec_of, items)])
        first, (last, column) = node.start_point[0], document.point(node.end_point)
        statement.node, statement._written = node, document.lines[first : last + 1]
        statement._written_specs = statement.specs.copy()
        if "#" in (rest := document.lines[last][column:]):
            statement.comment = rest.rstrip()
        for comment in (child for child in node.children if child.type == "comment"):
            row, text = comment.start_point[0], text_of(comment)
            beside = [each for each in items if each.node.start_point[0] == row]
            below = [each for each in items if each.node.start_point[0] > row]
            if row == first or not (beside or below):
                statement.comment += f"  {text}"
            elif beside:
                statement.notes.setdefault(spec_of(beside[-1]), [""])[-1] = f"  {text}"
            else:
                statement.notes.setdefault(spec_of(below[0]), [""]).insert(-1, text)
        return statement

    @property
    def known_specs(self) -> list[Spec]:
        """Those that it had, if it has none left."""
        return self.specs or self._written_specs

    def add(self, spec: Spec, *, by_type: bool) -> None:
        """In order, if the names have one. `by_type` says which order to try first."""
        for choice in (by_type, not by_type):
            keys = [name_key(each, by_type=choice) for each in self.specs]
            if keys == sorted(keys):
                self.specs.insert(sum(key < name_key(spec, by_type=choice) for key in keys), spec)
                return
        self.specs.append(spec)

    def lines(self, indent: str, unit: str, width: int) -> list[str]:
        """`unit` is one level of indent."""
        if self.specs == self._written_specs:
            return [*self.above, *self._written]
        return [*self.above, *(self._laid_out(indent, unit, width) if self.specs else [])]

    def __str__(self) -> str:
        return f"{self.specs[0].head} {', '.join(spec.item for spec in self.specs)}"

    def _laid_out(self, indent: str, unit: str, width: int) -> list[str]:
        written, first = self._written, self.specs[0]
        has_notes = any(spec in self.notes for spec in self.specs)
        is_exploded = len(written) > 2 and written[-1].strip().startswith(")")
        has_last_comma = is_exploded and written[-2].partition("#")[0].rstrip().endswith(",")
        is_filled = any(re.search(r", *\w", line.partition("#")[0]) for line in written[1:])
        is_filled = is_filled or (
            len(written) > 1 and not written[0].partition("#")[0].rstrip().endswith("(")
        )
        stays_exploded = has_notes or (has_last_comma and not is_filled)
        fits = len(f"{indent}{self}".expandtabs(4)) <= width
        if not first.name or first.name == "*" or (fits and not stays_exploded):
            return [f"{indent}{self}{self.comment}"]
        if is_filled and not has_notes:
            return self._filled(indent, width)
        inner = indent_of(written[1]) if is_exploded else indent + unit
        lines = [f"{indent}{first.head} ({self.comment}"]
        for spec in self.specs:
            *above, after = self.notes.get(spec, [""])
            lines += [*(inner + line for line in above), f"{inner}{spec.item},{after}"]
        return [*lines, f"{indent})"]

    def _filled(self, indent: str, width: int) -> list[str]:
        """Several names a line, as it had them."""
        written, opening = self._written, f"{indent}{self.specs[0].head} ("
        inner, width = indent_of(written[1]), min(width, max(79, *map(len, written)))
        is_hanging = written[0].partition("#")[0].rstrip().endswith("(")
        if len(inner) == written[0].find("(") + 1:
            inner = " " * len(opening)
        lines = [opening, inner] if is_hanging else [opening]
        for spec in self.specs:
            if lines[-1].endswith(",") and len(f"{lines[-1]} {spec.item},") > width:
                lines.append(inner)
            lines[-1] += f" {spec.item}," if lines[-1].endswith(",") else f"{spec.item},"
        lines[0] += self.comment if len(lines) > 1 else ""
        if written[-1].strip().startswith(")"):
            return [*lines, f"{indent_of(written[-1])})"]
        return [
            *lines[:-1],
            lines[-1].removesuffix(",") + ")" + (self.comment if len(lines) == 1 else ""),
        ]

"""Check a language by its tree-sitter grammar, telling faults in the text from gaps in that."""

import re
from functools import cache

from neovain.syntax.checkers import Checker, Fault
from neovain.syntax.checkers.brackets import loose_tokens, unbalanced
from neovain.syntax.checkers.repairs import REPAIRS, places
from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, first_error
from neovain.text.lines import Region

_TRIES = 8
_SHORT = 4  # lines; the longer a change, the likelier it is to meet a gap
_STRING_OR_COMMENT = r"""["](?:\\.|[^"\\])*+"|'.'|(?<!:)//.*"""


class GrammarChecker(Checker):
    """Where a grammar is in doubt, brackets, a missing token and errors in short changes count."""

    has_heredocs = True
    repairs = REPAIRS
    unknown_syntax = r"\b__\w"
    """A regex for text beside which the grammar's word is not enough: names kept for compilers."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.keywords = _keywords(language)

    def fault(self, lines: list[str]) -> Fault | None:
        return self.introduced([], lines, [(0, 0, 0, len(lines))])

    def introduced(self, old: list[str], new: list[str], edits: list[Region]) -> Fault | None:
        root = self.parse(new)
        if not root.has_error:
            return None
        before = self.parse(old)
        if (fault := self.unbalanced(new, root)) and not self.unbalanced(old, before):
            return fault
        is_strict = self.language.strict == "always" or (self.language.strict == "in edits" and old)
        if not before.has_error and (is_strict or _is_rearranged(old, new, edits)):
            return first_error(root)
        if is_strict:
            rows = _error_rows(root) & _fresh_rows(old, new, edits, before)
            return (min(rows), "invalid syntax") if rows else None
        return self.likely_fault(old, new, edits, (before, root))

    def likely_fault(
        self, old: list[str], new: list[str], edits: list[Region], roots: tuple[Node, Node]
    ) -> Fault | None:
        """A token whose lack explains the errors near a change, else an error in a short change."""
        errors, fresh = _error_rows(roots[1]), _fresh_rows(old, new, edits, roots[0])
        found = places(new, edits, self.repairs)
        suspects = [place for place in found if place[0] in fresh and errors & _near(place[0])]
        for row, line, cause in suspects[:_TRIES]:
            if _error_rows(self.parse([*new[:row], line, *new[row + 1 :]])) <= errors - _near(row):
                return row, cause
        for _, _, start, stop in edits:
            rows = errors & fresh & set(range(start - 1, stop))
            around = "\n".join(new[max(start - 1, 0) : stop + 1])
            if (
                old
                and rows
                and stop - start <= _SHORT
                and not re.search(self.unknown_syntax, around)
            ):
                return min(rows), "invalid syntax"
        return None

    def unit_fault(self, lines: list[str], depth: int) -> Fault | None:
        return self.fault(self._as_file(lines))

    def possible_fault(self, lines: list[str], depth: int) -> Fault | None:
        root = self.parse(self._as_file(lines))
        return first_error(root) if root.has_error else None

    def unbalanced(self, lines: list[str], root: Node) -> Fault | None:
        """After an error the grammar may misread tokens, so the bare text has to agree."""
        code = (re.sub(_STRING_OR_COMMENT, "", line) for line in lines)
        in_text = unbalanced((row, char) for row, line in enumerate(code) for char in line)
        return in_text and unbalanced(loose_tokens(root))

    def parse(self, lines: list[str]) -> Node:
        text = re.sub("[\0\ud800-\udfff]", "x", "\n".join([*lines, ""]))  # bytes that are no text
        is_dialect = self.language.dialect and re.search(self.language.dialect, text)
        if is_dialect or self.language.is_too_deep(text.encode()):
            text = ""  # it goes unchecked
        root = self.language.parse(text.encode()).root_node
        if not (root.has_error and self.language.grammar_gaps):
            return root
        for pattern, spelling in self.language.grammar_gaps.items():
            text = re.sub(pattern, spelling, text)
        return self.language.parse(text.encode()).root_node

    def _as_file(self, lines: list[str]) -> list[str]:
        if lines and not lines[0].startswith(self.language.code_opening.strip()):
            return [self.language.code_opening + lines[0], *lines[1:]]
        return lines


@cache
def _keywords(language: Language) -> frozenset[str]:
    grammar = language.parser().language
    assert grammar
    return frozenset(filter(None, map(grammar.node_kind_for_id, range(grammar.node_kind_count))))


def _is_rearranged(old: list[str], new: list[str], edits: list[Region]) -> bool:
    """Lines that parsed before bring no syntax that the grammar lacks."""
    known = {line.strip(" \t,") for line in ["", *old]}
    return all(line.strip(" \t,") in known for _, _, c, d in edits for line in new[c:d])


def _fresh_rows(old: list[str], new: list[str], edits: list[Region], before: Node) -> set[int]:
    """Changed rows and the one above each edit, except where an old error was or has moved."""
    errors = _error_rows(before)
    known = {old[row].strip() for row in errors if row < len(old)}
    return {
        row
        for a, b, c, d in edits
        if errors.isdisjoint(range(a - 2, b + 2))
        for row in range(max(c - 1, 0), d)
        if new[row].strip() not in known
    }


def _near(row: int) -> set[int]:
    return set(range(row - 1, row + 3))


def _error_rows(node: Node) -> set[int]:
    """Of the innermost errors: an outer one can span the file."""
    rows: set[int] = set()
    pending = [node] if node.has_error else []
    while pending:
        node = pending.pop()
        inner = [child for child in node.children if child.has_error]
        pending += inner
        if not inner:
            rows.update(range(node.start_point[0], node.end_point[0] + 1))
    return rows

"""What an edit should give, worked out without the block code.

Python is read by `ast` and `tokenize`, any other language by a fresh, full parse.
"""

import ast
import io
import re
import tokenize
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

_ATTRIBUTES = ("attribute_item", "decorator")
_BLOCKS = ("block", "statement_block", "compound_statement", "statement_list")
_PYTHON_STRINGS = (ast.Constant, ast.JoinedStr)
_FILE_COMMENT = rb"#!|//!|/\*!|#.*coding[:=]|# frozen_string_literal|//go:build|---@meta"


class Wrong(Exception):
    """A verb succeeded, and its result is not the expected one."""


class GrammarNode:
    def __init__(self, node):
        self._node = node
        self.kind, self.start, self.end = node.type, node.start_byte, node.end_byte
        self.label = self.kind if node.child_count else (self.kind, node.text.strip())

    @cached_property
    def children(self):
        """Without comments, separators and line ends."""
        return [
            GrammarNode(child)
            for child in self._node.children
            if not child.type.endswith("comment") and child.text.strip() not in (b"", b",", b";")
        ]

    @property
    def holds_statements(self):
        return self.kind in _BLOCKS

    @property
    def is_member(self):
        return self._node.is_named and self.kind != "statement_list"

    @property
    def is_docstring(self):
        return False

    def path_to_body(self):
        """From this node down to what holds its members. Empty if it has none."""
        field = self._node.child_by_field_name
        inner = field("body") or field("declaration")
        if not (child := next((each for each in self.children if each._node == inner), None)):
            return []
        if not field("body"):
            return [self, *path] if (path := child.path_to_body()) else []
        return [self, child, *(each for each in child.children if each.kind == "statement_list")]

    def is_copy_of(self, other):
        return self._node.text == other._node.text and str(self._node) == str(other._node)


class PythonNode:
    """A node of `ast`, or one of its fields: a list of nodes, or a plain value."""

    def __init__(self, source, value):
        self._source, self._value = source, value
        self.kind = type(value).__name__
        self.label = self.kind if isinstance(value, ast.AST | list) else repr(value)
        self.start, self.end = 0, len(source.data)
        if isinstance(value, ast.stmt):
            top = min(node.lineno for node in [value, *getattr(value, "decorator_list", [])])
            self.start = source.offsets[top - 1] + value.col_offset
            self.end = source.offsets[value.end_lineno - 1] + value.end_col_offset

    @cached_property
    def children(self):
        value = self._value
        if isinstance(value, ast.AST):
            value = [field for _, field in ast.iter_fields(value)]
        values = value if isinstance(value, list) else []
        return [PythonNode(self._source, each) for each in values]

    @property
    def holds_statements(self):
        return isinstance(self._value, list) and any(each.is_member for each in self.children)

    @property
    def is_member(self):
        return isinstance(self._value, ast.stmt)

    @property
    def is_docstring(self):
        return isinstance(self._value, ast.Expr) and isinstance(self._value.value, ast.Constant)

    def path_to_body(self):
        body = getattr(self._value, "body", None)
        return [self, *(each for each in self.children if each._value is body)] if body else []

    def is_copy_of(self, other):
        own, theirs = (node._source.data[node.start : node.end] for node in (self, other))
        return isinstance(self._value, ast.stmt) and own == theirs


class Expected(NamedTuple):
    """A node of the old tree with other children."""

    label: object
    children: list

    def is_copy_of(self, other):
        return False


class Span(NamedTuple):
    """Children `index` to `stop` of the last of `ancestors`, and their bytes with comments."""

    ancestors: list
    index: int
    stop: int
    start: int
    end: int

    @property
    def parent(self):
        return self.ancestors[-1]

    @property
    def nodes(self):
        return self.parent.children[self.index : self.stop]


class Source:
    def __init__(self, lines, language):
        self.lines, self.language = lines, language
        self.is_python = language.name == "python"
        self.data = "\n".join([*lines, ""]).encode()
        if self.is_python:
            self.root, self.parses = PythonNode(self, ast.parse(self.data)), True
        else:
            self._tree = language.parser().parse(self.data).root_node
            self.root, self.parses = GrammarNode(self._tree), not self._tree.has_error

    @cached_property
    def offsets(self):
        return [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    def offset(self, point):
        return self.offsets[point[0]] + len(self.lines[point[0]][: point[1]].encode())

    def locate(self, name, start, end):
        """Check the claim that these bytes are whole siblings which all define `name`."""
        pending = [[self.root]]
        for ancestors in pending:
            children = ancestors[-1].children
            inside = [i for i, c in enumerate(children) if self._lies_within(c, start, end)]
            if not inside:
                pending += [[*ancestors, c] for c in children if c.start <= start < c.end]
                continue
            index, stop = inside[0], inside[-1] + 1
            first, last = children[index], children[stop - 1]
            if self._squeezed(start, first.start) or self._squeezed(self._code_end(last), end):
                break
            if index and children[index - 1].kind in _ATTRIBUTES:
                raise Wrong("leaves an attribute behind")
            word = (re.findall(r"\w+", re.sub(r'.*\.|#\d+"?$', "", name)) or [""])[-1].encode()
            parts = [c for c in children[index:stop] if c.kind not in _ATTRIBUTES]
            if (
                self.language.name != "markdown"
                and not word.isdigit()
                and any(word not in self.data[c.start : c.end] for c in parts)
            ):
                raise Wrong("holds a node of another name")
            return self.span(ancestors, index, stop)
        raise Wrong("is not whole nodes")

    def span(self, ancestors, index, stop):
        children = ancestors[-1].children
        start, end = children[index].start, self._code_end(children[stop - 1])
        return Span(ancestors, index, stop, self._with_above(start), self._with_after(start, end))

    def rows(self, span):
        """Counted from 1."""
        return self._line_at(span.start), self._line_at(span.end - 1)

    def gaps(self, span):
        """The line ends on each side that has a sibling; None where more than space lies there."""
        count = len(span.parent.children)
        around = [
            self.span(span.ancestors, i, i + 1)
            for i in range(count)[max(span.index - 1, 0) : span.index]
        ]
        around += [
            span,
            *(self.span(span.ancestors, i, i + 1) for i in range(count)[span.stop : span.stop + 1]),
        ]
        around = [each for each in around if re.search(rb"\w", self.data[each.start : each.end])]
        return {
            None if self._squeezed(a.end, b.start) else self.data.count(b"\n", a.end, b.start)
            for a, b in pairwise(around)
        }

    def check(self, lines, *changes):
        """Each change is a span, and the spans that `lines` should have in its place."""
        try:
            result = Source(lines, self.language)
        except SyntaxError:
            raise Wrong("does not parse") from None
        data, bodies = self.data, {}
        for gone, came in sorted(changes, key=lambda change: -change[0].start):
            children = bodies.setdefault(gone.parent, gone.parent.children.copy())
            children[gone.index : gone.stop] = [node for span in came for node in span.nodes]
            text = b"".join(self.data[span.start : span.end] for span in came)
            if not children and self.is_python and len(gone.ancestors) > 2:
                children[:], text = [Expected("Pass", [])], b"pass"
            data = data[: gone.start] + text + data[gone.end :]
        changed = {node for gone, _ in changes for node in gone.ancestors}
        if self.parses and not result.parses:
            raise Wrong("does not parse")
        if self.parses and not _same(self._rebuilt(self.root, changed, bodies), result.root):
            raise Wrong("has another tree")
        if _squeeze(data) != _squeeze(result.data):
            raise Wrong("loses, strands or changes a comment or other text")
        if self._attachments(lines) - self._old_attachments:
            raise Wrong("puts a comment on other code")

    def _rebuilt(self, node, changed, bodies):
        if type(node) is Expected or node not in changed:
            return node
        children = [self._rebuilt(c, changed, bodies) for c in bodies.get(node, node.children)]
        if not self.is_python:  # there is no node for an empty body
            children = [each for each in children if each.children or type(each) is not Expected]
        return Expected(node.label, children)

    def margin_of(self, span):
        return self._margin(span.start)

    def has_own_lines(self, span):
        rest = self.data[span.end : self.data.find(b"\n", span.end)]
        return not (self._margin(span.start).strip() or _squeeze(rest))

    def code_row(self, span):
        """That of its first line below any comments, counted from 1."""
        return self._line_at(span.nodes[0].start)

    def body_of(self, span):
        """The ancestors of a definition's members. Empty if it has none."""
        path = span.nodes[-1].path_to_body() if len(span.nodes) == 1 else []
        return [*span.ancestors, *path] if path else []

    def statements_of(self, ancestors):
        """Those that have their lines to themselves, and no namesake or attribute beside them."""
        children = ancestors[-1].children
        if any(each.kind in _ATTRIBUTES for each in children):
            return []
        spans = [self.span(ancestors, i, i + 1) for i, c in enumerate(children) if c.is_member]
        spans = [each for each in spans if not each.nodes[0].is_docstring]
        return [each for each in spans if self.has_own_lines(each) and not self._is_arm(each)]

    def statements_in(self, span):
        found, pending = [], [[*span.ancestors, node] for node in span.nodes]
        for ancestors in pending if self.parses else ():
            if ancestors[-1].holds_statements:
                found += self.statements_of(ancestors)
            pending += [[*ancestors, child] for child in ancestors[-1].children]
        return found

    def statement_rows(self, span):
        """The rows of a function's body, below any docstring, if they hold nothing else."""
        ancestors = self.body_of(span) if self.parses else []
        if not (ancestors and ancestors[-1].holds_statements) or span.nodes[0].kind == "ClassDef":
            return None
        inner = self.statements_of(ancestors)
        if not inner or self.first_beside(inner[0]) != inner[0]:
            return None
        if self.last_beside(inner[0]) != inner[-1]:
            return None
        return self.rows(inner[0])[0] - 1, self.rows(inner[-1])[1]

    def first_beside(self, span):
        """The first member of its body below any docstring, unless a comment stands above that."""
        children = span.parent.children
        index = next(i for i, c in enumerate(children) if c.is_member and not c.is_docstring)
        first = self.span(span.ancestors, index, index + 1)
        above = len(self.data[: first.start].rstrip())
        return first if above not in self._comment_starts and self.has_own_lines(first) else None

    def last_beside(self, span):
        """The last member of its body, unless a comment stands below that."""
        index = max(i for i, child in enumerate(span.parent.children) if child.is_member)
        last = self.span(span.ancestors, index, index + 1)
        below = re.compile(rb"[\s,;]*").match(self.data, last.end).end()
        is_inside = below in self._comments and self._margin(below) == self.margin_of(last)
        return last if self.has_own_lines(last) and not is_inside else None

    def has_long_string(self, start, stop):
        """Whether one that spans lines, and so cannot be shifted, lies in these rows."""
        return any(start <= row < stop for row in self._long_strings)

    @cached_property
    def code_rows(self):
        """Those that have no part of a comment or of a long string."""
        taken = {*self._long_strings}
        for start, end in self._comments.items():
            taken.update(range(self._line_at(start) - 1, self._line_at(end)))
        return [row for row, line in enumerate(self.lines) if line.strip() and row not in taken]

    @cached_property
    def _long_strings(self):
        """Their rows."""
        if self.is_python:
            strings = [n for n in ast.walk(self.root._value) if type(n) in _PYTHON_STRINGS]
            spans = [(node.lineno - 1, node.end_lineno - 1) for node in strings]
        else:
            strings = [node for node in self._nodes if "string" in node.type]
            spans = [(node.start_point[0], node.end_point[0]) for node in strings]
        return {row for first, last in spans if first < last for row in range(first, last + 1)}

    @cached_property
    def _nodes(self):
        """All but those inside a comment."""
        found = [self._tree]
        for node in found:
            found += [] if node.type.endswith("comment") else node.children
        return found

    def _is_arm(self, span):
        return self.is_python and self.data.startswith(b"elif", span.nodes[0].start)

    @cached_property
    def _comments(self):
        """The end of each comment, by its start."""
        if self.is_python:
            tokens = tokenize.generate_tokens(io.StringIO(self.data.decode()).readline)
            found = [
                [self.offset((row - 1, column)) for row, column in (token.start, token.end)]
                for token in tokens
                if token.type == tokenize.COMMENT
            ]
        else:
            found = [(n.start_byte, n.end_byte) for n in self._nodes if n.type.endswith("comment")]
        return {start: start + len(self.data[start:end].rstrip()) for start, end in found}

    @cached_property
    def _comment_starts(self):
        return {end: start for start, end in self._comments.items()}

    @cached_property
    def _comment_lines(self):
        whole = [(a, b) for a, b in self._comments.items() if not self._margin(a).strip()]
        return {self.data[a:b].decode().rpartition("\n")[2].strip() for a, b in whole} - {"*/"}

    @cached_property
    def _old_attachments(self):
        return self._attachments(self.lines)

    def _attachments(self, lines):
        """Comment lines, each with the first word of the code directly below it."""
        return {
            (above.strip(), word[0])
            for above, below in pairwise(lines)
            if above.strip() in self._comment_lines
            and (word := re.match(r"\s*[@\w]+", below))
            and word[0].startswith(above[: -len(above.lstrip())])
            and not re.match(_FILE_COMMENT, above.strip().encode())
        }

    def _line_at(self, at):
        return bisect_right(self.offsets, at)

    def _margin(self, at):
        return self.data[self.data.rfind(b"\n", 0, at) + 1 : at]

    def _with_above(self, start):
        depth = len(self._margin(start))
        while not self._margin(start).strip():
            end = len(self.data[:start].rstrip())
            above = self._comment_starts.get(end)
            if above is None or self.data.count(b"\n", end, start) > 1:
                break
            margin = self._margin(above)
            if (
                margin.strip()
                or len(margin) > depth + 1
                or re.match(_FILE_COMMENT, self.data[above:end])
            ):
                break
            start = above
        return start

    def _with_after(self, start, end):
        """With the comments that end its last line, and the deeper ones below."""
        depth = len(self._margin(start))
        while True:
            at = re.compile(rb"[\s,;]*").match(self.data, end).end()
            is_below = b"\n" in self.data[end:at]
            if at not in self._comments or (is_below and len(self._margin(at)) <= depth + 1):
                return end
            end = self._comments[at]

    def _code_end(self, node):
        end = len(self.data[: node.end].rstrip())
        while end in self._comment_starts:
            end = len(self.data[: self._comment_starts[end]].rstrip())
        return end

    def _lies_within(self, node, start, end):
        return (
            start <= node.start < end
            and self._code_end(node) <= end
            and (not self.is_python or isinstance(node._value, ast.stmt))
        )

    def _squeezed(self, start, end):
        return _squeeze(self.data[start:end])


def check_equal(expected, lines):
    if lines != expected:
        raise Wrong("does not restore the bytes")


def check_same_lines(expected, lines):
    """Blank lines, and separators at the end of a line, are the verbs' to choose."""
    wanted, found = (
        [bare for line in each if (bare := line.rstrip(" \t,;"))] for each in (expected, lines)
    )
    if found != wanted:
        raise Wrong("has other lines, or another indent")


def _squeeze(data):
    return data.translate(None, b" \t\r\n\f,;")


def _same(expected, found):
    if not expected.children and not found.children and isinstance(expected, Expected):
        return True
    return expected.label == found.label and (
        expected.is_copy_of(found)
        or (
            len(expected.children) == len(found.children)
            and all(map(_same, expected.children, found.children))
        )
    )

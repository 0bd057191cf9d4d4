"""The one block algorithm: a body holds blocks, and a block holds bodies."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from neovain.syntax.document import Document, RowsFolded
from neovain.syntax.fallback.error_recovery import is_in_comment, recovered
from neovain.syntax.fallback.indented import indented_blocks
from neovain.syntax.language import MAX_DEPTH, Language, too_deep
from neovain.syntax.naming import role_and_name, unwrap
from neovain.syntax.nodes import Node, is_comment
from neovain.syntax.parts import parts_of
from neovain.syntax.points import Point
from neovain.syntax.positions import code_end, comments_above, comments_below, line_end
from neovain.syntax.synthetic import BODY, SyntheticNode
from neovain.system.deadline import checkpoint
from neovain.text.lines import indent_of

_NO_GRAMMAR = Language()


def file_body(document: Document) -> "Body":
    document.is_read = True
    cache = document.block_cache
    cache.file_node = cache.file_node or _file_node(document)
    return Body(document, cache.file_node, None, is_local=False)


def _file_node(document: Document) -> Node:
    lines, language = document.lines, document.language
    members: list[Node] | None = None
    if not language:
        members = [*_without_grammar(document)]
    elif language.is_prose:
        members = language.sections(document.root)
    elif language.has_macros and document.root.has_error:
        from neovain.syntax.fallback.macros.members import file_members

        members = file_members(document)
    if members is None:
        return document.root
    return SyntheticNode(BODY, (0, 0), (len(lines), 0), members.copy).as_node()


def _without_grammar(document: Document) -> Iterator[Node]:
    """Each part is one block, and indentation decides around them."""
    lines, regions = document.lines, [part.region for part in parts_of(document)]
    for start, stop in document.shown:
        for name, _, _, outer in regions:
            yield from indented_blocks(lines[: outer.start], start, outer.start - 1)
            head = outer.start, len(indent_of(lines[outer.start]))
            yield SyntheticNode("type", head, (outer.stop, 0), name=name).as_node()
            start = outer.stop
        yield from indented_blocks(
            lines if document.whole is document else lines[:stop], start, stop - 1
        )


def top_level(document: Document) -> "Body":
    """The file's body, or the inside of the one object or include guard that fills it."""
    body = file_body(document)
    if len(body.members) == 1 and body.members[0].type in body.language.envelopes:
        return next(iter(body.block(0).bodies), body)
    return body


class Body:
    """The members of a file, class, function, mapping or section."""

    def __init__(self, document: Document, node: Node, owner: "Block | None", is_local: bool):
        self.document = document
        self.language = document.language or _NO_GRAMMAR
        self.node = node
        self.owner = owner
        self.is_local = is_local
        """Inside a function."""
        self.is_list = node.type in self.language.lists
        self.depth: int = owner.body.depth + 1 if owner else 0
        if self.depth > MAX_DEPTH:
            raise too_deep(document.name)

    @cached_property
    def _contents(self) -> tuple[list[Node], list[int], list[Node]]:
        known = self.document.block_cache.contents
        if self.node not in known:
            children = self._children()
            places = self._places(children)
            known[self.node] = children, places, [children[at] for at in places]
        return known[self.node]

    @property
    def children(self) -> list[Node]:
        """Members and the tokens around them, without comments."""
        return self._contents[0]

    @property
    def places(self) -> list[int]:
        """Where each member stands among the children."""
        return self._contents[1]

    @property
    def members(self) -> list[Node]:
        """Less any that are folded: before relying on a member's neighbours, call `need`."""
        return self._contents[2]

    def _children(self) -> list[Node]:
        children = []
        for child in self.language.children(self.node):
            children += child.children if child.type in self.language.transparent else [child]
        children = [child for child in children if not is_comment(child)]
        if not (self.node.has_error or isinstance(self.node, SyntheticNode)):
            return children
        found = recovered(self.document, children) if self.node.has_error else children
        return [child for child in found if not is_in_comment(self.document, child)]

    def _places(self, children: list[Node]) -> list[int]:
        language = self.language
        others = language.prefixes | language.arms | language.ignored
        places = [i for i, c in enumerate(children) if c.is_named and c.type not in others]
        if self.node.type in language.headed:
            return [i for i in places if children[i].start_point[0] > self.node.start_point[0]]
        return places

    def first_child(self, index: int) -> Node:
        """The member at `index`, or the first of the attributes that stand before it."""
        children, place = self.children, self.places[index]
        while place and children[place - 1].type in self.language.prefixes:
            place -= 1
        return children[place]

    def need(self, first: int, last: int) -> None:
        """Say that no fold may lie among the members at these indexes. Raises RowsFolded."""
        if not (folds := self.document.folds):
            return
        for upper, lower in pairwise(self.members[max(first, 0) : last + 1]):
            gap = bisect_right(folds.starts, lower.start_point[0]) - 1
            if gap < 0 or folds.starts[gap] <= upper.start_point[0]:
                continue
            hidden, resume = folds.starts[gap], folds.shown[gap + 1][0]
            # A fold inside the upper member has more of that member's text below it.
            end = max(self.document.point(upper.end_point), (resume, 0))
            if not self.document.text((resume, 0), end).strip():
                raise RowsFolded(self.document, [(hidden, hidden + 1), (resume - 1, resume)])

    def block(self, index: int) -> "Block":
        """The member at `index`, with its overloads or its other accessor."""
        first = Block(self, index)
        name, stop = first.function_name, index + 1
        while (
            name and first.index and (above := Block(self, first.index - 1)).function_name == name
        ):
            first = above
        while name and stop < len(self.members) and Block(self, stop).function_name == name:
            stop += 1
        self.need(first.index - 1, stop)
        first.stop = stop
        return first

    def last_block(self) -> "Block | None":
        return self.block(len(self.members) - 1) if self.members else None

    def blocks(self) -> Iterator["Block"]:
        index = 0
        while index < len(self.members):
            block = self.block(index)
            yield block
            index = block.stop

    def index_at(self, row: int) -> int:
        """The last member that starts on or above a row; -1 if there is none."""
        return bisect_right(self.members, row, key=lambda member: member.start_point[0]) - 1

    @cached_property
    def opener_end(self) -> Point:
        """Where the signature ends; above the first row for a file."""
        if not self.owner:
            return self.document.rows.start - 1, 0
        row, column = self.node.start_point
        before = self.children[: self.places[0]] if self.places else self.children
        opener = next((c for c in reversed(before) if c.type in self.language.openers), None)
        if opener and not self.owner.is_table:
            return code_end(self.document, self.document.point(opener.end_point))
        if self.node.type in self.language.headed:
            return code_end(self.document, (row + 1, 0))
        if (row, column) == self.owner.node.start_point:  # the member of a YAML file or list
            return row - 1, 0
        return code_end(self.document, self.document.point((row, column)))

    @cached_property
    def closer(self) -> Point | None:
        if not self.owner or self.owner.is_table:
            return None
        last = self.children[-1:]
        following = None if isinstance(self.node, SyntheticNode) else self.node.next_sibling
        while following and is_comment(following):
            following = following.next_sibling
        last += [following] if following else []
        closers = [token for token in last if token.type in self.language.closers]
        return self.document.point(closers[0].start_point) if closers else None

    @cached_property
    def last(self) -> int:
        """The last row that can belong to a member."""
        if not self.owner:
            return self.document.rows.stop - 1
        if self.closer:
            return self.closer[0] - 1
        if not self.members or (self.owner.bodies[-1].node == self.node and not self.is_arm):
            return self.owner.last
        return Block(self, len(self.members) - 1).last

    @property
    def is_arm(self) -> bool:
        return self.language.is_arm(self.node)

    @property
    def is_text(self) -> bool:
        return self.node.type in self.language.text_bodies

    def separator_after(self, member: str) -> str:
        """What a member with this text still needs before another can follow it."""
        if self.is_list:
            return "" if member.endswith(",") else ","
        return self.language.separator_after(member, self.node)

    @property
    def is_inline(self) -> bool:
        """It does not have its rows to itself."""
        starts_early = self.members and self.members[0].start_point[0] == self.opener_end[0]
        if self.language.is_data and not self.closer:  # `- key: value` is how YAML starts an item
            return False
        row, column = self.closer or (0, 0)
        return bool(starts_early or (column and self.document.lines[row][:column].strip()))


class Block:
    """Members `index` to `stop` of a body, with decorators, comments and separator."""

    def __init__(self, body: Body, index: int) -> None:
        checkpoint()
        self.body, self.index, self.stop = body, index, index + 1
        self.document, self.language = body.document, body.language
        self.node = body.members[index]
        self.definition = unwrap(self.node, self.language)
        self.role, self._name = role_and_name(self.definition, self.language)
        self.focus = 0
        """For a block that a line named: how far below its start that line is."""
        self.is_by_line = False

    @cached_property
    def name(self) -> str | None:
        if self.body.node.type in self.language.numbered:
            return str(self.index) if self.bodies else None
        if self.role == "type" and isinstance(self.node, SyntheticNode) and self._is_literal:
            return None
        is_local = self._name and self.body.is_local and self.role in ("value", "key")
        return None if is_local and not self.is_function else self._name

    @property
    def _is_literal(self) -> bool:
        """Indentation takes `Point {` for a definition, which it is only in some languages."""
        is_code = self.document.language and not self.language.has_bare_types
        head = self.document.lines[self.node.start_point[0]]
        return bool(is_code) and head.partition("{")[0].strip() == self._name and "{" in head

    @property
    def function_name(self) -> str | None:
        """A prototype counts, although C takes it for a value."""
        is_prototype = self.language.has_macros and self.role == "value"
        return self.name if self.role == "function" or is_prototype else None

    @cached_property
    def path(self) -> tuple[str, ...]:
        owner = self.body.owner
        outer = owner.path if owner else ()
        if outer and owner and owner.role == "type" and (extension := self.language.extension):
            # `impl Point` holds `Point.new`.
            outer = (*outer[:-1], re.sub(f"^{extension} (?:.* )?", "", outer[-1]))
        if not self.name:
            return outer
        return (*outer, self.name) if self.role == "key" else (*outer, *self.name.split("."))

    @property
    def is_function(self) -> bool:
        """Also a name that is given a function as its value."""
        if self.role not in ("value", "key"):
            return self.role == "function"
        return any(is_local for _, is_local in _containers(self.definition, self.language, False))

    @property
    def is_minor(self) -> bool:
        """A key in a literal, or a value set under a condition: a target, but in no outline."""
        owner = self.body.owner
        nested = self.role == "key" or (
            self.role == "value"
            and owner
            and not owner.name
            and owner.role != "type"
            and "preproc" not in owner.node.type
            and not owner.definition.type.endswith(("_declaration", "_list"))
        )
        return bool(nested) and not self.language.is_data and not self.is_function

    @property
    def is_table(self) -> bool:
        """As in TOML, where its brackets enclose its name and not its members."""
        return self.language.is_data and self.node.type in self.language.headed

    @property
    def focus_row(self) -> int:
        return self.start[0] + self.focus

    @property
    def is_directive(self) -> bool:
        return self.language.has_macros and self.document.lines[self.start[0]].startswith("#")

    @property
    def is_label(self) -> bool:
        return self.language.is_label(self.document.lines[self.start[0]])

    def parts(self) -> list["Block"]:
        return [Block(self.body, index) for index in range(self.index, self.stop)]

    @property
    def bodies(self) -> list[Body]:
        """Not cached: the cycle would keep a tree alive for each verb of a long script."""
        if self.stop > self.index + 1:
            return [body for part in self.parts() for body in part.bodies]
        known = self.document.block_cache.containers
        if self.node not in known:
            known[self.node] = list(_containers(self.definition, self.language, self.body.is_local))
        return [Body(self.document, node, self, is_local) for node, is_local in known[self.node]]

    @cached_property
    def start(self) -> Point:
        row, column = self.document.point(self.body.first_child(self.index).start_point)
        margin = self.document.lines[row][:column] if column else ""
        return row, margin.index(";") if margin.strip() == ";" else column

    @cached_property
    def code_end(self) -> Point:
        """Before a separating comma, but after a semicolon."""
        last = self._following(";") or self.body.members[self.stop - 1]
        row, column = end = code_end(self.document, self.document.point(last.end_point))
        line = self.document.lines[row]
        # A semicolon that starts a line, as in `;[a, b] = pair`, belongs to what follows it.
        if line[:column].strip() == ";" and line_end(self.document, end) is None:
            end = code_end(self.document, (row, 0))
        return max(end, self.start)  # next to a syntax error, a member may have no text

    @cached_property
    def comma(self) -> Point | None:
        comma = self._following(",")
        return self.document.point(comma.start_point) if comma else None

    @property
    def has_semicolon(self) -> bool:
        """As a separator, rather than as a part of the statement."""
        return self._following(";") is not None

    @property
    def end(self) -> Point:
        return (self.comma[0], self.comma[1] + 1) if self.comma else self.code_end

    @property
    def starts_line(self) -> bool:
        return not self.document.lines[self.start[0]][: self.start[1]].strip()

    @property
    def ends_line(self) -> bool:
        return line_end(self.document, self.end) is not None

    @property
    def is_inline(self) -> bool:
        return not (self.starts_line and self.ends_line)

    @property
    def indent(self) -> str:
        row, column = self.start
        return " " * column if self.follows_dash else indent_of(self.document.lines[row])

    @property
    def follows_dash(self) -> bool:
        """It is the first member of an item in a YAML list."""
        margin = self.document.lines[self.start[0]][: self.start[1]]
        return bool(re.fullmatch(r" *(?:- +)+", margin))

    @cached_property
    def first(self) -> int:
        row = self.start[0]
        return comments_above(self.document, row) if self.starts_line else row

    @cached_property
    def last(self) -> int:
        row = line_end(self.document, self.end)
        if row is None:
            return self.end[0]
        if self.is_directive:
            return row  # it stands left of the comments around it
        if heredoc := self._following("heredoc_body"):
            row = max(row, heredoc.end_point[0])
        return comments_below(self.document, row, deeper_than=len(self.indent) + 1)

    def neighbour(self, step: int) -> "Block | None":
        index = self.index - 1 if step < 0 else self.stop
        if not 0 <= index < len(self.body.members):
            return None
        whole = self.body.block(index)
        return Block(self.body, index) if whole.index <= self.index < whole.stop else whole

    def _following(self, kind: str) -> Node | None:
        place = self.body.places[self.stop - 1] + 1
        return next((c for c in self.body.children[place : place + 1] if c.type == kind), None)


def _containers(root: Node, language: Language, is_local: bool) -> Iterator[tuple[Node, bool]]:
    """The outermost bodies at or under a node, each with whether it is inside a function."""
    pending = [(root, is_local)]
    while pending:
        node, is_local = pending.pop()
        kind, children = node.type, node.children
        if kind in language.functions or kind == "function":
            is_local = True
        elif kind in language.types:
            is_local = False
        if kind in language.bodies or kind == BODY:
            yield node, is_local
            children = [child for child in language.children(node) if child.type in language.arms]
        pending += [(child, is_local) for child in reversed(children) if child.is_named]

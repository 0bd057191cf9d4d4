"""Cut tokens into declarations and statements, in the shape of a parse tree."""

import re
from collections.abc import Callable
from functools import partial

from neovain.syntax.document import Document
from neovain.syntax.fallback.macros.heads import CONSTRAINT, MACRO, describe
from neovain.syntax.fallback.macros.tokens import Tokens
from neovain.syntax.nodes import BRACKETS, Node
from neovain.syntax.synthetic import BODY, SyntheticNode

_ACCESS = ("public", "protected", "private", "signals", "Q_SIGNALS")
_STANDS_ALONE = r"BEGIN|END(?![A-Z])|PUSH|POP(?![A-Z])|^Q_(?:OBJECT|GADGET)$|_HEAD$"
_CALLED = rf"{MACRO}|_Pragma|__(?!attr|decl)\w+"
_OLD_STYLE = r"[^;{}]*? \( \w+(?: , \w+)* \) \w[^{}#(]* ; \{"  # `f(a) int a; {`
_CASES = ("case", "default")
_MOST_NESTED = 50  # conditionals


def file_members(document: Document) -> list[Node] | None:
    """None if the brackets do not pair up."""
    tokens = Tokens(document.parsed().source)
    if not tokens.is_balanced:
        return None
    return _MemberReader(tokens, document.root, is_local=False).members(0, len(tokens.words))


class _MemberReader:
    def __init__(self, tokens: Tokens, root: Node, is_local: bool) -> None:
        self._tokens, self._words, self._root = tokens, tokens.words, root
        self._is_local = is_local
        self._is_whole: dict[int, bool] = {}

    def members(self, start: int, stop: int) -> list[Node]:
        found = []
        while start < stop:
            end = self._end(start, stop) or stop
            if self._is_local and self._words[start] in _CASES:
                below, end = end, self._next_case(end, stop)
                inside = partial(self.members, below, end)
                found.append(self._node("case_statement", start, end, inside))
            else:
                found.append(self._member(start, end))
            start = end
        return found

    def _end(self, start: int, stop: int, depth: int = 0) -> int | None:
        """Just past the member that starts here; None if it is not complete by `stop`."""
        word = self._words[start]
        if word == "#if" and self._holds_whole_members(start, stop, depth):
            return self._tokens.endif(start) + 1
        if word[0] == "#" and (word != "#if" or self._tokens.endif(start) >= stop):
            return start + 1
        return (
            self._label_end(start, stop)
            or self._macro_end(start, stop)
            or self._code_end(start, stop)
        )

    def _holds_whole_members(self, start: int, stop: int, depth: int) -> bool:
        """Otherwise the conditional is a part of one, such as a choice of signatures."""
        if start not in self._is_whole:
            arm = start
            while self._words[arm] != "#endif" and self._is_whole_arm(arm, depth + 1):
                arm = self._tokens.closer[arm]
            self._is_whole[start] = self._words[arm] == "#endif"
        return self._is_whole[start] and self._tokens.endif(start) < stop

    def _is_whole_arm(self, arm: int, depth: int) -> bool:
        """What trails whole members is taken for a macro, if its brackets pair up."""
        at, stop = arm + 1, self._tokens.closer[arm]
        while depth < _MOST_NESTED and at < stop and (end := self._end(at, stop, depth)):
            at = end
        rest = self._words[at:stop]
        is_paired = all(rest.count(one) == rest.count(other) for one, other in BRACKETS.items())
        return not rest or (at > arm + 1 and is_paired)

    def _label_end(self, start: int, stop: int) -> int | None:
        reach = {"case": 30} | dict.fromkeys(_ACCESS, 3)
        ahead = self._words[start : min(stop, start + reach.get(self._words[start], 2))]
        is_label = ":" in ahead and (self._is_local or ahead[0] in _ACCESS)
        return start + ahead.index(":") + 1 if is_label else None

    def _macro_end(self, start: int, stop: int) -> int | None:
        """A macro with a line to itself, and no semicolon, may qualify what follows or not."""
        tokens, words = self._tokens, self._words
        is_call = words[start + 1 : start + 2] == ["("]
        end = tokens.closer.get(start + 1, stop) + 1 if is_call else start + 1
        if end > stop or not re.fullmatch(_CALLED if is_call else MACRO, words[start]):
            return None
        following = words[end] if end < len(words) else "}"
        gap = tokens.start(end)[0] - tokens.end(end - 1)[0] if end < len(words) else 2
        if not gap or not re.match(r"[\w#}~\[]", following):
            return None
        if gap > 1 or following in ("}", *_ACCESS) or re.search(_STANDS_ALONE, words[start]):
            return end
        is_listed = re.fullmatch(_CALLED, following) and words[end + 1 : end + 2] == ["("]
        is_alone = is_call and "DEPRECAT" not in words[start] and (is_listed or following[0] == "#")
        return end if is_alone else None

    def _code_end(self, start: int, stop: int) -> int | None:
        tokens, words = self._tokens, self._words
        index, endif, is_complete = start, -1, False
        while index < stop:
            word = words[index]
            if word == "#if":
                endif = max(endif, tokens.endif(index))
            elif word == "#else":
                index = tokens.endif(index)
            elif word in BRACKETS:
                opener, index = index, tokens.closer.get(index, stop)
                is_complete = word == "{" and index < stop and self._ends_member(start, opener)
            elif word in (")", "]", "}"):
                return None
            elif word[0] != "#":
                is_complete = word == ";"
            index += 1
            if is_complete and endif < index <= stop and not self._goes_on(start, index, stop):
                return index
        return None

    def _ends_member(self, start: int, brace: int) -> bool:
        words, after = self._words, self._tokens.closer[brace] + 1
        if words[after : after + 1] in ([";"], [","]):
            return False
        role, _ = describe(self._tokens, start, after)
        if role == "function" and words[after : after + 1] == ["{"]:
            return False  # it gave a field its first value
        before = " ".join(words[max(start, brace - 60) : brace])
        is_constraint = re.search(f"{CONSTRAINT}$", before)
        return role in ("function", "namespace", "statement") and not is_constraint

    def _goes_on(self, start: int, index: int, stop: int) -> bool:
        words = self._words
        following = next((words[i] for i in range(index, stop) if words[i][0] != "#"), "")
        is_loop_test = following == "while" and words[start] == "do" and words[index - 1] == "}"
        if not self._is_local and words[index - 1] == ";":
            return bool(re.match(_OLD_STYLE, " ".join(words[start : start + 100])))
        return is_loop_test or following in ("else", "catch", "__catch")

    def _member(self, start: int, end: int) -> Node:
        words = self._words
        if words[start] == "#if" and self._is_whole.get(start) and words[end - 1] == "#endif":
            return self._node("preproc_ifdef", start, end, partial(self._arm, start))
        if words[start] == "#define":
            found = re.match(r"#\s*define\s+(\w+)(\()?", self._tokens.spelling(start))
            role = "function" if found and found[2] else "value"
            return self._node(role, start, end, name=found[1] if found else None)
        if words[start] in ("#if", "#else", "#endif", *_ACCESS) and end - start <= 3:
            return self._node("label", start, end)
        role, name = describe(self._tokens, start, end)
        if self._is_local and role != "type":
            role, name = "statement", None
        inside = partial(self._bodies, start, end, role)
        return self._node("type" if role == "namespace" else role, start, end, inside, name)

    def _arm(self, start: int) -> list[Node]:
        stop, endif = self._tokens.closer[start], self._tokens.endif(start)
        children = self.members(start + 1, stop)
        if stop < endif:
            children.append(self._node("preproc_else", stop, endif, partial(self._arm, stop)))
        if self._words[start] == "#if":
            children.append(self._node("#endif", endif, endif + 1))
        return children

    def _next_case(self, index: int, stop: int) -> int:
        while index < stop and self._words[index] not in _CASES:
            index = self._end(index, stop) or stop
        return index

    def _bodies(self, start: int, end: int, role: str) -> list[Node]:
        braces = [
            index for index in self._tokens.outermost(start, end) if self._words[index] == "{"
        ]
        head = self._words[start : braces[0]] if braces else []
        if role == "value" or head[-1:] == ["="]:
            return [node for brace in braces if (node := self._parsed(brace, "initializer_list"))]
        if role == "type" and "enum" in head:
            return [self._braced("enumerator_list", braces[0], self._enumerators)]
        is_local = role == "function" or (self._is_local and role != "type")
        members = _MemberReader(self._tokens, self._root, is_local).members
        return [
            (is_local and self._parsed(brace, "compound_statement"))
            or self._braced(BODY, brace, members)
            for brace in braces[-1 if role == "function" else 0 :]
        ]

    def _enumerators(self, start: int, stop: int) -> list[Node]:
        found, words = [], self._words
        ends = [i for i in self._tokens.outermost(start, stop) if words[i][0] in ",#"]
        for end in [*ends, stop]:
            if start < end:
                name = words[start] if words[start].isidentifier() else None
                found.append(self._node("value", start, end, name=name))
            if end < stop:
                found.append(self._node("," if words[end] == "," else "label", end, end + 1))
            start = end + 1
        return found

    def _braced(self, kind: str, brace: int, members: Callable[[int, int], list[Node]]) -> Node:
        closer = self._tokens.closer[brace]

        def children() -> list[Node]:
            inside = members(brace + 1, closer)
            return [self._node("{", brace, brace + 1), *inside, self._node("}", closer, closer + 1)]

        return self._node(kind, brace, closer + 1, children)

    def _parsed(self, brace: int, kind: str) -> Node | None:
        """The grammar's own node for a pair of braces, if it made sense of them."""
        span = self._tokens.spans[brace][0], self._tokens.spans[self._tokens.closer[brace]][1]
        node = self._root.descendant_for_byte_range(*span)
        is_sound = node and node.type == kind and node.byte_range == span and not node.has_error
        return node if is_sound else None

    def _node(
        self,
        kind: str,
        start: int,
        end: int,
        children: Callable[[], list[Node]] = list,
        name: str | None = None,
    ) -> Node:
        points = self._tokens.start(start), self._tokens.end(end - 1)
        return SyntheticNode(kind, *points, children, name).as_node()

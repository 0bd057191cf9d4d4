"""Find the token edits that repeat on many lines, so that they need not be told line by line."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

from neovain.text.align import equal_ahead, equal_behind, few_lines
from neovain.text.lines import Region

Swap = tuple[str, str]
"""Tokens that went, and tokens that took their place. Either may be empty."""
Swaps = tuple[Swap, ...]

MIN_LINES = 3
_LONGEST_LINE = 1000
_MOST_PATTERNS = 2000  # with so many different edits, the file was rewritten: stop looking
_SHORTCUTS = 4


class ReplacementLearner:
    """Learns replacements from pairs of lines, and carries them out on a copy of the old lines.

    What still differs between `patched` and the new lines is the structure of the change.
    `known` swaps were learnt from other files, commonest first; one line is enough for them.
    """

    def __init__(
        self, old: list[str], new: list[str], edits: list[Region], known: Sequence[Swap] = ()
    ) -> None:
        self.old, self.new, self._known = old, new, known
        self._arrived = set(map(str.strip, chain.from_iterable([new[e[2] : e[3]] for e in edits])))
        self.patched = old.copy() if known else old
        self.replaced: dict[int, Swaps] = {}
        self._unexplained: dict[int, tuple[Swaps, str]] = {}
        self._seen: Counter[Swaps] = Counter()
        self._shortcuts: list[tuple[Swaps, Callable[[str, str], bool]]] = []

    def learn(self, pairs: Iterable[tuple[int, int]]) -> bool:
        """Study old and new lines that stand in each other's place. Tell if any is now patched."""
        patched, new = self.patched, self.new
        for i, j in pairs:
            before, after = patched[i].strip(), new[j].strip()
            if before == after or not before or not after or i in self.replaced:
                continue
            if swaps := self._swaps(before, after):
                line = patched[i].replace(before, after, 1)
                self._unexplained[i] = swaps, new[j] if line == new[j] else line  # share memory
        return self._patch()

    def commonest(self) -> list[Swap]:
        own = _lines_per_swap(Counter(self.replaced.values())).most_common()
        return list(dict.fromkeys([*(swap for swap, _ in own), *self._known]))

    def spread(self, edits: list[Region]) -> None:
        """Try the known replacements on lines without a partner, as those of a moved block."""
        common = [swap for swap in self.commonest()[:_SHORTCUTS] if swap[0]]
        if not common or not edits:
            return
        rewrites: dict[int, tuple[Swaps, str]] = {}
        for swap in common:
            went, rewrite = swap[0], _rewriter(*swap)
            for a, b, _, _ in edits:
                for i in [i for i, line in enumerate(self.old[a:b], a) if went in line]:
                    swaps, line = rewrites.get(i) or ((), self.old[i])
                    if (rewritten := rewrite(line)) != line:
                        rewrites[i] = (*swaps, swap), rewritten
        for i, (swaps, line) in rewrites.items():
            if line.strip() in self._arrived and self.patched[i].strip() not in self._arrived:
                self._unexplained.pop(i, None)
                self.replaced[i], self.patched[i] = swaps, line

    def _swaps(self, before: str, after: str) -> Swaps:
        for swaps, explains in self._shortcuts:
            if explains(before, after):
                return swaps
        if len(self._seen) > _MOST_PATTERNS or max(len(before), len(after)) > _LONGEST_LINE:
            return ()
        if before in self._arrived:  # the line lives on elsewhere: these two only met by chance
            return ()
        swaps = tuple(dict.fromkeys(split_pair(before, after)[1]))
        self._seen[swaps] += 1
        # Compiling a shortcut costs as much as comparing a dozen lines token by token.
        if self._seen[swaps] == 12 and len(self._shortcuts) < _SHORTCUTS:
            self._shortcuts.append((swaps, _shortcut(swaps)))
        return swaps

    def _patch(self) -> bool:
        """Patch the lines whose every swap also explains enough other lines."""
        waiting = Counter([swaps for swaps, _ in self._unexplained.values()])
        known = set(self._known).union(*set(self.replaced.values()))
        while True:
            lines = _lines_per_swap(waiting)
            rare = {swap for swap, times in lines.items() if times < MIN_LINES} - known
            if not rare:
                break
            waiting = Counter({s: n for s, n in waiting.items() if rare.isdisjoint(s)})
        if waiting and self.patched is self.old:
            self.patched = self.old.copy()
        for i in [i for i, (swaps, _) in self._unexplained.items() if swaps in waiting]:
            self.replaced[i], self.patched[i] = self._unexplained.pop(i)
        return bool(waiting)


def _lines_per_swap(patterns: Counter[Swaps]) -> Counter[Swap]:
    lines: Counter[Swap] = Counter()
    for swaps, times in patterns.items():
        lines.update(dict.fromkeys(swaps, times))
    return lines


def line_pairs(edits: list[Region]) -> list[tuple[int, int]]:
    """List the old and new lines that stand in each other's place."""
    return [(i, i + c - a) for a, b, c, d in edits if b - a == d - c for i in range(a, b)]


def tokens(text: str) -> list[str]:
    return re.findall(r"\w+|\s+|.", text)


def split_pair(before: str, after: str) -> tuple[list[str], list[Swap]]:
    """Split two lines into their swaps and the text they share before, between and after those."""
    old, new = tokens(before), tokens(after)
    head = equal_ahead(old, new, 0, 0, min(len(old), len(new)))
    tail = equal_behind(old, new, len(old), len(new), min(len(old), len(new)) - head)
    shared, swaps, at = [], [], 0
    for a, b, c, d in few_lines(old, new, (head, len(old) - tail, head, len(new) - tail)):
        shared.append("".join(old[at:a]))
        swaps.append(("".join(old[a:b]), "".join(new[c:d])))
        at = b
    return [*shared, "".join(old[at:])], swaps


def is_word(text: str) -> bool:
    return text.replace("_", "a").isalnum()


def whole_tokens(text: str) -> re.Pattern[str]:
    """Match `text` but not as part of a longer word. A leading literal makes the search fast."""
    literal = re.escape(text)
    behind = rf"(?<!\w{literal})" if is_word(text[0]) else ""
    return re.compile(literal + behind + (r"\b" if is_word(text[-1]) else ""))


def _rewriter(went: str, came: str) -> Callable[[str], str]:
    return partial(whole_tokens(went).sub, came.replace("\\", r"\\"))


def _shortcut(swaps: Swaps) -> Callable[[str, str], bool]:
    """Make a quick test of whether exactly these swaps lead from one line to another."""
    if len(swaps) == 1 and swaps[0][0]:
        rewrite = _rewriter(*swaps[0])
        return lambda before, after: rewrite(before) == after
    # An insertion can only be checked by taking it out again.
    steps = [(0, _rewriter(a, b)) if a else (1, _rewriter(b, "")) for a, b in swaps]

    def explains(before: str, after: str) -> bool:
        lines = [before, after]
        for side, step in steps:
            if (line := step(lines[side])) == lines[side]:
                return False
            lines[side] = line
        return lines[0] == lines[1]

    return explains

"""Take a block out, put text in, or do both, keeping blank lines and commas in order."""

from typing import NamedTuple

from neovain.edits.blocks import guards
from neovain.edits.blocks.snippet import Snippet, indent_unit
from neovain.edits.blocks.spacing import Spacing, block_weight, edge_weights
from neovain.edits.blocks.targets import span
from neovain.messages.errors import EditFailed
from neovain.syntax.blocks import Block, Body
from neovain.syntax.nodes import is_tuple, text_of
from neovain.syntax.points import TextEdit, shifted
from neovain.syntax.positions import code_end, comment_rows, comments_below
from neovain.text.lines import blanks_below, indent_of, text_above, text_below


class Placement(NamedTuple):
    """The changes that put text in or take it out."""

    changes: list[TextEdit]
    first: int
    """The row where the new text will start, or the one after what was removed."""
    length: int = 0

    @property
    def span(self) -> str:
        return span(self.first, self.first + self.length - 1)


def rows(start: int, stop: int, lines: list[str]) -> TextEdit:
    """Replace whole rows."""
    return (start, 0), (stop, 0), "".join(line + "\n" for line in lines)


def without_overlap(upper: TextEdit, lower: TextEdit, lines: list[str]) -> list[TextEdit]:
    """The replacements of two neighbours both bring the gap between them. Keep the old one."""
    are_rows = not any(column for _, column in (*upper[:2], *lower[:2]))
    if not are_rows or upper[1] < lower[0]:
        return [upper, lower]
    above, below = upper[2].split("\n"), lower[2].split("\n")[:-1]
    above, below = above[: text_above(above, len(above)) + 1], below[text_below(below, -1) :]
    return [rows(upper[0][0], lower[1][0], above + lines[lower[0][0] : upper[1][0]] + below)]


def removal(block: Block) -> Placement:
    body, lines = block.body, block.document.lines
    is_only = block.index == 0 and block.stop == len(body.members)
    filler = body.language.filler if is_only and body.owner and not body.is_list else ""
    empty = (
        body.language.empty_bodies.get(body.node.type, "")
        if is_only and body.owner and body.owner.path
        else ""
    )
    if block.is_inline:
        return Placement(_inline_removal(block, filler or empty), block.start[0])
    above, below = text_above(lines, block.first), text_below(lines, block.last)
    at_top, at_bottom = above <= body.opener_end[0], below > body.last
    if at_bottom:
        start, stop = above + 1, below if at_top and body.closer else block.last + 1
    elif at_top or block.first - above >= below - block.last:
        start, stop = block.first, below
    else:
        start, stop = above + 1, block.last + 1
    changes = [rows(start, stop, [block.indent + filler] if filler else [])]
    if empty:  # else the key would be null
        head = code_end(block.document, block.start)
        changes.append((head, head, f" {empty}"))
    previous = block.neighbour(-1)
    if body.is_list and not block.neighbour(1) and previous and previous.comma and _is_bare(block):
        changes.append((previous.comma, previous.end, ""))
    [(following, _)] = shifted([(below, 0)], changes)
    return Placement(changes, start if filler else following)


def _is_bare(block: Block) -> bool:
    """The last item has no comma, so the one before it drops its own. A tuple of one needs it."""
    return not block.comma and not is_tuple(block.body.node)


def _inline_removal(block: Block, filler: str) -> list[TextEdit]:
    document, previous, following = block.document, block.neighbour(-1), block.neighbour(1)
    is_joined = following and not document.text(block.end, following.start).strip()
    if following and is_joined and (following.start[0] == block.end[0] or not previous):
        return [(block.start, following.start, "")]
    if previous and not document.text(previous.end, block.start).strip():
        joint = previous.code_end if _is_bare(block) else previous.end
        return [(joint, block.end, "")]
    if not previous and not following and block.body.closer and not filler:
        inside = block.body.opener_end, block.body.closer
        if document.text(*inside).strip() == document.text(block.start, block.end):
            return [(*inside, "")]
    changes = [(block.start, block.end, filler)]
    if previous and previous.comma and _is_bare(block) and not following:
        changes.append((previous.comma, previous.end, ""))
    return changes


def beside(block: Block, snippet: Snippet, *, after: bool, row: int | None = None) -> Placement:
    """Add a sibling. `row` is where the block's rows end, if that is past its own last."""
    body, lines = block.body, block.document.lines
    upper, lower = (block, block.neighbour(1)) if after else (block.neighbour(-1), block)
    guards.check_table_order(snippet, upper, lower)
    if block.follows_dash and not after:
        if snippet.head:
            raise shares_line(block)  # its comment would stand behind the dash
        new = snippet.placed(block.indent)
        text = "\n".join([*new, block.indent]).lstrip()
        return Placement([(block.start, block.start, text)], block.start[0], len(new))
    if block.is_inline and (body.is_list or not (block.ends_line if after else block.starts_line)):
        return _inline_beside(block, snippet, after)
    changes: list[TextEdit] = []
    if after and (separator := body.separator_after(block.document.text(block.start, block.end))):
        changes.append((block.code_end, block.code_end, separator))
    new = snippet.placed(block.indent, _separator(body, snippet, bool(lower or block.comma)))

    edge = (block.last if row is None else row) if after else block.first
    beyond = text_below(lines, edge) if after else text_above(lines, edge)
    far_gap = abs(beyond - edge) - 1
    if body.opener_end[0] < beyond <= body.last:
        far_gap = _refitted(far_gap, block, snippet, below=after)
    near_gap = snippet.gap
    if near_gap is None:
        weights = block_weight(block), _weights(block, snippet)[not after]
        near_gap = Spacing(body, block.index, snippet.spacing).between(*weights)
    start, stop = (edge + 1, beyond) if after else (beyond + 1, edge)
    near, far = [""] * near_gap, _blanks(lines[start:stop], far_gap)
    above, below = (near, far) if after else (far, near)
    changes.append(rows(start, stop, above + new + below))
    return Placement(changes, start + len(above), len(new))


def _separator(body: Body, snippet: Snippet, is_needed: bool) -> str:
    row, column = snippet.end
    return body.separator_after(snippet.lines[row][:column]) if is_needed else ""


def _inline_beside(block: Block, snippet: Snippet, after: bool) -> Placement:
    if not block.body.is_list:
        raise shares_line(block)
    text = _inline_text(block, snippet)
    at = block.code_end if after else block.start
    is_tall = block.starts_line and not block.comma  # only a closer shares its line
    joint = f",\n{block.indent}" if is_tall else ", "
    change = at, at, joint + text if after else text + joint
    return Placement([change], at[0] + (is_tall and after), len(snippet.lines))


def replacement(block: Block, snippet: Snippet) -> Placement:
    body, lines = block.body, block.document.lines
    guards.check_table_order(snippet, block.neighbour(-1), block.neighbour(1))
    if block.is_inline:
        change = block.start, block.code_end, _inline_replacement(block, snippet)
        return Placement([change], block.start[0], len(snippet.lines))
    is_followed = block.comma if body.is_list else block.neighbour(1)
    new = snippet.placed(block.indent, _separator(body, snippet, bool(is_followed)))
    above, below = text_above(lines, block.first), text_below(lines, block.last)
    gaps = [block.first - above - 1, blanks_below(lines, block.last)]
    # The weights of typed text are guessed, so the old text's are guessed in the same way.
    guessed = edge_weights(block.language, lines[block.first : block.last + 1])
    for side, weight in enumerate(_weights(block, snippet)):
        is_alike = weight == block_weight(block) or (
            weight == guessed[side] and not snippet.weights
        )
        if not is_alike and block.neighbour(1 if side else -1):
            gaps[side] = _refitted(gaps[side], block, snippet, below=bool(side))
    upper, lower = lines[above + 1 : block.first], lines[block.last + 1 : below]
    change = rows(above + 1, below, _blanks(upper, gaps[0]) + new + _blanks(lower, gaps[1]))
    return Placement([change], above + 1 + gaps[0], len(new))


def _inline_replacement(block: Block, snippet: Snippet) -> str:
    """Within a line, a semicolon belongs to the place rather than to what stands there."""
    text, old = _inline_text(block, snippet), block.document.text(block.start, block.code_end)
    if block.has_semicolon or (old.endswith(";") and not block.ends_line and text[-1] != "}"):
        return text.removesuffix(";") + ";"
    return text.removesuffix(";") if snippet.has_semicolon and not old.endswith(";") else text


def _refitted(gap: int, block: Block, snippet: Snippet, *, below: bool) -> int:
    """What a gap next to `block` becomes once the snippet borders on it instead."""
    if snippet.gap is not None:
        return gap
    spacing = Spacing(block.body, block.index, snippet.spacing)
    theirs = block_weight(block.neighbour(1 if below else -1) or block)
    needed = spacing.between(_weights(block, snippet)[below], theirs)
    # A gap that is wider than usual there, or that sets off a comment, should go on doing so.
    is_kept = gap > spacing.between(block_weight(block), theirs) or _faces_comment(block, below)
    return max(gap, needed) if is_kept else needed


def _faces_comment(block: Block, below: bool) -> bool:
    """A comment that stands alone is the next thing on that side."""
    lines, other = block.document.lines, block.neighbour(1 if below else -1)
    row = text_below(lines, block.last) if below else text_above(lines, block.first)
    is_in_other = other and other.first <= row <= other.last
    return not is_in_other and bool(comment_rows(block.document, row))


def _blanks(old: list[str], count: int) -> list[str]:
    """Blank lines that stay keep any spaces that they hold."""
    return (old + [""] * count)[:count]


def at_end(body: Body, snippet: Snippet) -> Placement:
    """Add a last member, below any closing comments. An inline body must be a list, or empty."""
    document, lines = body.document, body.document.lines
    if last := body.last_block():
        if is_filler(body):
            return replacement(last, snippet)
        row = comments_below(document, last.last, deeper_than=len(last.indent) - 1)
        return beside(last, snippet, after=True, row=max(min(row, body.last), last.last))
    if body.owner and body.owner.role == "key" and not body.owner.body.is_list:
        empty = "[]" if snippet.lines[0].lstrip().startswith("- ") else "{}"
        if body.language.empty_bodies and text_of(body.node) == empty:
            return _in_place_of_empty(body, snippet)
    comma = "," if body.is_list and body.language.trailing_comma else ""
    new = snippet.placed(inner_indent(body), comma)
    if body.is_inline:
        return filling(body, new)
    above = max(text_above(lines, body.last + 1), body.opener_end[0])
    gap = int(body.language.is_prose if body.owner else above > body.opener_end[0])
    return Placement([rows(above + 1, above + 1, [""] * gap + new)], above + 1 + gap, len(new))


def is_filler(body: Body) -> bool:
    """Whether it holds only `pass`, with no comment."""
    if not (body.owner and len(body.members) == 1):
        return False
    only = body.block(0)
    return (
        "\n".join(body.document.lines[only.first : only.last + 1]).strip() == body.language.filler
    )


def _in_place_of_empty(body: Body, snippet: Snippet) -> Placement:
    """YAML's `{}` gives way to lines without brackets."""
    assert body.owner
    document, (row, column) = body.document, body.document.point(body.node.start_point)
    line, new = (
        document.lines[row],
        snippet.placed(body.owner.indent + (indent_unit(document) or "  ")),
    )
    head = line[:column].rstrip() + line[document.point(body.node.end_point)[1] :]
    return Placement([rows(row, row + 1, [head, *new])], row + 1, len(new))


def filling(body: Body, new: list[str]) -> Placement:
    """Give an inline body these lines, in place of all that it holds."""
    assert body.owner
    closing = f"\n{indent_of(body.document.lines[body.owner.definition.start_point[0]])}"
    text = "".join("\n" + line for line in new) + (closing if body.closer else "")
    change = body.opener_end, body.closer or body.owner.code_end, text
    return Placement([change], body.opener_end[0] + 1, len(new))


def inner_indent(body: Body) -> str:
    is_code = (b for b in body.blocks() if not (b.is_directive or b.is_label))
    if (first := next(is_code, None)) and first.start[0] > body.opener_end[0]:
        return first.indent
    if not body.owner:
        return ""
    if body.is_text and (row := text_below(body.document.lines, body.opener_end[0])) <= body.last:
        return indent_of(body.document.lines[row])
    # As a section and a TOML table are.
    is_flat = body.language.is_data and not (body.closer or body.is_text)
    return body.owner.indent + ("" if is_flat else indent_unit(body.document) or "    ")


def shares_line(block: Block) -> EditFailed:
    message = f"the block on line {block.start[0] + 1} shares that line with other code"
    return EditFailed("bad_target", message, "use :Replace there")


def _inline_text(block: Block, snippet: Snippet) -> str:
    if snippet.head or snippet.end != (len(snippet.lines) - 1, len(snippet.lines[-1].rstrip())):
        raise shares_line(block)  # a comment would swallow what follows it
    return "\n".join(snippet.placed(block.indent)).strip()


def _weights(block: Block, snippet: Snippet) -> tuple[str, str]:
    return snippet.weights or edge_weights(block.language, snippet.lines)

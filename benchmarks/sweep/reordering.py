"""Delete, swap and move blocks: by name, by line, and from one body to another."""

from functools import partial

from sweep.file import is_position
from sweep.oracle import check_equal, check_same_lines


def by_name(file, name):
    own = file.spans[name]
    file.attempt("by name", f":Delete {name}", file.expecting((own, [])))
    if not (other := file.pick(file.siblings(name), name)):
        return
    theirs = file.spans[other]
    swapped, moved = _reorder(file, "by name", (name, own), (other, theirs))
    gaps = file.source.gaps(own) | file.source.gaps(theirs)
    if len(gaps) > 1 or None in gaps:
        return
    _go_back(file, swapped, f":Swap {name} {other}")
    for neighbour in file.siblings(name):
        span = file.spans[neighbour]
        is_adjacent = span.index == own.stop or span.stop == own.index
        if is_adjacent and file.source.gaps(span) == gaps:
            side = "before" if span.index == own.stop else "after"
            _go_back(file, moved, f":Move {name} {side} {neighbour}")
            break


def by_line(file, name):
    """On one statement anywhere inside the definition, which a regex finds by its first line."""
    source = file.source
    if not (own := file.pick(source.statements_in(file.spans[name]), name)):
        return
    target = rf"/\%{source.code_row(own)}l/"
    file.attempt("by regex", f":Delete! {target}", file.expecting((own, [])))
    movable = source.statements_of(own.ancestors)
    if source.language.name in ("lua", "rust"):  # a `return` or a value has to stay last
        movable = movable[:-1]
    if own in movable and (theirs := file.pick([each for each in movable if each != own], name)):
        _reorder(file, "by regex", (target, own), (rf"/\%{source.code_row(theirs)}l/", theirs))


def between_bodies(file, name):
    """To another body of the same kind and depth."""
    own = file.spans[name]
    if not (other := file.pick(cousins(file, name), name)):
        return
    theirs, attempt = file.spans[other], partial(file.attempt, "between bodies")
    attempt(f":Move {name} after {other}", keeping(file, (own, []), (theirs, [theirs, own])))
    attempt(f":Copy {name} before {other}", file.expecting((theirs, [own, theirs])))
    if (owner := owner_of(file, other)) and (last := file.source.last_beside(theirs)):
        attempt(f":Move {name} into {owner}", keeping(file, (own, []), (last, [last, own])))


def cousins(file, name):
    """The members of other bodies like its own, which have no namesake of it."""
    source, own = file.source, file.spans[name]
    if not (source.parses and source.has_own_lines(own) and file.siblings(name)):
        return []

    def shape(span):
        return source.margin_of(span), [node.kind for node in span.ancestors]

    word = name.partition("#")[0].rpartition(".")[2]
    taken = {id(s.parent) for n, s in file.spans.items() if n.partition("#")[0].endswith(word)}
    return [
        other
        for other, span in file.spans.items()
        if id(span.parent) not in taken and shape(span) == shape(own) and source.has_own_lines(span)
    ]


def owner_of(file, name):
    """The definition whose own body holds a member."""
    span = file.spans[name]
    around = [n for n, s in file.spans.items() if s.start < span.start and span.end <= s.end]
    owner = max(around, key=lambda each: file.spans[each].start, default=None)
    body = owner and file.source.body_of(file.spans[owner])
    return owner if body and body[-1] is span.parent else None


def keeping(file, *changes):
    """A judge for an edit that only reorders whole lines, and so keeps the indent of each."""

    def judge(lines):
        file.source.check(lines, *changes)
        check_same_lines(*(sorted(each, key=_bare) for each in (file.lines, lines)))

    return judge


def _bare(line):
    return line.rstrip(" \t,;")


def _reorder(file, kind, one, another):
    (name, own), (other, theirs) = one, another
    swap = file.expecting((own, [theirs]), (theirs, [own]))
    is_down = own.start < theirs.start
    move = file.expecting((own, []), (theirs, [theirs, own] if is_down else [own, theirs]))
    return (
        file.attempt(kind, f":Swap {name} {other}", swap),
        file.attempt(kind, f":Move {name} {'after' if is_down else 'before'} {other}", move),
    )


def _go_back(file, lines, step):
    if lines and not is_position(step):
        file.attempt("round trips", step, partial(check_equal, file.lines), on=lines)

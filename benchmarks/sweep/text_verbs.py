"""Give the verbs that take text a file's own code, typed at the margin."""

from contextlib import suppress
from functools import partial

from neovain.messages.errors import EditFailed
from sweep import editing
from sweep.editing import with_text
from sweep.file import is_position
from sweep.oracle import check_equal, check_same_lines
from sweep.reordering import cousins, keeping, owner_of

_KIND = "text verbs"
_WRAPPERS = {"python": ("if x:", None), "lua": ("if x then", "end")}
_WRAPPERS |= dict.fromkeys(["go", "rust"], ("if x {", "}"))
_WRAPPERS |= dict.fromkeys(["typescript", "javascript", "c", "java"], ("if (x) {", "}"))


def as_block(file, name):
    """In its own place, and after it has been deleted, in others."""
    own = file.spans[name]
    if not (text := file.text_of(own)) or not file.source.parses:
        return
    file.attempt(_KIND, with_text(f":ReplaceBlock {name}", text), partial(check_equal, file.lines))
    others = [each for each in file.siblings(name) if file.text_of(file.spans[each])]
    other = file.pick([each for each in others if not is_position(each)], name)
    if not other or is_position(name):
        return
    with suppress(EditFailed):  # which is counted as a delete by name
        _put_back(file, name, other, editing.edited(file.path, file.lines, f":Delete! {name}"))


def _put_back(file, name, other, without):
    own, theirs, source = file.spans[name], file.spans[other], file.source

    def attempt(step, judge):
        file.attempt(_KIND, with_text(step, file.text_of(own)), judge, on=without)

    attempt(f":Before {other}", keeping(file, (own, []), (theirs, [own, theirs])))
    attempt(f":After {other}", keeping(file, (own, []), (theirs, [theirs, own])))
    attempt(f":ReplaceBlock! {other}", file.expecting((own, []), (theirs, [own])))
    cousin = file.pick(cousins(file, name), name)
    if cousin and (owner := owner_of(file, cousin)) and not is_position(owner):
        if last := source.last_beside(file.spans[cousin]):
            attempt(f":Append {owner}", keeping(file, (own, []), (last, [last, own])))
        if first := source.first_beside(file.spans[cousin]):
            attempt(f":Prepend {owner}", keeping(file, (own, []), (first, [own, first])))


def as_body(file, name):
    """Give a function a sibling's statements, and wrap its own."""
    source, lines = file.source, file.lines
    if not (rows := source.statement_rows(file.spans[name])):
        return
    start, stop = rows

    def attempt(step, new):
        expected = [*lines[:start], *new, *lines[stop:]]
        file.attempt(_KIND, step, partial(check_same_lines, expected))

    margin = _margin(lines[start])
    others = [source.statement_rows(file.spans[each]) for each in file.siblings(name)]
    others = [each for each in others if each and _margin(lines[each[0]]) == margin]
    if theirs := file.pick(others, name):
        attempt(with_text(f":ReplaceBody {name}", file.typed(*theirs)), lines[slice(*theirs)])
    if source.language.name in _WRAPPERS and not source.has_long_string(start, stop):
        head, end = _WRAPPERS[source.language.name]
        unit = margin.removeprefix(source.margin_of(file.spans[name]).decode())
        inner = [line if line.startswith("#") else unit + line for line in lines[start:stop]]
        attempt(f":Wrap {name} {head}", [margin + head, *inner, *([margin + end] if end else [])])


def _margin(line):
    return line[: -len(line.lstrip())]

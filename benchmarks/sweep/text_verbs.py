"""Give the verbs that take text a file's own code, typed at the margin."""

import re
from contextlib import suppress
from functools import partial

from neovain.messages.errors import EditFailed
from sweep import editing
from sweep.editing import with_text
from sweep.file import is_position
from sweep.oracle import Wrong, check_equal, check_same_lines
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

    margin = _code_margin(lines[start:stop])
    others = [source.statement_rows(file.spans[each]) for each in file.siblings(name)]
    others = [each for each in others if each and _code_margin(lines[slice(*each)]) == margin]
    others = [each for each in others if _is_even(lines[slice(*each)], margin)]
    if theirs := file.pick(others, name):
        judge = partial(check_same_lines, [*lines[:start], *lines[slice(*theirs)], *lines[stop:]])
        file.attempt(_KIND, with_text(f":ReplaceBody {name}", file.typed(*theirs)), judge)
    if source.language.name in _WRAPPERS and not source.has_long_string(start, stop):
        head, end = _WRAPPERS[source.language.name]
        file.attempt(_KIND, f":Wrap {name} {head}", partial(_check_wrapped, lines, rows, head, end))


def _check_wrapped(old, rows, head, end, lines):
    """How wide a level is may differ within a file, so any one width will do."""
    start, stop = rows
    margin = _code_margin(old[start:stop])
    inner = _code_margin(lines[start + 1 : stop + 1])
    if not inner.startswith(margin) or inner == margin:
        raise Wrong("has no deeper indent")
    body = [_shifted(line, margin, inner) for line in old[start:stop]]
    ending = [margin + end] if end else []
    check_same_lines([*old[:start], margin + head, *body, *ending, *old[stop:]], lines)


def _shifted(line, margin, inner):
    if line.startswith(margin):
        return inner + line.removeprefix(margin)
    return inner[:-1] + line.lstrip() if _is_label(line) and "\t" in margin else line


def _is_even(lines, margin):
    """Text whose first line is deeper than a later one has no one right place."""
    code = [line for line in lines if line.strip() and line[0] != "#" and not _is_label(line)]
    return all(line.startswith(margin) for line in code)


def _code_margin(lines):
    return _margin(next(line for line in lines if line.strip() and not _is_label(line)))


def _is_label(line):
    return re.fullmatch(r"\s*(?!else|try|finally)\w+:", line)


def _margin(line):
    return line[: -len(line.lstrip())]

"""Name the definition or key around a line, for a report.

It goes by indentation, as a parse would take longer than most edits do. So a name is only a label.
"""

import re
from collections.abc import Iterator

from neovain.messages.wording import clip
from neovain.syntax.language import Language
from neovain.syntax.languages import WITH_PARTS, language_of
from neovain.text.lines import indent_of, text_below

_REACH = 20_000  # rows
_WIDTH = 60
_DEFINITION = (
    r"(?:[\w()]+ )*?(?:(def|fn|fun|func|function\*?|sub)|class|struct|enum|interface|trait|module"
    r"|namespace|object|type|impl(?:<.*?>)?(?: .* for)?) (?:\((?:\w+ )?\*?(\w+).*?\) )?([\w.:$]*\w)"
)
_KEY = r"""(?:(?:export|const|let|var|local|static|pub) )*["']?([\w$@./ -]*\w)["']?\??\s*[:=]"""
_CALL = r"""(?:[^=(]*[ *&])?([\w$:~.#]+)(?:<.*>)?\((?:["'`](.+?)["'`], .*\{$)?"""
_STATEMENTS = ("if", "else", "elif", "for", "while", "switch", "try", "except", "finally", "with")
_NO_HEADS = (")", "]", "}", ">", "#", "//", "/*", "*", "where", "public:", "private:", "protected:")


def enclosing_name(path: str, lines: list[str], row: int) -> str:
    """A dotted path, or nothing for a line at the top level."""
    language = language_of(path, lines) or Language()
    if path.endswith(WITH_PARTS):
        from neovain.syntax.parts import regions

        for name, inner, rows, _ in regions(path, lines):
            if row in rows:
                own = lines[rows.start : rows.stop]
                return (
                    enclosing_name(
                        f"code.{inner.suffixes[0] if inner else ''}", own, row - rows.start
                    )
                    or name
                )
    row = text_below(lines, row - 1)
    if row >= len(lines):
        return ""
    if language.is_prose:
        return clip(_heading(lines, row), _WIDTH)
    names = [*_names(lines, [*_heads(lines, row)][::-1], language)]
    if language.has_tables or path.endswith((".ini", ".cfg")):
        names.insert(0, _table(lines, row))
    return clip(".".join(filter(None, names)).replace(".[", "["), _WIDTH)


def _above(row: int) -> range:
    return range(row - 1, max(row - _REACH, -1), -1)


def _heading(lines: list[str], row: int) -> str:
    headings = (above for above in _above(row) if re.match("#+ ", lines[above]))
    for above in headings:
        if sum(lines[each].startswith("```") for each in _above(above)) % 2 == 0:
            return lines[above].lstrip("# ")
    return ""


def _table(lines: list[str], row: int) -> str:
    headers = (lines[above] for above in _above(row + 1) if lines[above].startswith("["))
    return next(headers, "").partition("]")[0].strip("[ ")


def _heads(lines: list[str], row: int) -> Iterator[int]:
    """The rows that open the blocks around a row, the innermost first."""
    indent, is_item = indent_of(lines[row]), lines[row].lstrip().startswith("- ")
    for above in _above(row):
        line = lines[above]
        if line.startswith(indent) and not (is_item and re.match(rf"{indent}\w.*:$", line)):
            continue
        text = line.strip()
        is_lone_brace = text == "{" and above and lines[above - 1].rstrip()[-1:] not in "[,"
        if not text or text.startswith(_NO_HEADS) or is_lone_brace:
            continue
        if indent or is_item:
            yield above
        indent, is_item = indent_of(line), text.startswith("- ")
        if not (indent or is_item):
            return


def _names(lines: list[str], heads: list[int], language: Language) -> Iterator[str]:
    is_local = False
    for row in heads:
        text = lines[row].strip()[:300]
        if text.partition(" ")[0].rstrip(":") in _STATEMENTS and not language.is_data:
            continue
        if not language.is_data and (found := re.match(_DEFINITION, text)):
            is_local = bool(found[1])
            yield from filter(None, found.groups()[1:])
        elif is_local:
            continue
        elif text == "{" or text.startswith("- "):  # an item goes by its first line
            first = lines[row + 1] if text == "{" else text[2:]
            yield f"[{clip(first.strip(' ,').strip(), 30)}]" if row else ""
        elif found := re.match(_KEY, text):
            is_local = "=>" in text or "function" in text
            yield found[1]
        elif language.has_braces and (found := re.match(_CALL, text)):
            is_local = not found[2]
            yield found[2] or found[1]
        elif language.is_data and text.endswith(" {"):
            yield text.removesuffix(" {")

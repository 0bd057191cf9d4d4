"""Notebooks, Cython and templates, whose scopes are not known."""

import re
from collections.abc import Iterator

from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.uses.found import Found
from neovain.references.languages.python.uses.search import Search
from neovain.references.occurrences import Occurrence
from neovain.syntax.document import Document
from neovain.syntax.parts import parts_of
from neovain.text.lines import word_offsets

_PYTHON = (".ipynb", ".pyx", ".pxd", ".pxi", ".py.in", ".py.tmpl", ".py.j2", ".py.jinja")
_TEMPLATES = (".html", ".htm", ".xml", ".jinja", ".jinja2", ".j2", ".mako", ".tmpl", ".tpl", ".txt")
_IN_EXPRESSION = r"(\{\{|\{%|\$\{|<%|^\s*% )((?!\}\}|%\}).)*$"


def words_in(document: Document, word: str) -> list[Occurrence]:
    """Without parsing."""
    return [
        Occurrence(document, row, column, word, "text")
        for row in document.rows_with(word)
        for column in word_offsets(document.lines[row], word)
    ]


def in_other_python(search: Search, word: str) -> list[Occurrence]:
    """In their code, and not in a comment, a notebook's text or its output."""
    found = []
    for document in search.other_files(word, _PYTHON):
        rows = set(_code_rows(document))
        found += [e for e in words_in(document, word) if e.row in rows and "#" not in e.before]
    return found


def add_imported_elsewhere(found: Found) -> None:
    """For a name at the top of a module. It is a file's if that imports it, or its module."""
    search, name = found.search, found.name
    modules = {module_of(each.document.path) for each in found.variables if each.is_global}
    words = in_other_python(search, name)
    for document in dict.fromkeys(each.document for each in words):
        text = "\n".join(document.lines)
        sources = re.findall(
            rf"from (\.*)([\w.]*) c?import (?:\*|(?:\([^)]*?|[\w, ]*?)\b{name}\b)", text
        )
        is_imported = any(
            search.modules.find(document.path, m, len(dots)) in modules for dots, m in sources
        )
        own = [each for each in words if each.document is document]
        if is_imported:
            found.add_unsure(
                [e for e in own if not e.before.endswith(".") and not re.match("=[^=]", e.after)],
                likely=True,
            )
        stems = {search.modules.name_of(each).rpartition(".")[2] for each in modules}
        stems.update(*(re.findall(rf"\b{stem} as (\w+)", text) for stem in [*stems]))
        found.add_unsure(
            [
                e
                for e in own
                if re.split(r"[^\w.]", e.before)[-1].split(".")[-2:-1] in ([s] for s in stems)
            ],
            likely=True,
        )


def add_templates(found: Found, before: str) -> None:
    """`before` is a regex for what must precede the name."""
    words = [e for e in in_templates(found.search, found.name) if re.search(before, e.before)]
    found.doubt_any("a template may use it", words, likely=True)


def in_templates(search: Search, word: str) -> list[Occurrence]:
    """In their expressions, and not in their prose."""
    words = (e for each in search.other_files(word, _TEMPLATES) for e in words_in(each, word))
    return [each for each in words if re.search(_IN_EXPRESSION, each.before)]


def _code_rows(document: Document) -> Iterator[int]:
    for part in parts_of(document):  # a notebook that steps see as its cells
        yield from part.rows if part.language and not part.language.is_data else ()
    is_code = is_source = not document.path.endswith(".ipynb")
    for row, line in enumerate(document.lines):
        if kind := re.search(r'"cell_type": *"(\w+)"', line):
            is_code, is_source = kind[1] == "code", False
        if keys := re.findall(r'(?<!\\)"(source|outputs|metadata)": *[\[{"]', line):
            is_source = "source" in keys
        if is_code and is_source:
            yield row

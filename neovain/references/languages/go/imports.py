"""Add and drop imports, in the order and the layout that gofmt keeps."""

import re
from collections.abc import Collection, Iterable
from itertools import takewhile

from neovain.messages.errors import EditFailed
from neovain.references.languages.go import source
from neovain.references.languages.go.modules import is_standard
from neovain.references.languages.go.packages import Packages, is_qualifier
from neovain.references.languages.go.source import Import
from neovain.references.occurrences import names
from neovain.syntax.blocks import Block
from neovain.syntax.document import Document
from neovain.syntax.nodes import Node, text_of
from neovain.text.lines import LineEdit, is_blank

# A directive needs its package imported, even if nothing else does.
DIRECTIVES = {"embed": "//go:embed ", "unsafe": "//go:linkname "}

_SPEC = r'(?:([\w.]+)\s+)?"([^\s"]+)"'


def add_typed(packages: Packages, document: Document, statement: str) -> bool:
    """Take `import "a/b"`, `b "a/b"`, a bare path, or several in brackets."""
    text = re.sub(r"^import\b\s*", "", statement).strip("(); ")
    text = text if '"' in text else re.sub(r"(\S+)$", r'"\1"', text)
    if not re.fullmatch(rf"({_SPEC}[\s;]*)+", text):
        raise EditFailed("bad_step", f"not an import: {statement}", 'as in `:Import "net/http"`')
    if not source.package_clause(document):
        raise EditFailed("bad_target", f"{document.name} has no package clause yet")
    typed = dict.fromkeys(Import(path, alias) for alias, path in re.findall(_SPEC, text))
    new, imported = [], packages.imported(document).copy()
    for each in typed:
        name = packages.name_of(document, each)
        if name in imported and imported[name].path != each.path:
            hint = f'give it another name: `:Import {name}2 "{each.path}"`'
            raise EditFailed("collision", f"{name} stands for {imported[name].path} here", hint)
        if name not in imported and each not in source.imports(document).values():
            new.append(each)
    add(document, new)
    return bool(new)


def add(document: Document, new: Iterable[Import]) -> None:
    for each in sorted(new):
        document.edit([_addition(document, each)])


def possible_imports(blocks: list[Block]) -> set[str]:
    """The qualifiers in some blocks, and `.` for what a dot import may have given them."""
    texts = ["\n".join(each.document.lines[each.first : each.last + 1]) for each in blocks]
    found = {name for text in texts for name in re.findall(r"(\w+)\s*\.", text)}
    return found | {"."} | {p for p, line in DIRECTIVES.items() if any(line in t for t in texts)}


def drop_unused(packages: Packages, document: Document, released: Collection[str]) -> None:
    named = {each: name for name, each in packages.imported(document).items()}
    for each in [*source.imports(document).values()]:
        name = named.get(each) or (each.path if each.alias == "_" else each.alias)
        is_guess = not (each.alias or is_standard(each.path))
        is_meant = name in released or (is_guess and any(e in each.path for e in released if e[2:]))
        if not is_meant or each.path == "C" or _is_used(packages, document, each, name):
            continue
        spec = next(node for node, its in source.imports(document).items() if its == each)
        if each.path in DIRECTIVES and document.holds(DIRECTIVES[each.path]):
            document.change([(*source.extent(document, spec), str(Import(each.path, "_")))])
        else:
            _remove(document, spec)


def unexplained(packages: Packages, document: Document, node: Node) -> bool:
    """Whether only a dot import from outside the project can have given a name."""
    if not source.is_exported(text_of(node)) or source.may_be_field_key(node):
        return False
    is_plain = node.type != "field_identifier" and not source.is_field(
        node, "qualified_type", "name"
    )
    return is_plain and not packages.meaning(document, node)


def _is_used(packages: Packages, document: Document, each: Import, name: str) -> bool:
    if each.alias == "_":
        return each.path not in DIRECTIVES
    if each.alias != ".":
        nodes = [source.node_of(use) for use in names([document], name)]
        return any(is_qualifier(n) and packages.meaning(document, n) == each for n in nodes)
    nodes = source.identifiers(document.root)
    if package := packages.imported_package(document, each.path):
        return any(packages.meaning(document, node) == package for node in nodes)
    return any(unexplained(packages, document, node) for node in nodes)


def _remove(document: Document, spec: Node) -> None:
    lines = document.lines
    declaration = next(n for n in source.ancestors(spec) if n.type == "import_declaration")
    node = declaration if len(source.specs_of(declaration)) == 1 else spec
    start, end = source.extent(document, node)
    if not _has_own_rows(document, node):
        separator = re.match(r"\s*;?\s*", lines[end[0]][end[1] :])
        document.change([(start, (end[0], end[1] + len(separator[0] if separator else "")), "")])
        return
    first, stop = start[0], end[0] + 1
    above, below = lines[first - 1], lines[stop] if stop < len(lines) else ""
    if is_blank(above) and (is_blank(below) or below.strip() == ")"):
        first -= 1
    elif above.rstrip().endswith("(") and is_blank(below):
        stop += 1
    document.edit([LineEdit(first, stop, [])])


def _has_own_rows(document: Document, node: Node) -> bool:
    (first, start), (last, end) = source.extent(document, node)
    rest = document.lines[last][end:]
    return is_blank(document.lines[first][:start]) and bool(re.fullmatch(r"\s*(//.*)?", rest))


def _addition(document: Document, new: Import) -> LineEdit:
    imports, declarations = source.imports(document), source.import_declarations(document)
    own = [each for each in declarations if '"C"' not in text_of(each)]
    grouped = [s for d in own for s in source.specs_of(d) if _has_own_rows(document, s)]
    single = [d for d in own if d.children[1] in imports and _has_own_rows(document, d)]
    if grouped:
        return _among(document, grouped, new, "\t")
    if len(single) > 1:
        return _among(document, [each.children[1] for each in single], new, "import ")
    if single:
        row, old = single[0].start_point[0], imports[single[0].children[1]]
        rows = {old: "\t" + document.lines[row].strip().removeprefix("import").lstrip()}
        rows[new] = f"\t{new}"
        first, second = sorted(rows, key=lambda each: (not is_standard(each.path), each))
        gap = [""] if is_standard(first.path) != is_standard(second.path) else []
        return LineEdit(row, row + 1, ["import (", rows[first], *gap, rows[second], ")"])
    clause = source.package_clause(document)
    row = (declarations[-1].end_point[0] if declarations else clause.row if clause else -1) + 1
    gap = [""] if row < len(document.lines) and not is_blank(document.lines[row]) else []
    return LineEdit(row, row, ["", f"import {new}", *gap])


def _among(document: Document, specs: list[Node], new: Import, prefix: str) -> LineEdit:
    """Join the run of lines that has the most alike path, or start one of the other kind."""
    imports, line = source.imports(document), f"{prefix}{new}"
    alike = [each for each in specs if is_standard(imports[each].path) == is_standard(new.path)]
    if not alike and is_standard(new.path):
        row = source.comment_above(document, specs[0].start_point[0]).start
        return LineEdit(row, row, [line, ""])
    if not alike:
        row = specs[-1].end_point[0] + 1
        return LineEdit(row, row, ["", line])
    nearest = max(alike, key=lambda each: _likeness(imports[each].path, new.path))
    rows = {each.start_point[0]: imports[each] for each in specs}
    row = nearest.start_point[0]
    while row - 1 in rows:
        row -= 1
    while row in rows and rows[row] < new:
        row += 1
    return LineEdit(row, row, [line])


def _likeness(one: str, other: str) -> int:
    pairs = zip(one.split("/"), other.split("/"), strict=False)
    return len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])

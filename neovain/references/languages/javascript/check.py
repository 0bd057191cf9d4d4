"""The check for dangling names: tsc's diagnostics, less its opinions, and imports of lost files."""

import re
from collections.abc import Iterable, Iterator

from neovain.references.findings import Finding, ProjectEdit, words_on
from neovain.references.languages.javascript.known import GLOBALS
from neovain.references.languages.javascript.modules import Modules
from neovain.references.languages.javascript.nodes import COMPONENTS, TYPED
from neovain.references.languages.javascript.scopes import binding_at, top_binding, variables
from neovain.references.languages.javascript.specifiers import is_relative, matched, specifiers
from neovain.references.languages.javascript.statements import form_of, imported, statements
from neovain.references.occurrences import names
from neovain.references.resolver import Resolver
from neovain.references.server_check import changed_names, new_faults
from neovain.syntax.document import Document
from neovain.syntax.positions import comment_at


def findings(resolver: Resolver, edit: ProjectEdit) -> list[Finding]:
    check = _Check(edit)
    edited = [each.new for each in edit.files if each.new and not check.modules.is_built(each.new)]
    spelling = check.modules.spelling_any(check.changed)
    documents = [*dict.fromkeys([*edited, *spelling, *check.importers_of_stars()])]
    lost = check.lost_imports(edited)
    rows = {(each.document, each.row) for each in lost}
    readable = [each for each in documents if not each.name.endswith(COMPONENTS)]
    found = new_faults(resolver, edit, readable)
    found = [e for e in found if e.code != "broken_import" or (e.document, e.row) not in rows]
    return [*lost, *filter(check.is_fault, found)]


class _Check:
    def __init__(self, edit: ProjectEdit) -> None:
        self.edit, self.modules, self.old_modules = edit, Modules(edit.after), Modules(edit.before)
        self.changed = {name for each in edit.files for name in changed_names(each)}
        """The names whose definitions the edit has touched."""
        self.were_there = {w for each in edit.files for w in words_on(each.old, each.old_rows())}
        added = {word for each in edit.files for word in words_on(each.new, each.new_rows())}
        self.gone = self.changed & (self.were_there - added)

    def importers_of_stars(self) -> list[Document]:
        """Where `export *` or `export default` has gone, the importers spell nothing that has."""
        changed = [
            each.new.path
            for each in self.edit.files
            if each.old and each.new
            if any(re.match(r"export (?:\*|default)", each.old.lines[r]) for r in each.old_rows())
        ]
        return [document for document, _, _ in self.modules.importers(changed)]

    def lost_imports(self, edited: list[Document]) -> list[Finding]:
        """The server cannot be told that a file is gone, nor can it read components."""
        files = self.edit.files
        removed = [e.old.path for e in files if e.old and not self.edit.after.exists(e.old.path)]
        importers = [document.path for document, _, _ in self.old_modules.importers(removed)]
        documents = [
            *dict.fromkeys([*edited, *filter(None, map(self.edit.after.document, importers))])
        ]
        if not (found := [*_unresolved(self.modules, documents)]):
            return []
        earlier = self.edit.earlier([*dict.fromkeys(each.document for each in found)])
        return self.edit.new_among(found, [*_unresolved(self.old_modules, earlier)])

    def is_fault(self, finding: Finding) -> bool:
        """Types that are not installed, and JavaScript's freedoms, must raise no alarm."""
        document, name = finding.document, finding.name
        line = document.lines[finding.row] if finding.row < len(document.lines) else ""
        if not line or comment_at(document, finding.row, max(line.find(name), 0)):
            return False
        is_typed = document.name.endswith(TYPED)
        if finding.code == "undefined_name":
            return name in self.gone or not self._may_be_global(document, name)
        if finding.code == "missing_member":
            members = re.findall(
                r"(?i)(?:property|member|and|properties from type '.*':) '*#?([\w$]+)",
                finding.message,
            )
            return not (self.changed if is_typed else self.gone).isdisjoint([name, *members])
        if finding.code == "bad_call":
            called = re.findall(r"[\w$]+(?=\()", line)
            return is_typed or not (self.changed & self.were_there).isdisjoint(called)
        if finding.code == "duplicate":  # scripts that never meet share one scope in the server
            return bool(form_of(document)) or len(names([document], name)) > 1
        if finding.code == "unused_import":
            spans = ((s.node.start_point[0], s.node.end_point[0]) for s in statements(document))
            is_import = name in imported(document) or line.startswith("import")
            return is_import and any(first <= finding.row <= last for first, last in spans)
        return True

    def _may_be_global(self, document: Document, name: str) -> bool:
        """By what the project showed before the edit."""
        earlier = self.edit.before.document(document.path)
        if earlier and top_binding(earlier, name):
            return False
        if name in GLOBALS or any(
            re.match(r"/\* *global", document.lines[row]) for row in document.rows_with(name)
        ):
            return True
        for other in self.old_modules.spelling(name):
            is_free = any(e.node and not binding_at(other, e.node) for e in variables(other, name))
            is_shared = not form_of(other) and top_binding(other, name)
            if is_free or (is_shared and name not in self.changed):
                return True
        return False


def _unresolved(modules: Modules, documents: Iterable[Document]) -> Iterator[Finding]:
    """A package may only not be installed, so these are imports of the project's own files."""
    for document in documents:
        aliases = [
            e.specifier for e in modules.configs.aliases(document.path) if e.specifier != "*"
        ]
        for each in specifiers(document):
            text = each.text
            is_own = is_relative(text) or any(matched(one, text) is not None for one in aliases)
            is_own = is_own and each.use == "import" and not modules.is_foreign(document.path, text)
            if is_own and not modules.resolve(document.path, text):
                yield Finding("broken_import", document, each.start[0], text, f"cannot find {text}")

"""Ask gopls about any file. It leaves out those that need cgo or a tag that it does not set."""

from collections import defaultdict
from collections.abc import Sequence

from neovain.references.languages.go import constraints, source
from neovain.references.languages.go.constraints import both, can_hold, implies
from neovain.references.languages.go.gopls import EXCLUDED
from neovain.references.languages.go.packages import Packages
from neovain.references.languages.go.scopes import parameters_in
from neovain.references.languages.go.session import is_left_out
from neovain.references.occurrences import Location, Occurrence
from neovain.references.servers.connection import Message, ServerFailed
from neovain.references.servers.positions import as_text
from neovain.references.servers.server import Server
from neovain.syntax.document import Document
from neovain.syntax.nodes import follow, text_of


class Builds:
    """gopls gets copies of such files that it does take in, with every name in its place."""

    def __init__(self, server: Server, packages: Packages, *, sets_tags: bool = True) -> None:
        """Each setting of tags makes gopls load again. Without, those files get no answer."""
        self._server, self._packages, self._sets_tags = server, packages, sets_tags

    def definitions(self, found: Sequence[Occurrence]) -> list[list[Location]]:
        return self.locations("textDocument/definition", found)

    def locations(self, method: str, found: Sequence[Occurrence]) -> list[list[Location]]:
        server = self._server
        answers = self._ask(method, [(each.document, server.at(each)) for each in found])
        results = [answer.get("result") or [] for answer in answers]
        return [[server.location(each["uri"], each["range"]) for each in its] for its in results]

    def diagnostics(self, documents: Sequence[Document]) -> list[list[Message]]:
        """A copy that stands for another platform's file would show faults that it lacks."""
        params = [(d, {"textDocument": {"uri": self._server.uri(d.path)}}) for d in documents]
        answers = self._ask("textDocument/diagnostic", params, is_exact=True)
        for answer in answers:
            if "error" in answer and not is_left_out(answer):
                raise ServerFailed(f"gopls failed: {answer['error'].get('message')}")
        return [(answer.get("result") or {}).get("items") or [] for answer in answers]

    def has_member(self, declared: Occurrence, name: str) -> bool:
        """Ask about a use on a value of a type, in a function that only gopls gets to see."""
        server, document = self._server, declared.document
        listed = follow(source.node_of(declared).parent or document.root, "type_parameters")
        own = ", ".join(map(text_of, parameters_in(listed)))
        head = f"func _{text_of(listed)}(x {declared.word}{f'[{own}]' if own else ''}) {{ _ = x."
        self._open([document])
        server.show(document.path, as_text([*document.lines, head, f"{name} }}"]))
        params = server.at(declared._replace(row=len(document.lines) + 1, column=0))
        return bool(server.ask("textDocument/definition", [params])[0].get("result"))

    def _ask(
        self, method: str, params: Sequence[tuple[Document, object]], *, is_exact: bool = False
    ) -> list[Message]:
        groups = defaultdict(list)
        for index, (document, _) in enumerate(params):
            groups[self._tags_for(document)].append(index)
        answers: list[Message] = [{}] * len(params)
        for needed, indexes in sorted(groups.items()):
            if needed and (
                not self._sets_tags or (is_exact and constraints.names_platform(needed))
            ):
                continue
            self._open([*dict.fromkeys(params[index][0] for index in indexes)], needed)
            its = self._server.ask(method, [params[index][1] for index in indexes])
            for index, answer in zip(indexes, its, strict=True):
                answers[index] = answer
        return answers

    def _tags_for(self, document: Document) -> str:
        """gopls finds a platform for a file by itself, and takes a script alone."""
        written = constraints.written_in(document)
        if self._packages.package_of(document).script or not constraints.needs_tags(written):
            return ""
        return written

    def _open(self, documents: list[Document], needed: str = "") -> None:
        """Show the project as a build with cgo sees it, that also meets a constraint."""
        self._server.open(documents)
        cgo = [*filter(source.uses_cgo, self._packages.spelling('"C"'))]
        if cgo and can_hold(both(needed, "cgo")):
            needed = both(needed, "cgo")
        for document in dict.fromkeys([*cgo, *self._packages.spelling("build ")] if needed else []):
            own = both(constraints.written_in(document), "cgo" if document in cgo else "")
            if constraints.tags_of(own).isdisjoint(constraints.tags_of(needed)):
                continue
            if implies(needed, own):
                self._server.show(document.path, _copy(document, is_constrained=False))
            elif not can_hold(both(needed, own)):
                self._server.show(document.path, EXCLUDED)
            elif document in cgo:
                self._server.show(document.path, _copy(document, is_constrained=True))


def _copy(document: Document, *, is_constrained: bool) -> str:
    lines = document.lines.copy()
    for row in [] if is_constrained else constraints.constraint_rows(document):
        lines[row] = ""
    for spec, each in source.imports(document).items():
        if each.path == "C":
            lines[spec.start_point[0]] = lines[spec.start_point[0]].replace('"C"', '_ "unsafe"')
    return as_text(lines)

"""Take a server's own rename, and account for every occurrence that it leaves."""

from neovain.messages.errors import EditFailed
from neovain.references.findings import Finding, ProjectEdit
from neovain.references.occurrences import Changes, Occurrence, names, receiver_of, replacing
from neovain.references.resolver import Resolver
from neovain.references.uses import Uses, listed
from neovain.syntax.document import Document
from neovain.syntax.points import Point, TextEdit, shifted


class ServerUses(Uses):
    """Also what the server would change, to give the thing the name `stand_in`."""

    def __init__(self, start: Occurrence) -> None:
        super().__init__(start)
        self.stand_in = f"{start.word}Zq9"
        """It starts as the old name does, since in some languages that decides who sees it."""
        self.changes: Changes = {}
        self.refusal = ""
        """Why the server will not rename it."""


class ServerResolver(Resolver):
    """For a language whose server knows its scopes and types."""

    def declarations(self, document: Document, name: str) -> list[Occurrence]:
        found = names([document], name)
        answers = self.server.definitions(found)
        return [each for each, its in zip(found, answers, strict=True) if each.location in its]

    def uses(self, start: Occurrence) -> ServerUses:
        server, uses = self.server, ServerUses(start)
        documents = self.spelling(start.word)
        found = names(documents, start.word)
        server.open(documents)
        (answer,) = server.ask_at("textDocument/rename", [start], newName=uses.stand_in)
        if answer.get("result"):
            uses.changes = server.changes(answer["result"])
            ours = {each.location for each in covered(found, uses.changes)}
        else:
            uses.refusal = answer.get("error", {}).get("message") or "it names nothing there"
            context = {"includeDeclaration": True}
            ours = {*server.locations("textDocument/references", [start], context=context)[0]}
        has_rival = False
        for each, definitions in zip(found, server.definitions(found), strict=True):
            if each.location in ours or each == start:
                uses.sure.append(each)
                uses.definitions += [each] if each.location in definitions else []
            elif not definitions or not ours.isdisjoint(definitions):
                uses.unsure[receiver_of(each)].append(each)
            else:
                has_rival = True
        if uses.unsure and has_rival:
            uses.doubts.append("another thing has that name")
        return uses

    def rename(self, uses: Uses, taken: list[Occurrence], new: str) -> Changes:
        assert isinstance(uses, ServerUses) and self.server_spec
        if uses.refusal:
            message = f"{self.server_spec.name} cannot rename {uses.name}: {uses.refusal}"
            hint = f"`:Rename! {uses.name} {new}` changes the word in the FILEs all the same"
            raise EditFailed("foreign", message, hint)
        done = set(covered(taken, uses.changes))
        changes = replacing((each for each in taken if each not in done), new)
        for document, edits in uses.changes.items():
            changes[document] += [(a, b, text.replace(uses.stand_in, new)) for a, b, text in edits]
        return changes

    def check_renamed(self, uses: Uses, changes: Changes, new: str) -> None:
        """What was spelled `new` already must not have become the same thing."""
        found, ours = names(changes, new), written_names(changes, new)
        if not (others := [each for each in found if each not in set(ours)]):
            return
        places = {each.location for each in ours}, {each.location for each in others}
        answers = self.server.definitions(ours + others)
        mixed = [
            each
            for each, definitions in zip(ours + others, answers, strict=True)
            if definitions and places[each.location in places[0]].issuperset(definitions)
        ]
        if mixed:
            message = f"{new} is taken: these would change their meaning"
            raise EditFailed("collision", message, *listed(mixed), "pick another name")

    def findings(self, edit: ProjectEdit) -> list[Finding]:
        from neovain.references.server_check import server_findings

        return server_findings(self, edit)


def covered(found: list[Occurrence], changes: Changes) -> list[Occurrence]:
    """Those occurrences that some change replaces or touches."""
    rows: dict[tuple[Document, int], list[tuple[Point, Point]]] = {}
    for document, edits in changes.items():
        for start, end, _ in edits:
            for row in range(start[0], end[0] + 1):
                rows.setdefault((document, row), []).append((start, end))
    return [
        each
        for each in found
        for start, end in rows.get((each.document, each.row), [])
        if start <= (each.row, each.column + len(each.word)) and (each.row, each.column) <= end
    ]


def written_names(changes: Changes, word: str) -> list[Occurrence]:
    """The occurrences of a word that some changes have put in, once all are made."""
    written = {document: _written(edits) for document, edits in changes.items()}
    found = names(changes, word)
    return [e for e in found if any(a <= (e.row, e.column) < b for a, b in written[e.document])]


def _written(
    edits: list[TextEdit],
) -> list[tuple[Point, Point]]:
    """Where the text of each change stands, once all are made."""
    ordered = sorted(edits)
    ends = shifted([end for _, end, _ in ordered], ordered)
    return [
        ((row, column - len(text)), (row, column))
        for (row, column), (_, _, text) in zip(ends, ordered, strict=True)
    ]

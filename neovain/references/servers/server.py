"""One running server, which sees a project as its drafts have it."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import count
from typing import Any

from neovain.references.occurrences import Changes, Location, Occurrence
from neovain.references.project import Project
from neovain.references.servers import folders
from neovain.references.servers.connection import Connection, Message, ServerFailed
from neovain.references.servers.positions import as_text, path_of, point_of, position_of, uri_of
from neovain.references.servers.spec import ServerSpec, search_path
from neovain.store.paths import is_under
from neovain.store.scratch import cache_folder, scratch_folder
from neovain.syntax.document import Document

# Not `workspace.configuration`: an empty reply to that would undo a server's options.
_CAPABILITIES = {
    "textDocument": {
        "diagnostic": {},
        "publishDiagnostics": {"versionSupport": True, "relatedInformation": True},
        "typeHierarchy": {},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
    },
    "workspace": {
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "fileOperations": {"willRename": True},
    },
    "window": {"workDoneProgress": True},
    "experimental": {"serverStatusNotification": True},
}
_CREATED, _CHANGED, _DELETED = 1, 2, 3
_ASK_AGAIN = (-32801, -32802)  # ContentModified and ServerCancelled
_MOST_TRIES = 5


class Server:
    """It loads while its caller goes on. Only a question waits for it."""

    def __init__(self, spec: ServerSpec, program: str, project: Project, *, mirrored: bool) -> None:
        self.spec, self.root = spec, project.root
        self.project = project
        """The state that questions are about."""
        self.versions: dict[str, int] = {}
        """Those of the open files, by path."""
        self._shown: dict[str, object] = {}
        """The lines or the text of each, to tell whether it has changed since."""
        self._numbers, self._is_ready = count(1), False
        with ExitStack() as stack:
            self.scratch = scratch = stack.enter_context(scratch_folder())
            self._seen_root = os.path.join(scratch, "mirror") if mirrored else self.root
            if mirrored:
                folders.make_mirror(spec, project, self._seen_root)
            command = spec.command(program, project, scratch)
            self.connection = Connection(spec.name, command, scratch, self._environment(scratch))
            stack.callback(self.connection.close)
            self._greeting = self.connection.request("initialize", self._initialization())
            self._resources = stack.pop_all()

    def open(self, documents: Iterable[Document]) -> None:
        """Show it these files as we read them, whatever their encoding, and every draft."""
        self._wait_until_ready()
        project, differing = self.project, self.project.differing()
        wanted = {path: project.document(path) for path in self._shown if self._is_source(path)}
        wanted |= {path: each for path, each in differing.items() if self._is_source(path)}
        for path, document in (wanted | {each.path: each for each in documents}).items():
            if document:
                self._show(path, document.lines)
            elif os.path.exists(self._seen(path)):
                self.show(path, self.spec.stand_in(path, project))
            elif path in self._shown:
                self._close(path)

    def show(self, path: str, text: str) -> None:
        """Give it a file that exists only in memory, such as a config file."""
        self._wait_until_ready()
        self._show(path, text)

    def ask(self, method: str, params: Sequence[object]) -> list[Message]:
        """Send a request for each of `params` at once. Each answer has a `result` or an `error`."""
        self._wait_until_ready()
        answers: list[Message] = [{}] * len(params)
        waiting = [*range(len(params))]
        for _ in range(_MOST_TRIES):
            for index, id in [(i, self.connection.request(method, params[i])) for i in waiting]:
                answers[index] = self.connection.answer(id)
            waiting = [i for i in waiting if answers[i].get("error", {}).get("code") in _ASK_AGAIN]
        return answers

    def ask_at(self, method: str, found: Sequence[Occurrence], **more: object) -> list[Message]:
        self.open(dict.fromkeys(each.document for each in found))
        return self.ask(method, [self.at(each) | more for each in found])

    def locations(
        self, method: str, found: Sequence[Occurrence], **more: object
    ) -> list[list[Location]]:
        """Ask for the places that belong to each occurrence. An error counts as none."""
        results = [answer.get("result") or [] for answer in self.ask_at(method, found, **more)]
        lists = [result if isinstance(result, list) else [result] for result in results]
        return [[self.location(each["uri"], each["range"]) for each in its] for its in lists]

    def definitions(self, found: Sequence[Occurrence]) -> list[list[Location]]:
        return self.locations("textDocument/definition", found)

    def diagnostics(self, documents: Sequence[Document]) -> list[list[Message]]:
        self.open(documents)
        return self.pull_diagnostics(documents)

    def pull_diagnostics(self, documents: Sequence[Document]) -> list[list[Message]]:
        """For the files as it was last shown them."""
        params = [{"textDocument": {"uri": self.uri(each.path)}} for each in documents]
        answers = self.ask("textDocument/diagnostic", params)
        if error := next((each["error"] for each in answers if "error" in each), None):
            raise ServerFailed(f"{self.spec.name} failed: {error.get('message')}")
        return [(each["result"] or {}).get("items") or [] for each in answers]

    def changes(self, edit: Message) -> Changes:
        """Read the text edits of a `WorkspaceEdit`."""
        by_uri = [*(edit.get("changes") or {}).items()]
        edited = [each for each in edit.get("documentChanges") or [] if "edits" in each]
        changes: Changes = {}
        for uri, edits in by_uri + [(e["textDocument"]["uri"], e["edits"]) for e in edited]:
            if not (document := self.project.document(self.path(uri))):
                raise ServerFailed(f"that would change {self.path(uri)}, outside the project")
            for each in edits:
                start, end = (point_of(document.lines, each["range"][e]) for e in ("start", "end"))
                text = each["newText"].replace("\r\n", "\n")
                changes.setdefault(document, []).append((start, end, text))
        return changes

    def at(self, occurrence: Occurrence) -> dict[str, object]:
        document = occurrence.document
        position = position_of(document.lines, (occurrence.row, occurrence.column))
        return {"textDocument": {"uri": self.uri(document.path)}, "position": position}

    def location(self, uri: str, range: Message) -> Location:
        """Where a range starts. Only in a file that is open is the column sure to be ours."""
        path, start = self.path(uri), range["start"]
        document = self.project.document(path) if path in self._shown else None
        if document:
            return Location(path, *point_of(document.lines, start))
        return Location(path, start["line"], start["character"])

    def uri(self, path: str) -> str:
        return uri_of(self._seen(path))

    def path(self, uri: str) -> str:
        return _moved(path_of(uri), self._seen_root, self.root)

    def tell_of(self, old: folders.Stamps, new: folders.Stamps) -> None:
        """Say which files have changed on disk."""
        kinds = {p: _CHANGED if p in old else _CREATED for p in new if new[p] != old.get(p)}
        kinds |= dict.fromkeys(old.keys() - new.keys(), _DELETED)
        if changes := [{"uri": self.uri(path), "type": kind} for path, kind in kinds.items()]:
            self._wait_until_ready()
            self.connection.notify("workspace/didChangeWatchedFiles", {"changes": changes})

    def close_files(self) -> None:
        """It goes back to what is on disk."""
        for path in [*self._shown]:
            self._close(path)

    def close(self) -> None:
        self._resources.close()

    def _wait_until_ready(self) -> None:
        if self._is_ready:
            return
        spec = self.spec
        if self._greeting:
            answer, self._greeting = self.connection.answer(self._greeting), 0
            if problem := problem_with(spec, answer):
                self.close()
                raise ServerFailed(problem, spec.how_to_get)
            self.connection.notify("initialized", {})
        self._wait_until_loaded()
        self._is_ready = True

    def _wait_until_loaded(self) -> None:
        """For a server that gives empty answers while it loads."""

    def _show(self, path: str, content: list[str] | str) -> None:
        if self._shown.get(path) == content:
            return
        text = content if isinstance(content, str) else as_text(content)
        self.versions[path] = next(self._numbers)
        named = {"uri": self.uri(path), "version": self.versions[path]}
        if path in self._shown:
            change = {"textDocument": named, "contentChanges": [{"text": text}]}
            self.connection.notify("textDocument/didChange", change)
        else:
            ids, suffix = self.spec.language_ids, os.path.splitext(path)[1][1:]
            named |= {"languageId": ids.get(suffix, suffix) or next(iter(ids.values()))}
            self.connection.notify("textDocument/didOpen", {"textDocument": named | {"text": text}})
        self._shown[path] = content

    def _close(self, path: str) -> None:
        del self._shown[path], self.versions[path]
        self.connection.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(path)}})

    def _is_source(self, path: str) -> bool:
        return os.path.splitext(path)[1][1:] in self.spec.language_ids

    def _seen(self, path: str) -> str:
        return _moved(path, self.root, self._seen_root)

    def _environment(self, scratch: str) -> dict[str, str]:
        return environment_for(self.spec, self.root, scratch)

    def _initialization(self) -> dict[str, Any]:
        root = uri_of(self._seen_root)
        return {
            "processId": os.getpid(),
            "rootUri": root,
            "workspaceFolders": [{"uri": root, "name": "project"}],
            "capabilities": _CAPABILITIES,
            "initializationOptions": self.spec.options_for(self.project),
        }


def environment_for(spec: ServerSpec, root: str | None, scratch: str) -> dict[str, str]:
    ours = {"PATH": os.pathsep.join(search_path(root)), "TMPDIR": scratch, "PWD": scratch}
    ours["XDG_CACHE_HOME"] = cache_folder("cache")
    return {**os.environ, **ours, **spec.environment}


def version_in(spec: ServerSpec, greeting: Message) -> str | None:
    """`greeting` is the answer to `initialize`."""
    found = re.search(r"\d+(?:\.\d+)+", spec.version(greeting["result"].get("serverInfo") or {}))
    return found[0] if found else None


def problem_with(spec: ServerSpec, greeting: Message) -> str | None:
    if "error" in greeting:
        return f"{spec.name} did not start: {greeting['error'].get('message')}"
    version = version_in(spec, greeting)
    if version and tuple(map(int, version.split("."))) < spec.least_version:
        needed = ".".join(map(str, spec.least_version))
        return f"{spec.name} {version} is too old: {needed} or newer is needed"
    return None


def _moved(path: str, old_root: str, new_root: str) -> str:
    is_inside = old_root != new_root and is_under(path, old_root)
    return new_root + path[len(old_root) :] if is_inside else path

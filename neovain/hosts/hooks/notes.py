"""The user's pauses and messages. Each is a file of its own, so that none needs a lock."""

import json
import os
import time
from contextlib import suppress

from neovain.hosts import state
from neovain.messages.errors import UsageError
from neovain.store.paths import is_under

MOST_CHARACTERS = 8000


class Note:
    """One pause or message, and the project that it is for."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as stream:
            fields = json.load(stream)
        self.path, self.project, self.text = path, str(fields["project"]), str(fields["text"])

    def take(self) -> bool:
        """Of several that try at once, one succeeds."""
        try:
            os.unlink(self.path)
        except FileNotFoundError:
            return False
        except OSError as error:
            raise state.unwritable(error) from None
        return True


class NoteFolder:
    """The notes of one kind."""

    def __init__(self, name: str) -> None:
        self._name = name

    def put(self, project: str, text: str) -> None:
        if len(text) > MOST_CHARACTERS:
            message = f"the text is over the limit of {MOST_CHARACTERS} characters"
            raise UsageError("limit", message, "put it in a file, and name that")
        text = text.encode("utf-8", "replace").decode()  # hosts refuse JSON with half a character
        path = os.path.join(state.ready(self._name), f"{time.time_ns()}-{os.urandom(3).hex()}")
        try:
            with open(path, "x", encoding="ascii") as stream:
                json.dump({"project": project, "text": text}, stream)
            os.rename(path, path + ".json")
        except OSError as error:
            raise state.unwritable(error) from None

    def over(self, *folders: str) -> list[Note]:
        """Those whose project holds one of the folders, the oldest first."""
        directory, notes = state.folder(self._name), []
        if not os.path.isdir(directory):
            return []
        for name in sorted(name for name in os.listdir(directory) if name.endswith(".json")):
            with suppress(OSError, ValueError, LookupError, TypeError):
                notes.append(Note(os.path.join(directory, name)))
        real = [os.path.realpath(folder) for folder in folders]
        return [note for note in notes if any(is_under(each, note.project) for each in real)]


PAUSES = NoteFolder("pauses")
MESSAGES = NoteFolder("messages")

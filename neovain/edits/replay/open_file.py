"""One file's text during a transaction. Verbs edit it here, and Vim steps in a buffer."""

from neovain.messages.errors import EditFailed
from neovain.syntax.document import Document
from neovain.text import FILE_FORMATS, Text
from neovain.text.drafts import Draft
from neovain.text.lines import LineEdit, Region


class OpenFile:
    """A document, and how far its buffer is from it."""

    def __init__(self, draft: Draft, path: str) -> None:
        self.draft = draft
        self.original = self._text = draft.new or draft.blank
        self._splices: list[Region] = []
        self.document = Document(draft.name, self.original.lines, path)
        self.buffer: int | None = None
        """Made only when a step needs Neovim for this file."""
        self.unsent: list[list[LineEdit]] = []
        """Each verb's edits that the buffer has yet to get."""
        self.buffer_is_ahead = False
        self.indent_is_set = False

    @property
    def text(self) -> Text:
        """Worked out when asked for, as mixed line endings take a pass over the whole file."""
        if self._text.lines is not self.document.lines:
            self._text = self._text.edited(self.document.lines, self._splices)
            self._splices = []
        return self._text

    def take_verb_edits(self) -> None:
        if edits := self.document.edits:
            self.unsent.append(edits)
            self._follow([edit.region for edit in edits])

    def take_buffer_edit(self, edit: LineEdit, splices: list[Region]) -> None:
        self.document.edit([edit])
        self._follow(splices)

    def set_option(self, option: str, value: object) -> None:
        """Neovim never writes the file, so options about its bytes are ours to carry out."""
        enabled = value in (True, "1")
        if option == "fileformat":
            self._text = self.text._replace(newline=FILE_FORMATS[str(value)], endings=None)
        elif option == "fileencoding":
            raise EditFailed("bad_step", "a step cannot change the encoding", "convert with iconv")
        elif option == "bomb":
            self._text = self.text._replace(bom=enabled)
        elif option == "endofline" or enabled:
            self._text = self.text._replace(final_newline=enabled)

    def _follow(self, splices: list[Region]) -> None:
        self._splices += splices
        self.document.edits = []

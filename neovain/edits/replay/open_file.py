"""One file's text during a transaction. Verbs edit it here, and Vim steps in a buffer."""

from neovain.messages.errors import EditFailed
from neovain.syntax.document import Document
from neovain.text import FILE_FORMATS, Text
from neovain.text.drafts import Draft
from neovain.text.lines import ForeseenEdit, LineEdit, Region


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
        self.history: list[LineEdit] = []
        """Every edit, in order."""
        self.to_reflow: set[int] = set()
        """The indexes of those whose layout a verb has decided."""
        self.changed_keys: list[tuple[str, ...]] = []
        """The paths of the values that steps meant to change. The empty one stands for all."""
        self.buffer_is_ahead = False
        self.indent_is_set = False

    @property
    def text(self) -> Text:
        """Worked out when asked for, as mixed line endings take a pass over the whole file."""
        if self._text.lines is not self.document.lines:
            self._text = self._text.edited(self.document.lines, self._splices)
            self._splices = []
        return self._text

    def foreseen(self) -> list[str]:
        """Its lines as the caller can tell them from the steps."""
        return self._with_only([isinstance(edit, ForeseenEdit) for edit in self.history])

    def spelled_out(self) -> list[str]:
        """Its lines without the changes that a formatter may lay out."""
        return self._with_only([index not in self.to_reflow for index in range(len(self.history))])

    def take_verb_edits(self, *, reflows: bool) -> None:
        if edits := self.document.edits:
            self.to_reflow.update(
                range(len(self.history), len(self.history) + len(edits) * reflows)
            )
            self.unsent.append(edits)
            self._follow([edit.region for edit in edits])

    def take_buffer_edit(self, edit: LineEdit, splices: list[Region]) -> None:
        self.document.edit([edit])
        self.changed_keys = [()]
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

    def _with_only(self, are_kept: list[bool]) -> list[str]:
        if all(are_kept):
            return self.document.lines
        from neovain.text.history import with_only

        return with_only(self.original.lines, self.history, are_kept)

    def _follow(self, splices: list[Region]) -> None:
        self._splices += splices
        self.history += self.document.edits
        self.document.edits = []

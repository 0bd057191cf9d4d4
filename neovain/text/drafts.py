"""The files of one transaction, as they were and as they are to be. Nothing here is on disk."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from neovain.messages.errors import EditFailed
from neovain.text import Text, codec

if TYPE_CHECKING:
    from neovain.text.notebook import Notebook


class Draft:
    """A file that a transaction may change, create or remove."""

    def __init__(self, name: str, before: bytes | None, encoding: str | None = None) -> None:
        self.name = name
        self.before = before
        """None if the file did not exist."""
        self.encoding = encoding
        self.old = None if before is None else codec.decode(name, before, encoding)
        self.new: Text | None = self.old
        """None if it is not to exist."""
        self.executable: bool | None = None
        """None leaves its mode as it is."""
        self.mode: int | None = None
        """Permission bits to set outright."""
        self.origin: Draft | None = None
        """The file that was renamed to this one."""
        self.model: Draft | None = None
        """The file that this one is a copy of, and takes its mode from."""
        self.notebook: Notebook | None = None
        """Set while `old` and `new` are the cells of one."""

    @cached_property
    def blank(self) -> Text:
        """What a new file starts from."""
        return Text([], encoding=self.encoding or "utf-8")

    def open_cells(self) -> None:
        """If it is a Jupyter notebook, let its text be that of its cells."""
        if self.name.endswith(".ipynb") and self.old and not self.notebook:
            from neovain.text.notebook import Notebook

            with suppress(ValueError):  # it is then edited as it is stored
                self.notebook = Notebook(self.old)
                self.old = self.new = Text(self.notebook.lines)

    def as_stored(self, text: Text) -> Text:
        notebook = (self.origin or self).notebook
        return notebook.stored(text.lines) if notebook else text

    def set_bytes(self, data: bytes | None) -> None:
        if self.notebook and self.old:
            self.old, self.notebook = self.notebook.stored(self.old.lines), None
        self.new = None if data is None else codec.decode(self.name, data, self.encoding)

    def remove(self) -> None:
        self._must_exist()
        self.new = self.origin = None

    def rename_to(self, other: "Draft") -> None:
        self._must_exist()
        if other is self:  # as through a link, or a folder on a disk that ignores case
            raise EditFailed("exists", f"both names lead to {self.name}", "rename it with mv")
        if other.new is not None:
            raise EditFailed("exists", f"{other.name} exists already", "remove it first")
        other.new, other.executable = self.new, self.executable
        origin = self.origin or self
        other.origin = origin if origin is not other and origin.before is not None else None
        self.new = self.origin = self.executable = None

    def _must_exist(self) -> None:
        if self.new is None:
            raise EditFailed("no_such_file", f"no such file: {self.name}")


class Revision(NamedTuple):
    """One file's text before and after an edit, under whichever names."""

    name: str
    before: Text | None
    """None if the file was created."""
    after: Text | None
    """None if the file was removed."""
    old_name: str | None = None
    """What it was renamed from; `before` is that file's text."""
    modes: tuple[int, int] | None = None
    """The permission bits before and after, if they change."""

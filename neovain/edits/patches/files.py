"""What a patch does to one file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from neovain.edits.patches.hunks import Hunk
from neovain.edits.patches.rebuild import patched
from neovain.messages.errors import EditFailed
from neovain.messages.wording import numbered
from neovain.text import Text
from neovain.text.drafts import Draft


@dataclass
class FilePatch:
    """The part of a patch that is about one file."""

    old: str | None
    """None for a file that is added."""
    new: str | None
    """None for a file that is deleted."""
    hunks: list[Hunk] = field(default_factory=list)
    is_copy: bool = False
    executable: bool | None = None
    is_by_git: bool = False
    """Its paths may count from the top of the repository."""

    def rebase(self, path_for: Callable[[str], str]) -> None:
        self.old, self.new = self.old and path_for(self.old), self.new and path_for(self.new)

    @property
    def names(self) -> list[str]:
        return [name for name in dict.fromkeys([self.old, self.new]) if name]

    @property
    def is_rename(self) -> bool:
        return len({*map(os.path.normpath, self.names)}) > 1 and not self.is_copy

    def apply(self, drafts: Mapping[str, Draft]) -> None:
        self.apply_between(drafts[self.names[0]], drafts[self.names[-1]])

    def apply_between(self, source: Draft, target: Draft) -> None:
        if self.old is None or (source.new is None and self._starts_from_nothing):
            _create(target, patched(target.name, target.blank, self.hunks))
        elif source.new is None:
            is_done = self.new is None or target.new is not None
            hints = ["the patch may be applied already"] if is_done else []
            raise EditFailed("no_such_file", f"no such file: {source.name}", *hints)
        else:
            text = patched(source.name, source.new, self.hunks)
            if self.new is None:
                self._delete(source, text)
            elif self.is_copy:
                _create(target, text)
                target.model = source
            else:
                source.new = text
                if self.is_rename:
                    source.rename_to(target)
        has_mode = target.old or target.origin or target.model or target.executable
        if self.executable or (has_mode and self.executable is not None):
            target.executable = self.executable

    @property
    def _starts_from_nothing(self) -> bool:
        stated = [(hunk.line, hunk.old) for hunk in self.hunks]
        return self.old == self.new and stated == [(0, [])]

    def _delete(self, draft: Draft, left: Text) -> None:
        if self.hunks and left.lines:
            message = f"{draft.name} holds more than the patch deletes"
            raise EditFailed("no_match", message, "left over:", *numbered(left.lines, [1]))
        draft.remove()


def _create(draft: Draft, text: Text) -> None:
    if draft.new is not None:
        hint = "update it, or delete it earlier in the patch"
        if draft.new.lines == text.lines:
            hint = "it has this text: the patch may be applied already"
        raise EditFailed("exists", f"{draft.name} exists already", hint)
    draft.new = text

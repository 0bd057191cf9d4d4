"""The files of one git commit, whose renames happen at once."""

from collections.abc import Mapping
from typing import NamedTuple

from neovain.edits.patches.files import FilePatch
from neovain.text.drafts import Draft


class Exchange(NamedTuple):
    """Some files take names that others give up, as when two are swapped."""

    files: list[FilePatch]

    @property
    def names(self) -> list[str]:
        return [name for file in self.files for name in file.names]

    def apply(self, drafts: Mapping[str, Draft]) -> None:
        waiting = []
        for file in self.files:
            if file.is_rename and file.new and drafts[file.new].new is not None:
                spare = Draft(file.new, None)
                file.apply_between(drafts[file.names[0]], spare)
                waiting.append((spare, drafts[file.new]))
            else:
                file.apply(drafts)
        for spare, target in waiting:
            spare.rename_to(target)


def is_exchange(files: list[FilePatch]) -> bool:
    given_up = {file.old for file in files if file.is_rename or file.new is None}
    return any(file.is_rename and file.new in given_up for file in files)

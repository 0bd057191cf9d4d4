"""What follows `:Rename`."""

import re
from typing import NamedTuple

from neovain.edits.blocks.choices import Choice, take_choice
from neovain.edits.steps.arguments import Target, take_target
from neovain.edits.verb import VerbStep
from neovain.messages.errors import EditFailed
from neovain.syntax.identifiers import is_name
from neovain.syntax.language import Language


class RenameArguments(NamedTuple):
    """`T NEW [in T2] [+docs] [also R,... | only]`"""

    target: Target
    new: str
    within: Target | None
    choice: Choice
    takes_docs: bool

    @property
    def step(self) -> str:
        """As it was typed, less the choice."""
        within = f" in {self.within.typed}" if self.within else ""
        return f":Rename {self.target.typed} {self.new}{within}{' +docs' * self.takes_docs}"


def parse_arguments(step: VerbStep) -> RenameArguments:
    argument, takes_docs = re.subn(r"\s+\+docs(?!\S)", "", step.argument)
    target, rest = take_target(argument)
    new, rest = take_target(rest)
    within = None
    if rest.startswith("in "):
        within, rest = take_target(rest.removeprefix("in "))
    rest, choice = take_choice(rest)
    if rest or not new.typed or (step.bang and choice is not None):
        raise step.misuse()
    return RenameArguments(target, new.typed, within, choice, bool(takes_docs))


def check_names(old: str, new: str, language: Language | None) -> None:
    where = f" in {language.name}" if language else ""
    if old == new:
        raise EditFailed("bad_step", "the old and the new name are the same")
    for word in (old, new):
        if not is_name(word, language):
            raise not_a_name(word, where)
    if language and new in language.keywords:
        raise EditFailed("bad_step", f"{new} is a keyword{where}")


def not_a_name(word: str, where: str = "") -> EditFailed:
    hint = "give one bare name; :Replace takes any text"
    return EditFailed("bad_step", f"{word} is not a name{where}", hint)

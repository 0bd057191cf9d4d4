"""What a step looks for, in a form that a file's raw bytes can be searched for."""

import re
from typing import NamedTuple

from neovain.edits.steps.arguments import Target
from neovain.edits.steps.patterns import required_text, with_literal_bracket
from neovain.messages.wording import as_bytes

_WORD = r"(?<![$\w])\w+"  # not a variable of :Rewrite


class SearchTerms(NamedTuple):
    """A match holds all of `texts`."""

    texts: tuple[bytes, ...]
    are_words: bool = False
    pattern: str = ""
    """Vim's, where there is one."""


def sought_texts(texts: list[str]) -> SearchTerms:
    return SearchTerms(tuple(map(as_bytes, texts)))


def sought_words(text: str) -> SearchTerms:
    return sought_texts(re.findall(_WORD, text))._replace(are_words=True)


def sought_pattern(pattern: str) -> SearchTerms:
    pattern = with_literal_bracket(pattern)
    return sought_texts([required_text(pattern)])._replace(pattern=pattern)


def sought_target(target: Target, has_missed: bool) -> SearchTerms | None:
    """A target that wants a single match counts only if it has none."""
    if target.form == "glob":
        return sought_texts(re.findall(r"\w+", target.value))
    if target.form == "lines" or (has_missed and target.form == "regex"):
        return sought_pattern(target.value)
    return sought_words(target.value) if has_missed and target.form == "name" else None

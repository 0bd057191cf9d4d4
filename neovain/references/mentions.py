"""Where comments, strings and docs speak of a thing."""

import os
import re
from typing import NamedTuple

from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.owners import owner_of
from neovain.references.resolver import Resolver
from neovain.references.uses import Uses
from neovain.store.secrets import holds_secrets
from neovain.syntax.document import Document
from neovain.syntax.nodes import is_comment
from neovain.text.lines import word_offsets

_PROSE = (".md", ".mdx", ".rst", ".adoc")
_DOCS = (*_PROSE, ".txt", ".toml", ".cfg", ".ini", ".yaml", ".yml")
_HISTORY = r"(?i)(?:^|/)(?:change|history|news|release|whats-?_?new|\.changeset)[^/]*(?:/|$)"
_COMPOUND = r".*(?:[^_]_+[^_]|[a-z\d][A-Z])|_"


class Mentions(NamedTuple):
    """Those nearest to the thing come first."""

    meant: list[Occurrence]
    """In a comment, a docstring or a manual, where the word can only mean the thing."""
    doubtful: list[Occurrence]
    """In another string, or where a namesake may be meant."""
    plain: list[Occurrence]
    """A word such as `load`, where it may be just English."""


def mentions(resolver: Resolver, uses: Uses, taken: list[Occurrence]) -> Mentions:
    """A changelog tells of the past, and so has none."""
    renamed, holds = {each.location for each in taken}, resolver.project.files.workspace.holds
    found = [each for each in _spellings(resolver, uses, taken) if each.location not in renamed]
    with_namesakes = {each.document for each in found if each.role == "name"}
    with_uses = {each.document for each in taken} - with_namesakes
    owner = owner_of(uses.start)
    qualifier = f"{owner.path[-1]}." if owner and owner.path else None

    result = Mentions([], [], [])
    for each in [each for each in found if each.role == "text" and holds(each.document.path)]:
        is_qualified = qualifier and each.before.endswith(qualifier)
        is_alone = not with_namesakes or each.document in with_uses
        if not (is_qualified or re.match(_COMPOUND, each.word) or _is_set_as_code(each)):
            is_in_sentence = re.search(r"\w $", each.before) and re.match(r" \w", each.after)
            (result.plain if is_in_sentence or _is_prose(each) else result.doubtful).append(each)
        elif _is_prose(each) and (is_qualified or is_alone):
            result.meant.append(each)
        else:
            result.doubtful.append(each)
    return result


def may_look_up(each: Occurrence) -> bool:
    """Whether a mention is a whole string that is no plain word, as one for `getattr` would be."""
    is_whole = each.before[-1:] in ("'", '"') and each.after[:1] == each.before[-1]
    return is_whole and bool(each.node and re.match(_COMPOUND, each.word)) and not _is_prose(each)


def _spellings(resolver: Resolver, uses: Uses, taken: list[Occurrence]) -> list[Occurrence]:
    """A local thing can be meant only in its function."""
    project, name, own = resolver.project, uses.name, uses.start.document
    owner = owner_of(uses.start)
    if owner and owner.is_function and not _is_member(uses):
        return [*occurrences(own, name, range(owner.first, owner.last + 1))]
    sources = dict.fromkeys([own, *(each.document for each in taken), *resolver.spelling(name)])
    found = [each for document in sources for each in occurrences(document, name)]
    docs = project.spelling(name, [p for p in project.paths(_DOCS) if not holds_secrets(p)])
    docs = [each for each in docs if not is_history(os.path.relpath(each.path, project.root))]
    return found + [each for document in docs for each in words_in(document, name)]


def is_history(path: str) -> bool:
    return bool(re.search(_HISTORY, path.replace(os.sep, "/")))


def _is_prose(each: Occurrence) -> bool:
    """Unlike any other string, which the program may read."""
    node = each.node
    while node and not is_comment(node):
        if node.type == "string" and node.parent and node.parent.type == "expression_statement":
            return True
        node = node.parent
    return bool(node) or each.document.name.endswith(_PROSE)


def _is_set_as_code(each: Occurrence) -> bool:
    is_quoted = re.search(r"`[~.\w]*$", each.before) and each.after.startswith(("`", "(", "."))
    return bool(is_quoted or re.search(r"(?::param|@param|@link|::) +$", each.before)) or (
        each.after.startswith("(") and not each.before.endswith(".")
    )


def _is_member(uses: Uses) -> bool:
    return uses.start.before.endswith((".", "@"))


def words_in(document: Document, word: str) -> list[Occurrence]:
    """Without parsing: nothing in these files is a name."""
    return [
        Occurrence(document, row, column, word, "text")
        for row in document.rows_with(word)
        for column in word_offsets(document.lines[row], word)
    ]

"""What may be a name, and whether a word in a file is used as one."""

import re

from neovain.syntax.language import Language, WordRole
from neovain.syntax.nodes import QUOTED, Node


def letters(language: Language | None) -> str:
    """A regex for one character of a name."""
    if language and language.is_data:
        return r"[\w-]"
    return language.letter if language else Language.letter


def is_name(word: str, language: Language | None) -> bool:
    if not language or language.is_data:
        return bool(re.fullmatch(r"[\w-]+", word))
    return bool(re.fullmatch(rf"(?!\d){language.letter}+{language.name_ending}", word))


def role_of(node: Node, start: int, end: int, source: bytes, language: Language) -> WordRole:
    """Judge the word between two byte offsets. `node` is the smallest that holds it."""
    kind = node.type
    # Sigils, as in Ruby's `@size` and `:size`, are not part of the name.
    is_whole = node.end_byte == end and not source[node.start_byte : start].strip(b"$@:#")
    if kind.endswith("identifier"):
        return "name" if is_whole else "other"
    if kind == "escape_sequence":
        return "other"
    if language.is_data and (kind in language.key_tokens or _is_key(node)):
        key = source[node.start_byte : node.end_byte].strip(b"'\"")
        return "name" if len(key) == end - start else "text"
    if kind == "preproc_arg":
        return "text" if _is_quoted(node, start) else "name"
    if language.is_text(node):
        is_code = kind == "string_content" and language.is_interpolated(node, start, end, source)
        return "name" if is_code else "text"
    return language.token_role(node, is_whole)


def _is_key(node: Node) -> bool:
    inner = node
    while (outer := inner.parent) and outer.named_child_count == 1:
        if outer.child_by_field_name("key") == inner:
            break
        inner = outer
    return bool(outer and outer.child_by_field_name("key") == inner)


def _is_quoted(macro: Node, offset: int) -> bool:
    """Grammars leave a macro's body as one token, with its strings and comments."""
    pattern = rf"{QUOTED}|/\*.*?(?:\*/|$)|//[^\n]*".encode()
    found = re.finditer(pattern, macro.text or b"", re.DOTALL)
    return any(each.start() <= offset - macro.start_byte < each.end() for each in found)

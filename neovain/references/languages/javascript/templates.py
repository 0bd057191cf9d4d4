"""What may be a use in a template: that of a component or a page, or one in a string."""

import re
from collections.abc import Iterator

from neovain.references.languages.javascript.linked_uses import LinkedUses
from neovain.references.languages.javascript.links import Sense
from neovain.references.languages.javascript.nodes import COMPONENTS, field, kind, script_of
from neovain.references.languages.javascript.scopes import top_binding
from neovain.references.languages.javascript.statements import form_of
from neovain.references.occurrences import Occurrence, occurrences, receiver_of
from neovain.syntax.document import Document
from neovain.syntax.nodes import text_of
from neovain.text.lines import word_offsets

_SKIPPED = r"<(script|style)\b.*?</\1|<!--.*?-->"
_CODE = "|".join(
    [
        r"\{(?:[^{}]|\{[^{}]*\})*\}",
        r"""\s(?:[:@#*(\[]|v-|on)[^\s=]*=(?:"[^"]*"|'[^']*')""",  # a directive or a handler
        r"</?[A-Z][\w.]*|\b(?:use|bind):\w+|@\w+ \([^\n{]*",
    ]
)


def suspect_templates(found: LinkedUses, documents: list[Document]) -> None:
    is_global = any(not form_of(each.document) for each in found.definitions)
    for document in dict.fromkeys(documents):
        if not document.name.endswith(COMPONENTS):
            words = (
                [*filter(_is_in_template, occurrences(document, found.name))]
                if found.is_member
                else []
            )
        elif found.is_member:
            words = [*_in_markup(document, found.name)]
        else:
            if binding := top_binding(document, found.name):
                is_in_scope = Sense(binding.declarations[0].location, False) in found.senses
            else:  # some frameworks import by themselves
                is_in_scope = is_global or not document.name.endswith(".html")
            words = [*_in_markup(document, found.name)] if is_in_scope else []
            words = [each for each in words if not re.search(r"[\w)\]?]\.$", each.before)]
        if words:
            found.unsure[receiver_of(words[0])] += words
            found.doubt("a template spells it")


def suspect_generated_code(found: LinkedUses, documents: list[Document]) -> None:
    """Strings that read as a call or a member, in a project that runs strings."""
    words = [e for d in dict.fromkeys(documents) for e in occurrences(d, found.name) if _is_code(e)]
    words = [each for each in words if each not in found.sure]
    if words and found.links.modules.spelling("new Function("):
        for each in words:
            found.unsure[receiver := receiver_of(each._replace(node=None))].append(each)
            found.likely += [] if receiver in found.likely else [receiver]
        found.doubt("generated code may use it")


def _is_code(word: Occurrence) -> bool:
    if word.role != "text" or kind(word.node) != "string_fragment":
        return False
    if re.search(r"(?:^|[/.])(?:tests?|spec)[/.]", word.document.name):
        return False
    if word.document.language and word.word in word.document.language.keywords:
        return word.before.endswith(".")
    is_listed = not word.before.strip() and word.after.strip() in ("", ",")
    return is_listed or word.after.startswith("(") or bool(re.search(r"[\w)\]]\.$", word.before))


def _is_in_template(word: Occurrence) -> bool:
    """As in `@Component({ template: "..." })`."""
    string = word.node.parent if word.node and word.role == "text" else None
    return bool(string) and text_of(field(string and string.parent, "key")) == "template"


def _in_markup(document: Document, word: str) -> Iterator[Occurrence]:
    """Prose, class names and the script do not count."""
    text, script = "\n".join(document.lines), script_of(document)
    pieces, done = [], 0
    for each in re.finditer(f"{_SKIPPED}|({_CODE})", text, re.DOTALL):
        if each[2]:
            pieces += [re.sub(".", " ", text[done : each.start()]), each[2]]
            done = each.end()
    for row, line in enumerate("".join(pieces).split("\n")):
        for column in word_offsets(line, word, r"[\w$]"):
            if script.lines[row][column] == " ":
                yield Occurrence(document, row, column, word, "name")

"""The project's settings, and the kinds of node that both joining and breaking know."""

import re
from typing import NamedTuple

from neovain.syntax.formatter_settings import setting, settings_text
from neovain.syntax.language import words
from neovain.syntax.nodes import Node, is_comment

BRACED = words("named_imports export_clause object_pattern object object_type")
LISTS = BRACED | words("arguments formal_parameters array")
FUNCTIONS = words("arrow_function function_expression")
ASSIGNMENTS = words("""variable_declarator assignment_expression augmented_assignment_expression
    pair public_field_definition field_definition type_alias_declaration""")

_ENDINGS = ("", ".json", ".json5", ".yaml", ".yml", ".toml", ".js", ".cjs", ".mjs", ".ts")
_OWN_FILES = (
    *(f".prettierrc{ending}" for ending in _ENDINGS),
    *(f"prettier.config{ending}" for ending in _ENDINGS[-4:]),
    *("biome.json", "biome.jsonc"),
)


class Style(NamedTuple):
    """What decides where lines break."""

    width: int
    tab_width: int
    last_commas: str
    """One of all, es5 and none."""
    padding: str
    """What stands inside braces on one line."""

    def fits(self, line: str) -> bool:
        return len(line.expandtabs(self.tab_width)) <= self.width

    def last_comma(self, items: Node) -> str:
        is_call = items.type in ("arguments", "formal_parameters")
        is_rest = (items.named_children[-1].text or b"").startswith(b"...") and (
            items.type in ("formal_parameters", "object_pattern")
        )
        return "" if is_rest or self.last_commas in ("none", "es5" * is_call) else ","


def style_in(folder: str, top: str) -> Style | None:
    """None if the project has no such formatter, or takes its settings from a package."""
    own, manifests = (
        settings_text(folder, names, top) for names in (_OWN_FILES, ("package.json",))
    )
    if not (own or '"prettier":' in manifests):
        return None
    text = f"{own}\n{manifests}"
    width = setting(text, "(?:printWidth|lineWidth)", r"\d+")
    is_shared = re.search(
        r"""prettier-config|/prettier\b|\A["']|require\(|import \w""", own
    ) or re.search(r'"prettier": *"[@a-z.]', manifests)
    if is_shared and not width:
        return None
    width = width or setting(
        settings_text(folder, (".editorconfig",), top), "max_line_length", r"\d+"
    )
    is_old = re.search(r'"prettier": *"[~^]?[12]\.', manifests)
    commas = setting(text, "trailingCommas?", "all|es5|none") or ("es5" if is_old else "all")
    tab_width = setting(text, "(?:tabWidth|indentWidth)", r"[1-8]") or 2
    return Style(
        int(width or 80),
        int(tab_width),
        commas,
        "" if setting(text, "bracketSpacing", "false") else " ",
    )


def items_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if not is_comment(child)]


def calls_of(node: Node) -> list[Node]:
    """The calls of a chain such as `a.b().c()`, the first one first."""
    calls, inner = list[Node](), node
    while inner.type in ("call_expression", "member_expression", "non_null_expression"):
        if inner.type == "call_expression":
            calls.insert(0, inner)
        inner = inner.children[0]
    return calls

from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, text_of

_RULES = "rule_set media_statement supports_statement keyframes_statement keyframe_block at_rule"


def _prelude(node: Node) -> str | None:
    return " ".join(text_of(node).partition("{")[0].split())


LANGUAGE = Language(
    "css",
    keys=f"{_RULES} declaration:property_name",
    namers=dict.fromkeys(_RULES.split(), _prelude),
    bodies="stylesheet block keyframe_block_list",
    header=r"@(import|charset|namespace)\b",
    is_data=True,
    has_braces=True,
)

from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, text_of

_LANDMARKS = "head body title header nav main aside footer form table script style"


def _element_name(node: Node) -> str | None:
    """Its id, else the tag of a landmark."""
    opening = node.children[0]
    for attribute in opening.named_children:
        if text_of(follow(attribute, "attribute_name")) == "id":
            return text_of(attribute.named_children[-1]).strip("\"'")
    tag = text_of(follow(opening, "tag_name")).lower()
    return tag if tag in _LANDMARKS.split() else None


LANGUAGE = Language(
    "html",
    types="element script_element style_element",
    namers=dict.fromkeys(["element", "script_element", "style_element"], _element_name),
    bodies="document element script_element style_element",
    ignored="start_tag end_tag self_closing_tag",
    header=r"(?i)<!doctype",
    gaps=(0, 0),
    closers={r"<([\w-]+)[^<>]*>$": r"</\1>"},
    is_data=True,
)

"""HTML."""

from neovain.syntax.language import Language, paths, words
from neovain.syntax.nodes import Node, follow, text_of

_LANDMARKS = words("head body title header nav main aside footer form table script style")


def _element_name(node: Node) -> str | None:
    """Its id, else the tag of a landmark."""
    opening = node.children[0]
    for attribute in opening.named_children:
        if text_of(follow(attribute, "attribute_name")) == "id":
            return text_of(attribute.named_children[-1]).strip("\"'")
    tag = text_of(follow(opening, "tag_name")).lower()
    return tag if tag in _LANDMARKS else None


class Html(Language):
    suffixes = ["html", "htm"]
    types = paths("element script_element style_element")
    namers = dict.fromkeys(types, _element_name)
    bodies = words("document element script_element style_element")
    openers = words("start_tag")
    closers = words("end_tag end")
    ignored = words("start_tag end_tag self_closing_tag")
    is_data = True
    header = r"(?i)<!doctype"
    gaps = (0, 0)
    closing_lines = {r"<([\w-]+)[^<>]*>$": r"</\1>"}
    texts = words("text attribute_value")
    accepts_any_text = True

    def is_preformatted(self, node: Node) -> bool:
        return node.type == "element" and text_of(node).startswith(("<pre", "<textarea"))

"""Respell what Python gained after 3.11, so that any interpreter can check the code around it."""

import re

from neovain.syntax.language import Language

_NESTED = r"\[(?:[^][]|" * 5 + r"\[\]" + r")*+\]" * 5
_TYPE_PARAMETERS = rf"(?m)^([ \t]*(?:async +def|def|class|type) +\w+) *({_NESTED})(?= *[(:=])"
_SOFT_KEYWORD = r"(?m)^([ \t]*)(?:type +(?=\w+[ \\\n]*=)|lazy +(?=(?:import|from) ))"
_EXCEPT_LIST = r"(?m)^([ \t]*except\*? +)([\w.]+(?: *, *[\w.]+)+)(?= *:)"
_PREFIX = r"""(?i)\b(?:r?[ft]|[ft]r)["']"""


def in_older_syntax(text: str, language: Language) -> str:
    """Every statement stays on its line."""
    text = re.sub(_TYPE_PARAMETERS, lambda match: match[1] + _breaks(match[2]), text)
    text = re.sub(_SOFT_KEYWORD, r"\1", text)
    text = re.sub(_EXCEPT_LIST, r"\1(\2)", text)
    return _empty_newer_strings(text, language) if re.search(_PREFIX, text) else text


def _empty_newer_strings(text: str, language: Language) -> str:
    source = text.encode()
    root = language.parse(source).root_node
    pieces, done = [], 0
    for match in re.finditer(_PREFIX.encode(), source):
        opener = root.descendant_for_byte_range(match.start(), match.end())
        string = opener.parent if opener and opener.type == "string_start" else None
        if not string or string.type != "string" or string.has_error or match.start() < done:
            continue
        fields = [node.text or b"" for node in string.children if node.type == "interpolation"]
        is_newer = re.search(rb"[\\\n#" + match[0][-1:] + b"]", b"".join(fields))
        if is_newer or b"t" in match[0].lower():
            gone = source[string.start_byte : string.end_byte].decode()
            pieces += [source[done : string.start_byte].decode(), f'"{_breaks(gone)}" ']
            done = string.end_byte
    return "".join([*pieces, source[done:].decode()])


def _breaks(text: str) -> str:
    return "\\\n" * text.count("\n")

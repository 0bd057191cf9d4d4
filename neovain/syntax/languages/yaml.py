"""YAML."""

import re
from typing import TYPE_CHECKING

from neovain.syntax.checkers.yaml import YamlChecker
from neovain.syntax.language import MAX_DEPTH, Language, paths, words

if TYPE_CHECKING:
    from neovain.syntax.formats import Format

_MARGIN = rb"(?:[ \t]*+[-?:](?=[ \t]))*+[ \t]*+"


class Yaml(Language):
    suffixes = ["yaml", "yml"]
    keys = paths("block_mapping_pair:key flow_pair:key")
    bodies = words("stream block_mapping block_sequence")
    lists = words("flow_mapping flow_sequence")
    headed = text_bodies = words("block_scalar")
    envelopes = words("document")
    numbered = words("block_sequence flow_sequence")
    empty_bodies = {"block_mapping": "{}", "block_sequence": "[]"}
    is_data = has_values = True
    gaps = (0, 0)
    grammar_gaps = {r"(?m)^ *(?=[]}])": " " * 64}  # readers allow a closer at any depth
    dialect = r"(?<!\$)\{\{|\{%|<%"

    def checker(self) -> YamlChecker:
        return YamlChecker(self)

    def format(self) -> "Format":
        from neovain.syntax.formats.yaml import YamlFormat

        return YamlFormat()

    def is_too_deep(self, source: bytes) -> bool:
        """The grammar overruns a buffer at 254 levels. Each column of a margin can open two."""
        if not re.search(rb"[-?: \t]{%d}" % MAX_DEPTH, source):
            return False
        columns: list[int] = []
        for line in source.splitlines():
            margin = re.match(_MARGIN, line)
            assert margin
            if line[margin.end() : margin.end() + 1] in (b"", b"#") and not margin[0].strip():
                continue
            starts = [sign.start() for sign in re.finditer(rb"\S", margin[0])] + [margin.end()]
            while columns and columns[-1] >= starts[0]:
                columns.pop()
            columns += starts
            if len(columns) > MAX_DEPTH:
                return True
        return False

import re

from neovain.syntax.language import MAX_DEPTH, Language

_MARGIN = re.compile(rb"(?:[ \t]*+[-?:](?=[ \t]))*+[ \t]*+")


def _is_too_deep(source: bytes) -> bool:
    """The grammar overruns a buffer at 254 levels. Each column of a margin can open two."""
    if not re.search(rb"[-?: \t]{%d}" % MAX_DEPTH, source):
        return False
    columns: list[int] = []
    for line in source.splitlines():
        margin = _MARGIN.match(line)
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


LANGUAGE = Language(
    "yaml",
    keys="block_mapping_pair:key flow_pair:key",
    bodies="stream block_mapping block_sequence",
    lists="flow_mapping flow_sequence",
    headed="block_scalar",
    envelopes="document",
    numbered="block_sequence flow_sequence",
    gaps=(0, 0),
    is_data=True,
    is_too_deep=_is_too_deep,
)

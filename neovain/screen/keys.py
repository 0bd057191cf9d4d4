"""Prepare keys for nvim_input, which drops whatever follows a `<` that starts no key."""

import re
from collections.abc import Iterator

_NAME = r"""
    Nul|BS|BackSpace|Tab|NL|NewLine|LineFeed|LF|CR|Return|Enter|Esc|Escape|Space|lt|Bslash|Bar
    |Del|Delete|CSI|Up|Down|Left|Right|Help|Undo|Find|Select|Ins|Insert|Home|End|PageUp|PageDown
    |F(?:[1-9]|[1-5]\d|6[0-3])|Cmd|Plug|Ignore|Nop|Char-(?:0x[\da-f]+|\d+)
    |k(?:\d|Up|Down|Left|Right|Home|End|Origin|PageUp|PageDown|Del|Insert
        |Plus|Minus|Multiply|Divide|Point|Comma|Equal|Enter)
"""
_MOUSE = r"""
    (?:Left|Middle|Right|X1|X2)(?:Mouse|Drag|Release)|MouseMove|ScrollWheel(?:Up|Down|Left|Right)
"""
_MODIFIER = "(?:[SCMADT2-4]-)"
_KEY = re.compile(
    rf"<{_MODIFIER}*(?:{_MOUSE})>(?:<\d+,\d+>)? | <{_MODIFIER}*(?:{_NAME})> | <{_MODIFIER}+.> | .",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_KEYS_A_PIECE = 800
"""Neovim's input buffer holds 16 KB, a key takes up to 19 bytes, and 0.12 jams once it is full."""


def pieces(keys: str, *, literal: bool) -> Iterator[bytes]:
    """Split keys into runs that fit Neovim's input buffer, cutting none in two."""
    each = ["<lt>" if key == "<" else key for key in (keys if literal else _KEY.findall(keys))]
    for start in range(0, len(each), _KEYS_A_PIECE):
        yield "".join(each[start : start + _KEYS_A_PIECE]).encode(errors="replace")

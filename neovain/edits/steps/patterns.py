"""What we need to know about Vim's regular expressions without running them."""

import re

COLLECTION = r"\[\^?\]?(?:\[:[a-z]+:\]|\\[^\n]|[^\]\\\n])*+\]"


def pattern_end(text: str, start: int, delimiter: str) -> int:
    """Find the delimiter that closes a pattern, else the end of the line.

    As in Vim, a delimiter inside `[...]` does not count.
    """
    index, magic = start, True
    while index < len(text) and text[index] not in (delimiter, "\n"):
        escaped = text[index] == "\\" and text[index + 1 : index + 2] not in ("", "\n")
        index += escaped
        if escaped and text[index] in "vV":
            magic = text[index] == "v"
        if text[index] == "[" and escaped != magic:
            collection = re.compile(COLLECTION).match(text, index)
            index = collection.end() - 1 if collection else index
        index += 1
    return index


def atoms(pattern: str) -> list[str]:
    """Split into characters, backslash pairs and collections."""
    return re.findall(rf"{COLLECTION}|\\.|." if "[" in pattern else r"\\.|.", pattern, re.DOTALL)


def with_literal_bracket(pattern: str) -> str:
    """Escape a `[` that no `]` closes. It is literal, yet it hides any delimiter after it."""
    if "[" not in pattern or "\\V" in pattern or "\\M" in pattern:
        return pattern
    return "".join("\\[" if atom == "[" else atom for atom in atoms(pattern))


def required_text(pattern: str) -> str:
    """The longest text that every match must hold; empty for a pattern that is not plain."""
    runs = [""]
    for atom in atoms(pattern):
        if atom in ("*", r"\+", r"\?", r"\="):
            runs[-1:] = [runs[-1][:-1], ""]
        elif not atom.isascii():
            return ""
        elif len(atom) == 1 and atom not in "^$.~[":
            runs[-1] += atom
        elif atom[0] == "\\" and atom[-1] in ".*[]~/\\^$":
            runs[-1] += atom[-1]
        elif atom[0] == "\\" and atom[-1] not in "<>sSwWdDaAhHlLuUxXkt":
            return ""
        else:
            runs.append("")
    # Neovim seeks the first character, so a space would stop it on every indented line.
    return max((run.lstrip() for run in runs), key=len)


def plain_text(pattern: str) -> str:
    """Roughly the text that a pattern is after."""
    spelled = {r"\s": " ", r"\t": "\t"}
    kept = []
    for atom in atoms(re.sub(r"^(?:\\[vVcC])*\^?|\$$|\.\*|\\z[se]", "", pattern)):
        if atom[0] != "\\":
            kept.append("" if atom == "*" else atom)
        else:
            kept.append(spelled.get(atom, atom[-1] if atom[-1] in ".*[]~/\\^$()" else ""))
    return "".join(kept)


def as_literal(pattern: str) -> str:
    """Escape the text between an optional `^` and `$`."""
    head, tail = "^" if pattern.startswith("^") else "", "$" if pattern.endswith("$") else ""
    body = pattern[len(head) : len(pattern) - len(tail)]
    return head + re.sub(r"[\\.*\[~]", r"\\\g<0>", body) + tail


def from_perl(pattern: str) -> str:
    """Spell a Perl-style regex as a very magic one."""
    spelled = {"(?:": "%(", "*?": "{-}", "+?": "{-1,}", "??": "{-0,1}", "(?i)": r"\c"}

    def respell(match: re.Match[str]) -> str:
        token = match[0]
        if token == r"\b":
            return "<" if re.match(r"\w|\\[wd]|[\[(]", pattern[match.end() :]) else ">"
        if token.startswith("["):
            classes = {"s": r" \t", "d": "0-9", "w": "0-9A-Za-z_"}
            return re.sub(r"\\(.)", lambda m: classes.get(m[1], m[0]), token)
        return "\\" + token if token in "=@%<>&~" else spelled.get(token, token)

    return r"\v" + re.sub(rf"{COLLECTION}|\\.|\(\?:|\(\?i\)|[*+?]\?|[=@%<>&~]", respell, pattern)

"""What may be a name in each language, and whether a word in a file is used as one."""

import re
from typing import Literal

from neovain.syntax.language import Language
from neovain.syntax.nodes import Node, follow, is_comment, is_string, text_of

Role = Literal["name", "text", "other"]
"""Text is comments and strings. Other is a keyword, an escape or part of a longer name."""

_FLOW = "break continue do else for if return while"
_SWITCH = f"{_FLOW} case default switch"
_C = f"""{_SWITCH} auto char const double enum extern float goto inline int long register short
    signed sizeof static struct typedef union unsigned void volatile"""
_OBJECTS = "catch class false new this throw true try"
_JS = f"""{_SWITCH} {_OBJECTS} await const debugger delete enum export extends finally function
    import in instanceof let null super typeof var void with yield"""
_KEYWORDS = {
    "bash": "case do done elif else esac fi for function if in select then until while",
    "c": f"{_C} restrict",
    "cpp": f"""{_C} {_OBJECTS} and bool constexpr decltype delete explicit friend mutable namespace
        noexcept not nullptr operator or private protected public template typename using
        virtual xor""",
    "csharp": f"""{_SWITCH} {_OBJECTS} abstract as base bool byte char checked const decimal
        delegate double enum event explicit extern finally fixed float foreach goto implicit in int
        interface internal is lock long namespace null object operator out override params private
        protected public readonly ref sbyte sealed short sizeof static string struct typeof uint
        ulong unchecked unsafe ushort using virtual void volatile""",
    "go": """break case chan const continue default defer else fallthrough for func go goto if
        import interface map package range return select struct switch type var""",
    "java": f"""{_SWITCH} {_OBJECTS} abstract assert boolean byte char const double enum extends
        final finally float goto implements import instanceof int interface long native null package
        private protected public short static super synchronized throws transient void volatile""",
    "javascript": _JS,
    "kotlin": f"""{_FLOW} as class false fun in interface is null object package super this throw
        true try typealias typeof val var when""",
    "lua": """and break do else elseif end false for function goto if in local nil not or repeat
        return then true until while""",
    "php": f"""{_SWITCH} {_OBJECTS} abstract and array as clone const echo elseif empty extends
        final finally fn foreach function global implements include instanceof interface isset list
        match namespace null or print private protected public require static trait unset use var
        xor yield""",
    "python": """False None True and as assert async await break class continue def del elif else
        except finally for from global if import in is lambda nonlocal not or pass raise return try
        while with yield""",
    "ruby": """alias and begin break case class def do else elsif end ensure false for if in module
        next nil not or redo rescue retry return self super then true undef unless until when while
        yield""",
    "rust": f"""{_FLOW} Self as async await const crate dyn enum extern false fn impl in let loop
        match mod move mut pub ref self static struct super trait true type unsafe use where""",
    "swift": f"""{_SWITCH} as catch class defer enum extension false func guard import in init inout
        internal is let nil operator private protocol public repeat self static struct subscript
        super throw throws true try typealias var where""",
    "tsx": _JS,
    "typescript": _JS,
}
_WITH_DOLLAR = ("java", "javascript", "tsx", "typescript")
_SHELL_BINDERS = ("getopts", "mapfile", "read", "readarray", "trap")
_TEXT = ("text", "regex", "regex_pattern", "attribute_value", "character", "uninterpreted")
_QUOTED = rb""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|/\*.*?(?:\*/|$)|//[^\n]*"""


def letters(language: Language | None) -> str:
    """A regex for one character of a name."""
    if language and language.is_data:
        return r"[\w-]"
    return r"[\w$]" if language and language.name in _WITH_DOLLAR else r"\w"


def is_name(word: str, language: Language | None) -> bool:
    if not language or language.is_data:
        return bool(re.fullmatch(r"[\w-]+", word))
    suffix = "[?!]?" if language.name == "ruby" else ""
    return bool(re.fullmatch(rf"(?!\d){letters(language)}+{suffix}", word))


def is_keyword(word: str, language: Language | None) -> bool:
    return bool(language and word in _KEYWORDS.get(language.name, "").split())


def role_of(node: Node, start: int, end: int, source: bytes, language: Language) -> Role:
    """Judge the word between two byte offsets. `node` is the smallest that holds it."""
    kind = node.type
    # Sigils, as in Ruby's `@size` and `:size`, are not part of the name.
    is_whole = node.end_byte == end and not source[node.start_byte : start].strip(b"$@:#")
    if kind.endswith("identifier"):
        return "name" if is_whole else "other"
    if kind == "escape_sequence":
        return "other"
    if language.is_data and _is_key(node):
        key = source[node.start_byte : node.end_byte].strip(b"'\"")
        return "name" if len(key) == end - start else "text"
    if kind == "preproc_arg":
        return "text" if _is_quoted(node, start) else "name"
    if is_text(node):
        return "name" if _is_interpolated(node, start, end, source, language) else "text"
    if language.name == "bash" and kind == "word":
        return "name" if is_whole and _is_shell_name(node) else "text"
    return "name" if is_whole and (node.is_named or _is_misread(node)) else "other"


def is_text(node: Node) -> bool:
    """Whether this is a comment, a string or prose, or one of their plain pieces."""
    if is_comment(node) or is_string(node) or node.type in _TEXT:
        return True
    return node.type.endswith(("_text", "_content", "_scalar", "char_literal", "character_literal"))


def _is_key(node: Node) -> bool:
    inner = node
    while (outer := inner.parent) and outer.named_child_count == 1:
        if outer.child_by_field_name("key") == inner:
            break
        inner = outer
    return node.type == "quoted_key" or bool(outer and outer.child_by_field_name("key") == inner)


def _is_quoted(macro: Node, offset: int) -> bool:
    """Grammars leave a macro's body as one token, with its strings and comments."""
    found = re.finditer(_QUOTED, macro.text or b"", re.DOTALL)
    return any(each.start() <= offset - macro.start_byte < each.end() for each in found)


def _is_interpolated(node: Node, start: int, end: int, source: bytes, language: Language) -> bool:
    """Code in strings that the grammar does not mark as such."""
    if node.type != "string_content":
        return False
    before = source[max(start - 2, 0) : start]
    if language.name == "kotlin":
        return before.endswith(b"$") and before != b"\\$"
    if language.name == "rust" and before.endswith(b"{") and before != b"{{":
        macro = node.parent and node.parent.parent
        return bool(macro and macro.type == "token_tree" and source[end] in b":}")
    return False


def _is_shell_name(word: Node) -> bool:
    """Most bare words are arguments, which are strings without their quotes."""
    parent = word.parent
    assert parent
    if parent.type == "command":
        return text_of(follow(parent, "name")) in _SHELL_BINDERS
    if parent.type.endswith("_expression"):
        while parent.parent and parent.type.endswith("_expression"):
            parent = parent.parent
        return parent.type != "test_command"
    return parent.type in ("command_name", "function_definition", "subscript")


def _is_misread(keyword: Node) -> bool:
    """Python's grammar takes `type(x).y = z` for an alias, and `print >> f` for a statement."""
    if keyword.type == "type":
        return text_of(keyword.next_sibling).startswith(("(", "["))
    return bool(keyword.parent and keyword.parent.type in ("print_statement", "exec_statement"))

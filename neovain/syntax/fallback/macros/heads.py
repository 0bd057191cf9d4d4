"""What a declaration declares, judged from its outermost words."""

import re

from neovain.syntax.fallback.macros.tokens import Tokens
from neovain.syntax.nodes import BRACKETS

MACRO = r"(?:_*[A-Z][A-Z0-9]*(?:_[A-Z0-9]*)+|_*[A-Z][A-Z0-9]{2,}|OF|__P)"
_BUILT_IN = """void bool char short int long float double signed unsigned auto const volatile static
    extern inline virtual friend constexpr mutable final override noexcept try"""
_PLAIN = rf"(?!(?:{'|'.join(_BUILT_IN.split())})\b)~?[^\W\d][\w.~]*"
_ATTRIBUTE = r" (?:__attr\w+|__declspec|_*asm_*|_?[aA]lignas|noexcept|throw|explicit) \(\)| \[\]"
_STATEMENT = (
    r" (?:if|else|for|while|do|switch|try|return|static_assert|using namespace|extern 0 {}) "
)
CONSTRAINT = r"(?:requires|[&|!]) requires(?: \([^{};]*?\))?"
_MOST_WORDS = 200


def describe(tokens: Tokens, start: int, stop: int) -> tuple[str, str | None]:
    """The role (function, type, namespace, value or statement) and the name."""
    text, operator = _outermost(tokens, start, stop)
    if re.match(_STATEMENT, text):
        return "statement", None
    if " typedef " in text:
        return "type", _name(text.partition(" , ")[0].rpartition(" {} ")[2], is_typedef=True)
    head, ending = re.findall(r"(.*?)(?: (\{\}|[=:;,]|->) |$)", text)[0]
    if kind := re.search(r" (class|struct|union|enum|namespace)((?: [\w.]+| \(\))*)$", head):
        words = re.sub(rf" {MACRO} \(\)| (?:class|struct|final)\b", "", kind[2]).split()
        if "()" not in words and (ending in ("{}", ":") or len(words) == 1):
            role = "namespace" if kind[1] == "namespace" else "type"
            return role, _likeliest(words) if " friend " not in head else None
    name = _name(f"{head} ")
    is_function = " ()" in head and ending != "=" and " {} " in text
    role = "function" if is_function else "value" if name else "statement"
    if name and name.endswith("operator"):
        name += operator
    return role, name or (head.split()[0] if is_function else None)


def _name(head: str, is_typedef: bool = False) -> str | None:
    # A call that comes first and is followed by a name gives a type: `API(int) f(void)`.
    head = re.sub(
        rf"^((?: extern| static| inline)*) \w+ \(\)(?= \*| (?!{MACRO} ){_PLAIN} )", r"\1 T", head
    )
    calls = re.findall(rf" ({_PLAIN})(?= \(\))", head)
    if plain := [call for call in calls if not re.fullmatch(f"{MACRO}|decltype|requires", call)]:
        return str(plain[0])
    rest = re.sub(r" [\w.]+ \(\)", " ", f" {head}").split()
    words = [word for word in rest[not is_typedef :] if re.fullmatch(_PLAIN, word)]
    if is_typedef and words and not calls:
        return words[-1]
    if calls and not any(not re.fullmatch(MACRO, word) for word in words):
        return str(calls[0]) if {*rest} - {";"} else None
    return _likeliest(words)


def _likeliest(words: list[str]) -> str | None:
    """The last that does not look like a macro, if there is one."""
    return max(reversed(words), key=lambda word: not re.fullmatch(MACRO, word), default=None)


def _outermost(tokens: Tokens, start: int, stop: int) -> tuple[str, str]:
    """Its words between spaces, less attributes and template arguments; and an operator's sign."""
    words, kept, operator = tokens.words, [""], ""
    index = start
    while index < stop and len(kept) < _MOST_WORDS:
        word, last = words[index], index
        if word in BRACKETS:
            last = tokens.closer.get(index, stop)
            inside = " ".join(words[index : min(last + 2, index + 8)])
            # `void (*name)(int)`
            pointer = re.match(r"\( (?:\w+ )?[*&] (?:const )?(\w+) \) [(\[]", inside)
            last = tokens.closer.get(last + 1, stop) if pointer else last
            kept.append(pointer[1] if pointer else word + BRACKETS[word])
        elif word == "operator" and "(" in words[index + 2 : stop]:
            last = words.index("(", index + 2) - 1
            operator = tokens.text[tokens.spans[index][1] : tokens.spans[last][1]]
            kept.append(word)
        elif word == "#else":
            last = tokens.endif(index)
        elif word[0] != "#":
            kept.append(word)
        index = last + 1
    text, count = " ".join([*kept, ""]), 1
    while count:
        text, count = re.subn(r"(?: template)? < (?:(?![<>] )\S+ )*>(?= )", "", text)
    text = re.sub(r"(?<=\w) :: (?=\w|~)", ".", text).replace("~ ", "~")
    return re.sub(f"{_ATTRIBUTE}| {CONSTRAINT} {{}}", "", text), operator

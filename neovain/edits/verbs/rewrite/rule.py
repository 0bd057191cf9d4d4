"""From a step to its pattern, its result and the block that it is confined to."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from neovain.edits.blocks.scopes import narrow
from neovain.edits.blocks.snippet import Snippet
from neovain.edits.blocks.targets import blocks_named, documents_named, in_its_file
from neovain.edits.steps.arguments import Target, take_target
from neovain.edits.verb import VerbContext, VerbStep
from neovain.edits.verbs.rewrite.pattern import (
    CLOSERS,
    OPENERS,
    Token,
    literals,
    outermost,
    tokenize,
)
from neovain.messages.errors import EditFailed
from neovain.syntax.document import Document

_WITHIN = r"""(?:^|\s+)in\s+("[^"]*"|/.+/|[\w./:#-]+)$"""


class Rule(NamedTuple):
    """What to find, and what to write there."""

    pattern: list[Token]
    result: str

    def result_for(self, document: Document) -> list[Token]:
        """Its lines are indented as those of the document are."""
        lines = self.result.split("\n")
        return tokenize(
            "\n".join(Snippet.typed(lines, document).placed("")) if lines[1:] else lines[0]
        )


def is_whole(argument: str) -> bool:
    """Whether a line holds an arrow and all of a result."""
    tokens = tokenize(argument)
    depth = sum((token.text in OPENERS) - (token.text in CLOSERS) for token in tokens)
    return "=>" in argument and depth <= 0 and not argument.endswith(("=>", ":"))


def read_rule(context: VerbContext, step: VerbStep) -> Rule:
    """A closing `in T` narrows the context."""
    line, text = step.argument, step.text or []
    within = re.search(_WITHIN, line) if not text else re.match(_WITHIN, line)
    target = take_target(within[1])[0] if within else None
    if ":With" in map(str.rstrip, text) and (within or not line):
        pattern, result = (dedent("\n".join(half)).strip() for half in step.halves())
    else:
        whole = dedent("\n".join(text if text and (within or not line) else [line, *text]))
        pattern, result = _split(step, whole)
    if within and target and (text or _is_scope(context, target, pattern)):
        narrow(context, target)
        result = result if text else result.removesuffix(within[0].strip()).rstrip()
    _check(step, tokenize(pattern), tokenize(result))
    return Rule(tokenize(pattern), result)


def _split(step: VerbStep, whole: str) -> tuple[str, str]:
    tokens = tokenize(whole)
    arrow = next((each for each in ("==>", "=>") if any(_arrows(tokens, each))), "")
    if not arrow:
        raise step.misuse("no => outside brackets and strings")
    at, *others = _arrows(tokens, arrow)
    if others:
        hint = "write the one between PATTERN and RESULT as ==>"
        raise EditFailed("ambiguous", f"{len(others) + 1} arrows could end the pattern", hint)
    starts = (found.start() for found in re.finditer(f"(?={arrow})", whole))
    start = next(each for each in starts if tokenize(whole[:each]) == tokens[: at.start])
    return whole[:start].strip(), dedent(whole[start + len(arrow) :].lstrip(" \t")).strip()


def _arrows(tokens: list[Token], arrow: str) -> Iterator[range]:
    for index in outermost(tokens):
        token, *rest = tokens[index : index + len(arrow)]
        spelled = token.text + b"".join(each.space + each.text for each in rest)
        is_comparison = index and not token.space and tokens[index - 1].text == b"<"
        if spelled == arrow.encode() and not is_comparison:
            yield range(index, index + len(arrow))


def _is_scope(context: VerbContext, target: Target, pattern: str) -> bool:
    """It may be code instead, as in `$D.has($K) => $K in NAMES`."""
    if target.form != "name" or documents_named(context, target.value):
        return True
    if re.search(rf"\bin {re.escape(target.typed)}\b", pattern):
        return False
    narrowed, own = in_its_file(context, target)
    blocks = blocks_named(narrowed, own.value.partition("#")[0])
    if not blocks:
        word = own.value.rpartition(".")[2]
        return not any(each.rows_with(word, as_word=True) for each in narrowed.holding(word))
    words = [each.decode(errors="replace") for each in literals(tokenize(pattern))]
    texts = (block.document.text(block.start, block.end) for block in blocks)
    is_value = all(block.role in ("value", "key") and not block.is_function for block in blocks)
    return not is_value or any(all(word in text for word in words) for text in texts)


def _check(step: VerbStep, pattern: list[Token], result: list[Token]) -> None:
    if not literals(pattern):
        raise step.misuse("the pattern needs some code besides variables")
    if not result:
        raise step.misuse("the result is empty")
    names = dict.fromkeys(token.name for token in pattern if token.name)
    for token in result:
        if token.is_variable and token.name not in names:
            hint = f"it captures {b', '.join(names).decode() or 'nothing'}; a plain $ is \\$"
            message = f"the pattern does not capture {token.text.decode()}"
            raise EditFailed("bad_step", message, hint)

"""Any verb, on any block of a document."""

import re
from types import SimpleNamespace

from neovain.edits.replay.unfolding import run_verb
from neovain.edits.script import parse_step
from neovain.edits.verb import VerbContext
from neovain.engine.outline import _definitions
from neovain.messages.errors import EditFailed


def random_step(chance, document):
    found, second = chance.choices(_definitions(document, []), k=2)
    one, other = found.name, second.name
    text = "\n".join(document.lines[found.first - 1 : found.last])
    word = re.findall(r"\w+", f"a {one}")[-1]
    fresh = text.replace(word, f"new{chance.randrange(10**6)}") + "\nEND"
    repeated, relation = f"{text}\nEND", chance.choice(["before", "after", "into"])
    line = chance.choice([line for line in document.lines if line.strip()])
    return chance.choice(
        [
            f":Delete {one}",
            f":Delete {one} {other}",
            f":Delete {word}*",
            f":Delete /{chance.randrange(len(document.lines))}/",
            f":Show {one}",
            f":In {one} d",
            f":Swap {one} {other}",
            f":{chance.choice(['Move', 'Copy'])} {one} {relation} {other}",
            f":Move {one} to {chance.choice(['top', 'end'])}",
            f":{chance.choice(['Before', 'After', 'ReplaceBlock'])} {one} <<END\n{fresh}",
            f":Append {chance.choice([one, ''])} <<END\n{chance.choice([fresh, repeated])}",
            f":Prepend {one} <<END\n{fresh}",
            f":In {one} Rename! a b",
            f":Set {one} 1",
            f":ReplaceBody {one} <<END\n{fresh}",
            f":Wrap {one} if (a) {{",
            f":Rename! {word} {word}x",
            f":Rename! a b in {one}",
            f":Rewrite g($A, {chance.randrange(60)}) => h($A)",
            f":Replace\n{line}\n:With\n{chance.choice([line + '  ', line[1:], ''])}\n.",
        ]
    )


def outcome(document, step, steps_left):
    """A /regex/ here is a row's number."""
    files = SimpleNamespace(matching_rows=lambda _, row: [(document, int(row))])
    context = VerbContext(files, [document], document)
    try:
        report = run_verb(context, parse_step(1, step), steps_left)
    except EditFailed as failure:
        document.take_back()
        return str(failure)
    document.edits = []
    return report, context.command, context.diagnostics, document.cursor, document.lines

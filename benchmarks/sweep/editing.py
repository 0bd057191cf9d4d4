"""The two ways in which the sweep calls neovain."""

import re
from types import SimpleNamespace

import neovain
from neovain.edits.replay.unfolding import run_verb
from neovain.edits.script import parse_step
from neovain.edits.verb import VerbContext
from neovain.syntax.document import Document


def context_of(path, lines):
    """The only regex here is Vim's for a line number, so no Neovim has to start."""
    document = Document(str(path), lines)

    def matching_rows(_, pattern):
        return [(document, int(re.fullmatch(r"\\%(\d+)l", pattern)[1]) - 1)]

    return VerbContext(SimpleNamespace(matching_rows=matching_rows), [document], document)


def edited(path, lines, step):
    """By the verb alone, with no check behind it to catch its faults."""
    context = context_of(path, lines)
    run_verb(context, parse_step(1, step))
    return context.current.lines


def checked(path, lines, step):
    """As a user's call would, for files whose faults it is up to the checks to refuse."""
    with neovain.Engine(keep_spare=False) as engine:
        result = engine.edit_text(path.name, "\n".join([*lines, ""]).encode(), [step])
    return result.files[0].after.decode().removesuffix("\n").split("\n")


def with_text(step, lines):
    return "\n".join([f"{step} <<SWEPT", *lines, "SWEPT"])

"""Turn a script into steps, and refuse those that cannot run or would not do what was meant."""

import re

from neovain.edits.steps.arguments import Target, take_target
from neovain.edits.steps.ex import parse_commands
from neovain.edits.steps.step import AnchorStep, ExStep, FileStep, KeyStep, Step
from neovain.edits.verb import VerbStep
from neovain.edits.verbs import verb_modules, verb_named

_FILE_COMMANDS = dict.fromkeys([":e", ":ed", ":edi", ":edit"], "edit")
_FILE_COMMANDS |= dict.fromkeys([":ar", ":arg", ":args"], "args")


def parse_step(number: int, source: str) -> Step:
    """Never fails: a step that cannot run is refused when its turn comes."""
    if source.startswith(":") and not source.partition("\n")[0].islower():
        head = re.match(r":[ \t]*(sil(?:ent)?![ \t]*)?([A-Z][A-Za-z]*)(?=!?(?!\S))", source)
        if head and head[2] in verb_modules():
            step = _verb_step(number, source, head[2], source[head.end() :], bool(head[1]))
            return _scoped_verb(step) or step
    word, _, argument = source.partition(" ")
    if command := _FILE_COMMANDS.get(word.removesuffix("!")):
        return FileStep(number, source, command, argument)
    if source.endswith("Delete") and (every := _every_delete(number, source)):
        return every
    return {"@": AnchorStep, ":": ExStep}.get(source[:1], KeyStep)(number, source)


def _verb_step(number: int, source: str, name: str, tail: str, tolerant: bool) -> VerbStep:
    return VerbStep(number, source, name, verb_named(name), tail, tolerant=tolerant)


def _scoped_verb(step: VerbStep) -> VerbStep | None:
    """`:In T VERB` is that verb, confined to T."""
    inner = parse_step(step.number, step.inner.source) if step.inner else None
    if not isinstance(inner, VerbStep) or inner.acts_on_files():
        return None
    inner.source, inner.tolerant = step.source, inner.tolerant or step.tolerant
    inner.scopes.insert(0, take_target(step.argument)[0])
    return inner


def _every_delete(number: int, source: str) -> VerbStep | None:
    """`:g/PAT/Delete` is one verb with many targets, as Neovim cannot run verbs."""
    commands = parse_commands(source) if source.startswith(":") else []
    if [c.name for c in commands] != ["global", "Delete"]:
        return None
    if not (pattern := commands[0].pattern) or any(c.range or c.bang for c in commands):
        return None
    step = _verb_step(number, source, "Delete", "", commands[0].tolerant)
    step.every = Target("lines", pattern, f"/{pattern}/")
    return step


def split_script(lines: list[str]) -> list[str]:
    """One step a line, but a command that takes text keeps it, through its terminator."""
    steps: list[str] = []
    remaining = iter(lines)
    for line in remaining:
        if not line.strip():
            continue
        if line == "." and steps and steps[-1].endswith("\n."):
            steps[-1] += "\n."  # more likely the text's last line than the repeat key: refuse it
            continue
        step = [line]
        if line.startswith(":") and (terminator := parse_step(0, line).terminator):
            for text in remaining:
                step.append(text)
                if text == terminator:
                    break
            else:
                step.append("")
        steps.append("\n".join(step))
    return steps

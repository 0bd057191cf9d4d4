"""Steps that Neovim would run, with a result that nobody meant."""

import re
from collections.abc import Iterator

from neovain.edits.script.texts import text_faults
from neovain.edits.steps.ex import ExCommand
from neovain.edits.steps.patterns import with_literal_bracket
from neovain.edits.steps.step import AnchorStep, ExStep, FileStep, Step
from neovain.edits.verb import VerbStep
from neovain.edits.verbs import verb_modules
from neovain.messages.errors import EditFailed

LITERAL_TEXT_HINT = "type < as <lt>, or add literal text with :a, :i or :c"
NEWLINE_HINT = "in a replacement a line break is \\r"

# Whatever can write, or can run code that we cannot read.
_ESCAPING_COMMANDS = r"""(?:lua|py|pe(?:r|$)|rub|tcl|mz|so(?:u|$)|ru|pa(?:c|$)|exe|redi|mk|wsh
    |wv|wu|wn|wN|wp|sav|up|pre|ter|au|com|fu|[lt]?cd|[lt]?chd|l?mak|l?gr|l?vim|prof|spell|helpt
    |argdo|bufd|wind|tabd|[cl]f?do?$|foldd|deb|filt|diffp|checkh|@)"""
_ESCAPING_CODE = r"""\b(?:writefile|mkdir|delete|rename|filecopy|setfperm|tempname|libcall(?:nr)?
    |jobstart|termopen|sockconnect|serverstart|execute|win_execute|eval|call|func(?:tion|ref)
    |feedkeys|map(?:new)?|filter|foreach|indexof|\w+eval|nvim_\w+)\s*\(|v:lua
    |\b(?:verbosefile|vfile|shell|sh|shadafile|undofile|udf|swapfile|swf|eventignore|ei)\s*[+^-]?="""
_READING_CODE = r"\b(?:readfile|readblob|readdir|glob|globpath|bufload)\s*\("


class ProgramRefused(EditFailed):
    """A step wanted to run a program. The hint depends on the settings, and is added later."""


def check(step: Step, allow_shell: bool) -> None:
    """Raise EditFailed for a step that must not run."""
    if fault := next(_faults(step, allow_shell), None):
        raise fault


def check_by_name(step: Step, allow_shell: bool, allow_reading: bool) -> None:
    """Stand in for the kernel where it does not confine Neovim. This stops accidents only."""
    code = [] if isinstance(step, (AnchorStep, ExStep)) else list(_expressions(step))
    for command in step.all_commands():
        if re.match(_ESCAPING_COMMANDS, command.spelling, re.VERBOSE):
            raise _unconfined(f":{command.spelling}")
        if command.name == "normal":
            code.extend(_expressions(step))
        elif command.pattern is None or "\\=" in command.argument:
            code.append(command.argument)
    banned = _ESCAPING_CODE
    if not allow_shell:
        banned += r"|\bsystem(?:list)?\s*\("
    if not allow_reading:
        banned += f"|{_READING_CODE}"
    if found := re.search(banned, "\n".join(code), re.VERBOSE):
        raise _unconfined(found[0].rstrip("(= "))


def _expressions(step: Step) -> Iterator[str]:
    for keys, _ in step.all_keys():
        yield from re.findall('["\x12]=([^\r\n]*)', keys.chars)


def _unconfined(name: str) -> EditFailed:
    message = f"{name} could write a file or run a program, and Neovim is not confined here"
    return EditFailed("confined", message, "use plain ex commands and keys")


def _faults(step: Step, allow_shell: bool) -> Iterator[EditFailed]:
    if isinstance(step, AnchorStep):
        if not step.pattern:
            yield EditFailed("bad_step", "empty anchor")
        if step.nth == 0:
            yield EditFailed("bad_step", "matches count from 1: use @1@ for the first")
    elif not (step.commands if isinstance(step, ExStep) else step.source):
        yield EditFailed("bad_step", "empty step")
    elif "\0" in step.source:
        yield EditFailed("bad_step", "a step cannot hold a NUL", "a pattern matches one as \\%x00")

    commands = list(step.all_commands())
    filters = [action for _, actions in step.all_keys() for action in actions if action.name == "!"]
    if not allow_shell and (filters or any(command.runs_program for command in commands)):
        yield ProgramRefused("confined", "a step may not run a program")
    for keys, _ in step.all_keys():
        for name in keys.names.values():
            if f"</{name[1:]}" in step.source:
                yield EditFailed("bad_step", f"{name} is a key here, not a tag", LITERAL_TEXT_HINT)
    has_paths = isinstance(step, (FileStep, VerbStep)) and step.acts_on_files()
    if has_paths and ("\n" in step.source.strip() or "|" in step.source):
        yield EditFailed("bad_step", f"{step.source.split()[0]} is a step by itself")
    if isinstance(step, VerbStep):
        yield from _faults(step.inner, allow_shell) if step.inner else _verb_faults(step)
    if isinstance(step, ExStep):
        for command in step.commands:
            yield from _command_text_faults(command, step.source)
            yield from _misplaced_verb(command)
    for command in commands:
        yield from _replacement_faults(command, step)
        if "c" in (command.flags or "").partition('"')[0]:
            yield EditFailed("prompt", "the step asked for input", "drop the c flag")
        if (
            command.pattern
            and (escaped := with_literal_bracket(command.pattern)) != command.pattern
        ):
            yield EditFailed("bad_step", "an unclosed [ hides the delimiter", f"write {escaped}")
    names = [command.name for command in commands]
    for opener in ("if", "for", "while", "try"):
        if names.count(opener) > names.count("end" + opener):
            yield EditFailed("bad_step", f":{opener} needs its :end{opener} in the same step")


def _command_text_faults(command: ExCommand, source: str) -> Iterator[EditFailed]:
    if command.text is None:
        return
    name = f":{command.spelling}"
    lines = [command.argument, *command.text]
    is_terminated = command.terminator in source[command.start :].split("\n")
    ending = source[command.end :] if is_terminated else None
    yield from text_faults(name, lines, command.terminator, ending)
    if command.argument.strip():
        message = f"the text of {name} starts on the next line, not after the command"
        yield EditFailed("bad_text", message)
    if not command.text:
        hint = "put it on the following lines"
        if command.name == "change":
            hint += "; :d deletes"
        yield EditFailed("bad_text", f"{name} has no text", hint)


def _verb_faults(step: VerbStep) -> Iterator[EditFailed]:
    if step.terminator:
        lines = [step.argument, *(step.text or [])]
        ending = step.rest if step.terminator in step.source.split("\n") else None
        yield from text_faults(f":{step.name}", lines, step.terminator, ending)
    elif step.rest.strip():
        yield EditFailed("bad_step", f":{step.name} takes one line", "give each step by itself")


def _misplaced_verb(command: ExCommand) -> Iterator[EditFailed]:
    if command.name in verb_modules():
        message = f":{command.name} is a step by itself: no range or | can lead to it"
        yield EditFailed(
            "bad_step",
            message,
            "for many blocks use a glob, as in :Delete old_*, or :g/pat/Delete",
            "inside one, put :In T before the verb",
        )
    elif command.name[:1].isupper():
        yield EditFailed(
            "bad_step", f"no such verb :{command.name}", f"verbs: {' '.join(verb_modules())}"
        )


def _replacement_faults(command: ExCommand, step: Step) -> Iterator[EditFailed]:
    replacement = command.replacement
    if replacement is None or replacement.startswith("\\="):
        return
    if "\\n" in replacement.replace("\\\\", ""):
        hint = NEWLINE_HINT + "; a backslash and an n are \\\\n"
        yield EditFailed("nul", "\\n in a replacement would insert a NUL", hint)
    if command.flags is None and isinstance(step, ExStep) and step.source[command.end :].strip():
        yield EditFailed("nul", "a newline in a replacement would insert a NUL", NEWLINE_HINT)

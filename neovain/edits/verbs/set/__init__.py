"""`:Set`: give a key of JSON, YAML or TOML a value, and add the key if it is missing."""

from neovain.edits.blocks import guards
from neovain.edits.blocks.targets import label
from neovain.edits.steps.arguments import as_target, has_value, take_target
from neovain.edits.verb import Verb, VerbContext, VerbStep
from neovain.edits.verbs.set.adding import add_key
from neovain.edits.verbs.set.changing import change_value, old_value
from neovain.edits.verbs.set.keys import find_key
from neovain.messages.wording import clip


def set_value(context: VerbContext, step: VerbStep) -> str:
    target, value = take_target(step.argument)
    typed = [value] if value else step.text or []
    if not (target.typed and "".join(typed).strip()):
        raise step.misuse("no value" if target.typed else "no key")
    context.unfold()
    document, block, missing = find_key(context, target)
    guards.check_data(document)
    if block and not missing:
        guards.check_whole_block(context, block)
        what, row = f"set {label(block) if block.name else target.typed}", block.start[0]
        was = f", was {clip(' '.join(old_value(block).split()), 40) or 'empty'}"
        written = change_value(block, typed)
    else:
        what, was = "added " + as_target(".".join([*(block.path if block else ()), *missing])), ""
        row, written = add_key(context, document, block, missing, typed)
    context.go(document, row)
    spelling = f" as {clip(written, 60)}" if value and written != value else ""
    return f"{what}{spelling} at {context.place(document, row + 1)}{was}"


VERB = Verb(
    "KEY VALUE; or KEY, then text", set_value, takes="text", is_whole=has_value, is_foreseen=True
)

"""The targets of `:Delete` that are no blocks: parameters and local variables."""

from collections.abc import Iterator

from neovain.edits.blocks.choices import take_choice
from neovain.edits.blocks.targets import blocks_named, in_its_file, label
from neovain.edits.steps.arguments import Target, take_targets
from neovain.edits.verb import VerbContext, VerbStep
from neovain.messages.errors import EditFailed
from neovain.references.occurrences import Occurrence, occurrences
from neovain.references.owners import is_code, owner_of
from neovain.references.uses import listed
from neovain.syntax.blocks import Block
from neovain.syntax.definitions import block_at

_CONSTRUCTORS = ("__init__", "__new__", "constructor")
_KEYWORDS = ("", "const", "let", "var")


def delete_parameters(context: VerbContext, step: VerbStep) -> str | None:
    """None if no target is one."""
    argument, choice = take_choice(step.argument)
    targets = take_targets(argument)
    parameters = [each for each in targets if _is_parameter(context, each)]
    if not parameters:
        return None
    if others := [each for each in targets if each not in parameters]:
        first, second = (" ".join(each.typed for each in its) for its in (parameters, others))
        hint = f"`:Delete {first}`, and then `:Delete {second}`"
        raise EditFailed("bad_step", "parameters need a step of their own", hint)
    from neovain.edits.verbs.delete.parameter import delete_parameter

    return "\n".join(delete_parameter(context, each, choice, bang=step.bang) for each in targets)


def declaring_statement(context: VerbContext, targets: list[Target]) -> Block | None:
    """That of a local variable. None if the targets are not one such."""
    for function, found in _spelled_in(context, targets[0]) if len(targets) == 1 else ():
        if not (found and function.is_function):
            continue
        document, name = function.document, found[0].word
        declarations = context.resolver(document).declarations(document, name)
        if not (declared := [each for each in found if each in declarations]):
            continue
        statement = block_at(document, declared[0].row)
        if statement and len(declared) == 1 and _is_all_of(declared[0], statement):
            return statement
        message = f"no one statement of {label(function)} declares {name} alone"
        hint = ":Delete with a /regex/ takes the statement on a line, and :Replace any text"
        raise EditFailed("bad_target", message, *listed(declared), hint)
    return None


def _is_all_of(declared: Occurrence, statement: Block) -> bool:
    """Whether a statement declares one variable and no other."""
    node = declared.node
    is_first = declared.before.strip() in _KEYWORDS and declared.row == statement.start[0]
    if not (is_first and node and node.parent) or declared.after.lstrip().startswith(","):
        return False
    others = (node.parent.next_named_sibling, node.parent.child_by_field_name("right"))
    kinds = ("variable_declarator", "assignment")
    return not any(each and each.type in kinds for each in others)


def _is_parameter(context: VerbContext, target: Target) -> bool:
    """An interface's method may leave it to the others to name its parameters."""
    return any(
        block.definition.type in block.language.signatures or any(map(_is_in_head, found))
        for block, found in _spelled_in(context, target)
    )


def _spelled_in(context: VerbContext, target: Target) -> Iterator[tuple[Block, list[Occurrence]]]:
    """For `a.b`, each block `a`, and where it or its constructor spells `b`."""
    context.unfold()
    context, target = in_its_file(context, target)
    owner, _, name = target.value.rpartition(".")
    if target.form != "name" or not (owner and name):
        return
    code = context.only(*filter(is_code, context.documents))
    for block in blocks_named(code, owner.partition("#")[0]):
        found = occurrences(block.document, name, range(block.start[0], block.code_end[0] + 1))
        yield block, [each for each in found if each.role == "name" and _is_owned(each, block)]


def _is_owned(occurrence: Occurrence, block: Block) -> bool:
    owner = owner_of(occurrence)
    if owner and block.role == "type":
        return owner.path[:-1] == block.path and owner.path[-1] in _CONSTRUCTORS
    return not owner or owner.path == block.path or len(owner.path) < len(block.path)


def _is_in_head(occurrence: Occurrence) -> bool:
    """Whether it stands among the parameters of its owner."""
    node, owner = occurrence.node, owner_of(occurrence)
    is_listed = bool(node and node.parent and node.parent.child_by_field_name("parameter") == node)
    while node and node.parent and not (owner and node in (e.node for e in owner.parts())):
        if owner and owner.is_function and node.parent.child_by_field_name("body") == node:
            return False
        is_listed, node = is_listed or "parameter" in node.type, node.parent
    return is_listed

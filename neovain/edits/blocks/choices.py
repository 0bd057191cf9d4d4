"""How a caller settles unsure uses: `also R,...` takes those of some receivers, and `only` none."""

import re

from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few, clip, counted
from neovain.references.occurrences import Occurrence
from neovain.references.uses import Uses, place
from neovain.store.paths import Workspace

Choice = list[str] | None
"""The receivers to take. None leaves it to the resolver."""

_MOST_RECEIVERS = 20


def take_choice(argument: str) -> tuple[str, Choice]:
    """Split off what ends an argument."""
    found = re.search(r"(?:^|\s+)(?:only|also\s+([^\s,]+(?:,\s*[^\s,]+)*))$", argument)
    if not found:
        return argument, None
    return argument[: found.start()], re.findall(r"[^\s,]+", found[1] or "")


def settled(uses: Uses, choice: Choice, step: str, workspace: Workspace) -> list[Occurrence]:
    """The occurrences to change. `step` is the caller's, less its choice. Raises EditFailed."""
    is_open = choice is None and bool(uses.doubts)
    receivers = [*uses.unsure] if choice is None else choice
    if unknown := [receiver for receiver in receivers if receiver not in uses.unsure]:
        hint = f"the unsure ones are {','.join(uses.unsure)}" if uses.unsure else "leave out `also`"
        raise EditFailed("bad_step", f"no unsure use has the receiver {a_few(unknown)}", hint)
    taken = uses.taking(receivers)
    documents = dict.fromkeys(each.document for each in taken)
    if outside := [each.name for each in documents if not workspace.holds(each.path)]:
        message = f"{uses.name} is used outside the workspace, in {a_few(outside)}"
        raise EditFailed("outside_workspace", message, "work from the top of the project")
    if is_open:
        raise _unsure(uses, step)
    return taken


def _unsure(uses: Uses, step: str) -> EditFailed:
    rows = []
    for receiver, found in [*uses.unsure.items()][:_MOST_RECEIVERS]:
        line = clip(found[0].document.lines[found[0].row].strip(), 80)
        more = f" (and {len(found) - 1} more)" if len(found) > 1 else ""
        label = "" if receiver == found[0].document.name else f"{receiver}: "
        rows.append(f"  {label}{place(found[0])}: {line}{more}")
    if len(uses.unsure) > _MOST_RECEIVERS:
        rows.append(f"  and {counted(len(uses.unsure) - _MOST_RECEIVERS, 'more receiver')}")
    everything = [*uses.unsure]
    if uses.likely and set(uses.likely) != set(everything):
        rows.append(f"`{step} also {','.join(uses.likely)}` takes the likely ones")
    if everything:
        rows.append(
            f"`{step} also {','.join(everything)}` takes all; drop those that are another's"
        )
        rows.append(f"`{step} only` takes none")
    else:
        rows.append(f"if you know that to be harmless, `{step} only` goes ahead")
    rows += [uses.advice] if uses.advice else []
    message = f"cannot be sure of every use of {uses.name}: {'; '.join(uses.doubts[:3])}"
    return EditFailed("unsure", message, *rows)

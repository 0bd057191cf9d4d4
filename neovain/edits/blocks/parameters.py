"""What `:AddParam` and the deletion of a parameter share: from a target to its calls."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import Protocol, TypeVar

from neovain.edits.blocks.choices import Choice, settled
from neovain.edits.blocks.locations import total
from neovain.edits.verb import VerbContext
from neovain.messages.errors import EditFailed
from neovain.messages.wording import a_few
from neovain.references.occurrences import Changes, Occurrence
from neovain.references.owners import block_around
from neovain.references.signatures.family import Call, Family, Obstacle, Signature
from neovain.references.signatures.reader import SignatureReader
from neovain.references.uses import Uses, listed, place
from neovain.syntax.document import Document
from neovain.syntax.nodes import QUOTED

_NAME = r"[^\W\d][\w$]*"
_MOST_NAMED = 12


class Draft(Protocol):
    """Changes that have not been made yet."""

    changes: Changes
    obstacles: list[Obstacle]


_Draft = TypeVar("_Draft", bound=Draft)


def reader_for(context: VerbContext, document: Document, rewrite: str) -> SignatureReader:
    """`rewrite` is the step that changes the calls where they cannot be followed."""
    if reader := context.resolver(document).signatures():
        return reader
    message = f"cannot follow the calls in {document.name}"
    needs = "that needs Python, TypeScript, JavaScript or Go; `neovain doctor` lists their servers"
    hint = f"change the definition with :Replace, and calls with the like of `{rewrite}`"
    raise EditFailed("unsupported", message, needs, hint)


def drafted(
    context: VerbContext,
    reader: SignatureReader,
    uses: Uses,
    draft_for: Callable[[Family], _Draft],
    step: str,
    choice: Choice,
    advice: Callable[[_Draft], list[str]] = lambda draft: [],
) -> _Draft:
    """Refuse what cannot be done right, or only warn of it if the verb of `step` has a `!`."""
    verb, _, rest = step.partition(" ")
    is_forced, is_open = verb.endswith("!"), choice is None and bool(uses.doubts)
    workspace = reader.resolver.project.files.workspace
    taken = settled(uses, [] if is_open else choice, step, workspace)
    ordered = dict.fromkeys([uses.start, *taken])
    draft = draft_for(Family(part for each in ordered for part in reader.parts_at(each)))
    obstacles = _by_reason(draft.obstacles)
    if obstacles and not is_forced:
        rows = [
            row for reason, found in obstacles.items() for row in [f"{reason}:", *listed(found)]
        ]
        forced = f"{verb}! {rest}{_spelled(choice)}"
        hint = f"`{forced}` does the rest, and leaves these to your other steps"
        raise EditFailed("unsure", "cannot make every use fit", *rows, *advice(draft), hint)
    if is_open and not is_forced:
        settled(uses, None, step, workspace)
    if is_open:
        unsure = [each for found in uses.unsure.values() for each in found]
        obstacles["; ".join(uses.doubts[:3])] = unsure or [uses.start]
    for reason, found in obstacles.items():
        places = a_few([*dict.fromkeys(map(place, found))])
        context.warn("left", f"left {places}: {reason}", found[0].document, found[0].row)
    if not obstacles and choice is None:
        context.refactored.has_changed_calls = True
    context.refactored.spans_files = True
    return draft


def extent(signatures: list[Signature], calls: list[Call]) -> str:
    """What a step has changed. The other definitions are named, as one may be a namesake."""
    files = {each.name.document for each in calls}
    done = total(len({each.name for each in calls}), "call", len(files))
    others = [*dict.fromkeys(_owner(each.name) for each in signatures)][1:]
    if len(others) > _MOST_NAMED:
        others[_MOST_NAMED - 1 :] = [f"{len(others) - _MOST_NAMED + 1} more"]
    return f"{done}; also in {', '.join(others)}" if others else done


def names_in(code: str) -> list[str]:
    """The dotted names outside its strings, with every beginning of each."""
    found = re.findall(rf"(?<![\w$])(?<![\w)\]?]\.){_NAME}(?:\.{_NAME})*", re.sub(QUOTED, "", code))
    paths = (accumulate(each.split("."), "{}.{}".format) for each in found)
    return [*dict.fromkeys(path for each in paths for path in each)]


def listed_under(heading: str, found: list[Occurrence]) -> list[str]:
    return [heading, *listed(found)] if found else []


def _owner(name: Occurrence) -> str:
    block = block_around(name)
    owners = [each for each in block.path if each != name.word] if block else []
    return owners[-1] if owners else name.document.name


def _by_reason(obstacles: list[Obstacle]) -> dict[str, list[Occurrence]]:
    found: dict[str, list[Occurrence]] = {}
    for each in obstacles:
        found.setdefault(each.reason, []).append(each.place)
    return found


def _spelled(choice: Choice) -> str:
    if choice is None:
        return ""
    return f" also {','.join(choice)}" if choice else " only"

"""Move the declarations in a stub as their code moves."""

from neovain.messages.diagnostics import Diagnostic
from neovain.messages.wording import a_few
from neovain.references.languages.python.modules import module_of
from neovain.references.languages.python.moves import listing
from neovain.references.languages.python.moves.advice import Advice
from neovain.references.languages.python.moves.arrival import Arrival
from neovain.references.languages.python.moves.belongings import with_belongings
from neovain.references.languages.python.moves.layout.editor import with_gap
from neovain.references.languages.python.moves.layout.specs import Spec
from neovain.references.languages.python.moves.reads import paths_in, uses_of
from neovain.references.languages.python.moves.repair import Repair
from neovain.references.languages.python.moves.unused import drop_unused
from neovain.syntax.blocks import file_body
from neovain.syntax.document import Document
from neovain.text.lines import LineEdit


def move_stubs(
    repair: Repair, advice: Advice, source: Document, destination: Document, names: list[str]
) -> None:
    """A new module gets a stub. An old one without a stub does not, as that would hide the rest."""
    project = repair.project
    stub = project.document(f"{source.path}i") if source.path.endswith(".py") else None
    blocks = [each for each in file_body(stub).blocks() if each.name in names] if stub else []
    if not stub or not blocks:
        return
    target = project.document(f"{destination.path}i")
    if not target and repair.before[destination]:
        message = f"it still declares {a_few(names)}, as {destination.name} has no stub"
        repair.resolver.warnings.append(Diagnostic("warning", "still_used", message, stub.name))
        return
    target = target or project.files.create(f"{destination.path}i")
    code = with_belongings(blocks)
    repair.before.setdefault(target, target.lines)
    arrival, released = Arrival(repair, advice, code, target, names, {}), paths_in(code.blocks)
    spans = [(block.first, block.last + 1) for block in code.blocks]
    lines = [line for first, stop in spans for line in stub.lines[first:stop]]
    for span in reversed(spans):
        stub.edit([LineEdit(*with_gap(stub.lines, *span), [])])
    end = len(target.lines)
    target.edit([LineEdit(end, end, ["", *lines] if end else lines)])
    arrival.supply()
    for name in names:
        if listing.is_listed(stub, name) and not listing.is_listed(source, name):
            listing.unlist(stub, name)
    editor = repair.editor(stub)
    for name in names:
        if uses_of(stub, name) or listing.is_listed(stub, name):
            editor.add(Spec(editor.habits.source(module_of(destination.path)), name))
    editor.apply()
    drop_unused(repair, stub, released)

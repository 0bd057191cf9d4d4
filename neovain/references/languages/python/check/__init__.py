"""The check for dangling names. ty is started only for a changed member or signature."""

from typing import TYPE_CHECKING

from neovain.references.findings import Finding, ProjectEdit
from neovain.references.languages.python.check.changes import Change
from neovain.references.languages.python.check.lint import linting, new_lint

if TYPE_CHECKING:
    from neovain.references.languages.python import PythonResolver


def findings(after: "PythonResolver", edit: ProjectEdit) -> list[Finding]:
    before = type(after)(edit.before, after.language)
    with linting([each.new for each in edit.files if each.new], edit.after) as lint:
        changes = [Change(each) for each in edit.files]  # ruff works meanwhile
        found = new_lint(lint(), edit, before, after)
    if any(each.lost_names or each.new_imports for each in changes):
        from neovain.references.languages.python.check.modules import broken_imports

        found += broken_imports(changes, edit, before, after)
    if any(each.lost_members or each.changed_signatures for each in changes):
        from neovain.references.languages.python.check.members import broken_members

        found += broken_members(changes, edit, after)
    if found:
        from neovain.references.languages.python.check.expected import is_expected

        return [each for each in found if not is_expected(each)]
    return []

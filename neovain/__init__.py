"""Edit files with Vim steps, as one transaction."""

__version__ = "0.3.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neovain.edits.patches import Replacement as Replacement
    from neovain.edits.patches import Write as Write
    from neovain.engine.apply import apply as apply
    from neovain.engine.edit import Engine as Engine
    from neovain.engine.edit import edit as edit
    from neovain.engine.history import commit as commit
    from neovain.engine.history import redo as redo
    from neovain.engine.history import undo as undo
    from neovain.engine.log import log as log
    from neovain.engine.outline import Outline as Outline
    from neovain.engine.outline import outline as outline
    from neovain.engine.result import FileResult as FileResult
    from neovain.engine.result import Result as Result
    from neovain.messages.diagnostics import Diagnostic as Diagnostic
    from neovain.messages.errors import EditFailed as EditFailed
    from neovain.messages.errors import NeovainError as NeovainError
    from neovain.messages.errors import UsageError as UsageError
    from neovain.request import Cancellation as Cancellation
else:
    _EXPORTS = {
        "engine.apply": "apply",
        "engine.edit": "Engine edit",
        "messages.diagnostics": "Diagnostic",
        "request": "Cancellation",
        "messages.errors": "EditFailed NeovainError UsageError",
        "engine.history": "commit redo undo",
        "engine.log": "log",
        "engine.outline": "Outline outline",
        "edits.patches": "Replacement Write",
        "engine.result": "FileResult Result",
    }
    _MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
    __all__ = list(_MODULES)

    def __getattr__(name):
        # On demand, because each command loads only what it needs.
        if name not in _MODULES:
            raise AttributeError(f"module 'neovain' has no attribute {name!r}")
        return getattr(__import__(f"neovain.{_MODULES[name]}", fromlist=[name]), name)

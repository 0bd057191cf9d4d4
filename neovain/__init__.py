"""Edit files with Vim steps, as one transaction."""

__version__ = "0.3.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neovain.applying import apply as apply
    from neovain.engine import Engine as Engine
    from neovain.engine import edit as edit
    from neovain.errors import EditFailed as EditFailed
    from neovain.errors import NeovainError as NeovainError
    from neovain.errors import UsageError as UsageError
    from neovain.history import commit as commit
    from neovain.history import redo as redo
    from neovain.history import undo as undo
    from neovain.logs import log as log
    from neovain.outlines import Outline as Outline
    from neovain.outlines import outline as outline
    from neovain.patches import Replacement as Replacement
    from neovain.patches import Write as Write
    from neovain.result import FileResult as FileResult
    from neovain.result import Result as Result
else:
    _EXPORTS = {
        "applying": "apply",
        "engine": "Engine edit",
        "errors": "EditFailed NeovainError UsageError",
        "history": "commit redo undo",
        "logs": "log",
        "outlines": "Outline outline",
        "patches": "Replacement Write",
        "result": "FileResult Result",
    }
    _MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
    __all__ = list(_MODULES)

    def __getattr__(name):
        # On demand, because the command starts Neovim before it imports anything else.
        if name not in _MODULES:
            raise AttributeError(f"module 'neovain' has no attribute {name!r}")
        return getattr(__import__(f"neovain.{_MODULES[name]}", fromlist=[name]), name)

"""`neovain redo`."""

from neovain.cli.undo import revisiting
from neovain.engine.history import redo

command = revisiting(redo, "Make the edit that you last undid again, or the one with ID.")

"""Drive a real Neovim and read its screen. docs/screen.md is the manual."""

from neovain.screen.connection import ScreenError
from neovain.screen.opening import attach, launch
from neovain.screen.session import Session
from neovain.screen.snapshot import Diff, Snapshot

__all__ = ["Diff", "ScreenError", "Session", "Snapshot", "attach", "launch"]

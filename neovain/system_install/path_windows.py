"""Put a folder on the user's PATH in the registry."""

import ctypes
import sys
import winreg
from ctypes.wintypes import HWND
from pathlib import Path

assert sys.platform == "win32"

_ADDED = r"Software\neovain"
"""Its value is the entry that we added, so that one that was there before is never removed."""
_HWND_BROADCAST, _WM_SETTINGCHANGE, _SMTO_ABORTIFHUNG = 0xFFFF, 0x1A, 2


def add(folder: Path) -> str:
    """Put `folder` on PATH, and return where that is recorded."""
    entries = _read()
    if folder not in (Path(winreg.ExpandEnvironmentStrings(entry)) for entry in entries):
        _write([str(folder), *entries])
        winreg.SetValue(winreg.HKEY_CURRENT_USER, _ADDED, winreg.REG_SZ, str(folder))
    return "your account's environment"


def remove() -> None:
    """Undo `add`."""
    try:
        added = winreg.QueryValue(winreg.HKEY_CURRENT_USER, _ADDED)
    except FileNotFoundError:
        return
    _write([entry for entry in _read() if entry != added])
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _ADDED)


def _read() -> list[str]:
    """As stored: %VARIABLES% in it must stay unexpanded."""
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
            return [entry for entry in winreg.QueryValueEx(key, "Path")[0].split(";") if entry]
    except FileNotFoundError:
        return []


def _write(entries: list[str]) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, ";".join(entries))
    # Explorer, which starts new terminals, rereads the environment only when told to.
    ctypes.windll.user32.SendMessageTimeoutW(
        HWND(_HWND_BROADCAST), _WM_SETTINGCHANGE, None, "Environment", _SMTO_ABORTIFHUNG, 2000, None
    )

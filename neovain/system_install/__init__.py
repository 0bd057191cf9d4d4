"""What install.sh and install.ps1 run. No dependency is installed yet, so it imports none."""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from neovain import __version__, system
from neovain.messages.errors import UsageError
from neovain.nvim.find import MINIMUM, private_folder
from neovain.nvim.installed import dotted, first_usable
from neovain.references.servers import typescript
from neovain.system.signals import stop_on_signals
from neovain.system_install import environment, launcher
from neovain.system_install.questions import Question

if sys.platform == "win32":
    from neovain.system_install import path_windows as search_path
else:
    from neovain.system_install import path_unix as search_path


def main(source: str, arguments: list[str]) -> int:
    """Run the installer. `source` is the checkout or wheel that this module comes from."""
    parser = argparse.ArgumentParser(
        prog="install",
        description="Install or upgrade neovain for this user.",
        epilog="Variables: NEOVAIN_SOURCE, NEOVAIN_VERSION, NEOVAIN_INSTALL_NVIM, "
        "NEOVAIN_INSTALL_TYPESCRIPT and NEOVAIN_ADD_TO_PATH. See docs/install.md.",
    )
    parser.add_argument("--uninstall", action="store_true", help="remove neovain instead")
    options = parser.parse_args(arguments)
    system.prepare_streams()
    stop_on_signals()
    home = Path(private_folder()).with_name("app")
    command = Path.home() / ".local" / "bin" / launcher.NAME
    try:
        if options.uninstall:
            _uninstall(home, command)
        else:
            _install(source, home, command)
    except (UsageError, OSError) as error:
        print(f"neovain: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nneovain: interrupted", file=sys.stderr)
        return 130
    return 0


def _install(source: str, home: Path, command: Path) -> None:
    fetch_neovim, add_to_path = Question("NEOVAIN_INSTALL_NVIM"), Question("NEOVAIN_ADD_TO_PATH")
    fetch_typescript = Question("NEOVAIN_INSTALL_TYPESCRIPT")
    _check_version(source)
    if os.path.lexists(command) and not launcher.leads_into(command, home):
        message = f"{command} was not put there by this installer"
        raise UsageError("folder_in_use", message, "remove it, then run this again")
    has_neovim = bool(first_usable())
    needs = f"neovain needs Neovim {dotted(MINIMUM)} or newer"
    fetches = not has_neovim and fetch_neovim.ask(f"{needs}. Fetch a copy into {private_folder()}?")
    fetches_typescript = _wants_typescript(fetch_typescript)
    is_on_path = _is_on_path(command.parent)
    adds = not is_on_path and add_to_path.ask(f"Add {command.parent} to your PATH?")

    print(f"installing neovain {__version__}", flush=True)
    with _only_installer(home):
        try:
            program = environment.build(source, home)
            if fetches:
                environment.run("fetching Neovim", program, "setup")
            findings = _try_out(program, can_edit=has_neovim or fetches)
            launcher.point(command, program)  # until here, the old install is untouched
        finally:
            for folder in home.iterdir():
                if not launcher.leads_into(command, folder):
                    shutil.rmtree(folder, ignore_errors=True)

    print(f"installed {command}")
    if fetches_typescript:
        _fetch_typescript(command)
    if adds:
        print(f"added it to PATH in {search_path.add(command.parent)}; open a new terminal")
    elif not is_on_path:
        print(f"note: add {command.parent} to PATH, or rerun with NEOVAIN_ADD_TO_PATH=yes")
    if not (has_neovim or fetches):
        print(f"note: {needs}; `neovain setup` fetches one")
    if "needs attention" in findings:
        print("note: a host's entries need attention; `neovain doctor` says what to do")
    else:
        print("to connect an agent: `neovain install` lists the hosts")


def _wants_typescript(question: Question) -> bool:
    """Only those who have npm are asked, as the fetch needs it."""
    if any(typescript.native_programs(os.get_exec_path())):
        return False
    text = "Refactoring TypeScript and JavaScript needs TypeScript 7 (35 MB). Fetch a copy?"
    return bool(question.preset or shutil.which("npm")) and question.ask(text)


def _fetch_typescript(command: Path) -> None:
    """The install works without it."""
    try:
        environment.run("fetching TypeScript", command, "setup", "typescript")
    except UsageError:
        print("note: TypeScript was not fetched; `neovain setup typescript` tries again")


def _try_out(program: Path, can_edit: bool) -> str:
    # Not by doctor's exit code: an upgrade itself puts the hosts' entries out of date.
    check, proof = ("doctor", "edits work") if can_edit else ("--version", None)
    return environment.run("trying the new install", program, check, proof=proof)


def _uninstall(home: Path, command: Path) -> None:
    with _only_installer(home):
        if launcher.leads_into(command, home):
            _leave_hosts(command)
            command.unlink()
            print(f"removed {command}")
        search_path.remove()
        shutil.rmtree(home)
    for fetched in map(Path, [private_folder(), typescript.own_folder()]):
        if fetched.exists():
            shutil.rmtree(fetched)
        fetched.with_name(f".{fetched.name}.lock").unlink(missing_ok=True)
    with suppress(OSError):  # on Windows the journal is there too
        home.parent.rmdir()
    print("neovain is uninstalled")


def _leave_hosts(command: Path) -> None:
    """Otherwise they would call a missing program before every tool call."""
    try:
        environment.run("finding the hosts", command, "install", "--help")
    except (UsageError, OSError):  # a broken install must still be removable
        print("note: neovain does not run, so its entries in any host's settings stay")
        return
    print(environment.run("leaving the hosts", command, "install", "--uninstall", "--all"), end="")


def _check_version(source: str) -> None:
    """With a git source, the script has checked the version out."""
    wanted = os.environ.get("NEOVAIN_VERSION", "")
    if source.endswith(".whl") and wanted.removeprefix("v") not in ("", __version__):
        message = f"the wheel holds neovain {__version__}, but NEOVAIN_VERSION is {wanted}"
        raise UsageError("bad_value", message)


def _is_on_path(folder: Path) -> bool:
    return folder in map(Path, os.environ.get("PATH", "").split(os.pathsep))


@contextmanager
def _only_installer(home: Path) -> Iterator[None]:
    """Two at once would clear away each other's work."""
    home.mkdir(parents=True, exist_ok=True)
    descriptor = system.open_path(str(home.resolve()), os.O_RDONLY)
    try:
        if not system.try_lock(descriptor):
            raise UsageError("locked", "another installer is running", "wait for it to finish")
        yield
    finally:
        system.release(descriptor)

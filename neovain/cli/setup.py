"""`neovain setup`, and the offer to run it when an edit finds no Neovim."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import click

from neovain.messages.errors import UsageError
from neovain.nvim.download import DEFAULT_SERIES, MACHINE, VERSIONS, Progress, conda, release
from neovain.nvim.download.fetch import fetch, fetched
from neovain.nvim.find import MINIMUM, private_folder
from neovain.nvim.installed import InstalledNvim, dotted, first_usable
from neovain.system_install.questions import Question


@click.command("setup")
@click.argument("program", type=click.Choice(["neovim", "typescript"]), default="neovim")
@click.option("--force", is_flag=True, help="Fetch even if a usable one is there.")
@click.option(
    "--version",
    "series",
    type=click.Choice(list(VERSIONS)),
    help=f"Fetch this series of Neovim instead of {DEFAULT_SERIES}.",
)
@click.option(
    "--into",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="Install in DIR instead of your data folder.",
)
def command(program: str, force: bool, series: str | None, into: Path | None) -> None:
    """Fetch a private copy of Neovim or TypeScript, unless a usable one is there."""
    if program == "typescript":
        from neovain.cli.setup_typescript import set_up

        if series:
            raise UsageError("bad_value", "--version is only for Neovim")
        set_up(into, force=force)
        return
    any_will_do = not (series or into)
    folder, series = into or Path(private_folder()), series or DEFAULT_SERIES
    if not force and (present := _usable() if any_will_do else fetched(folder, series)):
        click.echo(f"{present} is ready; nothing to fetch")
        return
    nvim = _fetch_with_progress(folder, series, force=force)
    click.echo(f"installed {nvim}")
    in_use = first_usable()
    if not in_use or Path(in_use.program).resolve() != Path(nvim.program):
        click.echo("note: edits use this copy only when NEOVAIN_NVIM names it")


def offer_install() -> bool:
    """Fetch Neovim if the user agrees, and return whether one is now there. Uses only stderr."""
    folder = Path(private_folder())
    if not _user_agrees(folder):
        return False
    click.echo(f"installed {_fetch_with_progress(folder, DEFAULT_SERIES)}", err=True)
    return True


def _usable() -> InstalledNvim | None:
    nvim = first_usable()
    if not nvim and (chosen := os.environ.get("NEOVAIN_NVIM")):
        raise UsageError(
            "no_nvim",
            f"NEOVAIN_NVIM names {chosen}, which is not Neovim {dotted(MINIMUM)} or newer",
            "correct it, or unset it and run `neovain setup` again",
        )
    return nvim


def _user_agrees(folder: Path) -> bool:
    if answer := Question("NEOVAIN_INSTALL_NVIM").preset:
        return answer == "yes"
    if not (os.isatty(0) and os.isatty(2)):
        return False
    question = f"neovain needs Neovim {dotted(MINIMUM)} or newer. Fetch a copy into {folder}?"
    with redirect_stdout(sys.stderr):  # some Click versions end the prompt on stdout
        return click.confirm(question, default=True, err=True)


def _fetch_with_progress(folder: Path, series: str, *, force: bool = False) -> InstalledNvim:
    source = conda.stage if MACHINE == "Linux x86_64" else release.stage
    with _progress_bar(f"fetching Neovim {VERSIONS[series]}") as progress:
        return fetch(folder, series, source, progress, force=force)


@contextmanager
def _progress_bar(title: str) -> Iterator[Progress]:
    if not os.isatty(2):
        click.echo(title, err=True)
        yield lambda received, expected: None
        return

    from rich import progress
    from rich.console import Console

    columns = title, progress.BarColumn(), progress.DownloadColumn()
    with progress.Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task(title, total=None)
        yield lambda received, expected: bar.update(task, completed=received, total=expected)

"""`neovain doctor`: what is present, what is missing and what to do about it."""

import os
import platform
import tempfile
from contextlib import closing, suppress

import click

from neovain import __version__
from neovain.editor import finding
from neovain.editor.buffers import Editor
from neovain.editor.connection import EditorConnection
from neovain.engine.edit import probe
from neovain.hosts.hooks.notes import PAUSES
from neovain.hosts.install import health
from neovain.messages.errors import NeovainError
from neovain.nvim.installed import dotted
from neovain.references.languages import server_specs
from neovain.references.servers.probe import probe_server
from neovain.request import Cancellation
from neovain.store import journal
from neovain.store.paths import nearest_existing
from neovain.store.projects import project_of
from neovain.syntax.languages import language_named
from neovain.system.deadline import Deadline

_PLUGIN_MINIMUM = (0, 10)
_SERVER_SECONDS = 10
_VARIABLES = [
    "NEOVAIN_NVIM",
    "NEOVAIN_INSTALL_NVIM",
    "NEOVAIN_EX_ONLY",
    "NEOVAIN_REFERENCES",
    "NEOVAIN_SAFE",
    "NEOVAIN_WORKSPACE",
    "NEOVAIN_ALLOW_SHELL",
]


@click.command("doctor")
@click.pass_context
def command(context: click.Context) -> None:
    """Check the language servers, edits, undo, the editor and each host; say what is missing."""
    click.echo(f"neovain {__version__} on Python {platform.python_version()}")
    for name in _VARIABLES:
        if value := os.environ.get(name):
            click.echo(f"{name}={value}")
    servers_work = _check_servers()
    edits_work, undo_works = _check_edits(), _check_journal()
    click.echo(f"editor: {_editor()}")
    hosts_work = _check_hosts()
    context.exit(2 if not edits_work else 0 if undo_works and hosts_work and servers_work else 1)


def _check_servers() -> bool:
    """Lacking one is no fault, but having one that does not work is."""
    root = project_of(os.getcwd())
    present, others, all_work = [], [], True
    for family, spec in server_specs().items():
        languages = ", ".join(language_named(family).family)
        if not (program := spec.program(root)):
            others.append(f"  no {spec.name} for {languages}: {spec.how_to_get}")
            continue
        try:
            with Deadline(_SERVER_SECONDS, Cancellation()).enforced():
                present.append(f"{spec.name} {probe_server(spec, program, root) or ''}".rstrip())
        except NeovainError as error:
            others.append(f"  {program} does not work: {error.message}; {spec.how_to_get}")
            all_work = False
    click.echo("\n".join([f"language servers: {', '.join(present) or 'none'}", *others]))
    return all_work


def _check_edits() -> bool:
    try:
        nvim = probe()
    except NeovainError as error:
        click.echo(f"edits do not work: {error}")
        return False
    click.echo(f"Neovim {nvim.version} at {nvim.program}")
    click.echo(f"kernel confinement: {'on' if nvim.confined_by_kernel else 'not available here'}")
    click.echo("edits work")
    is_new_enough = tuple(map(int, nvim.version.split("."))) >= _PLUGIN_MINIMUM
    verdict = "new enough" if is_new_enough else f"too old; it needs {dotted(_PLUGIN_MINIMUM)}"
    click.echo(f"plugin: this Neovim is {verdict}")
    return True


def _check_journal() -> bool:
    places = journal.own_places()
    if place := next(filter(_takes_entries, places), None):
        click.echo(f"undo: the journal in {place} is writable")
    else:
        click.echo(f"undo does not work: make {' or '.join(places)} writable, with mode 700")
    return bool(place)


def _takes_entries(place: str) -> bool:
    """By writing a file that leaves no trace, since a sandbox can refuse what the modes allow."""
    if os.path.lexists(place) and place not in journal.places():  # it is not private
        return False
    nearest = nearest_existing(os.path.join(place, "pending"))
    with suppress(OSError), tempfile.TemporaryFile(dir=nearest):
        return True
    return False


def _editor() -> str:
    """Having none is no fault."""
    for address in finding.serving(os.environ.get("NVIM", ""), os.getcwd()):
        try:
            with closing(EditorConnection(address, Cancellation())) as link:
                return f"in reach at {address}, in the {Editor(link, os.getcwd()).tier} tier"
        except NeovainError as error:
            return f"at {address}, but {error.message}"
        except OSError:  # one that was killed leaves its registration
            continue
    return "none in reach of this folder; open one here with the plugin"


def _check_hosts() -> bool:
    try:
        checked = [(each, health.problems(each)) for each in health.installs()]
        pauses = PAUSES.over(os.getcwd())
    except (NeovainError, OSError) as error:
        click.echo(f"hosts cannot be checked: {error}")
        return False
    for (host, place, _), problems in checked:
        click.echo(f"{host} in {place.folder}: {'needs attention' if problems else 'ok'}")
        repair = f"run `neovain install {host}{' --project` there' if place.is_project else '`'}"
        if problems:
            click.echo("\n".join(f"  {line}" for line in [*problems, repair]))
    if pauses:
        click.echo(f"agents are paused in {pauses[-1].project} until `neovain resume`")
    elif not checked:
        click.echo("hosts: none installed; `neovain install` lists them")
    return not any(problems for _, problems in checked)

"""`neovain install`."""

import os
import shutil
import sys

import click

from neovain.cli import shared
from neovain.cli.output import write
from neovain.hosts import NAMES, host_named
from neovain.hosts.host import Host, InstallPlace
from neovain.hosts.install import health, records, writing
from neovain.hosts.program import this_program
from neovain.store.projects import project_of


@click.command(epilog=f"Hosts: {', '.join(NAMES)}")
@click.argument("name", metavar="[HOST]", required=False, type=click.Choice(NAMES))
@click.option("--project", is_flag=True, help="For this project only, in its own files.")
@shared.dry_run
@click.option("--uninstall", is_flag=True, help="Take it all out again.")
@click.option("--all", "everywhere", is_flag=True, help="With --uninstall: every host and project.")
def command(
    name: str | None, project: bool, dry_run: bool, uninstall: bool, everywhere: bool
) -> None:
    """Give an agent neovain's tools, instructions and hooks. With no HOST, list the hosts."""
    if everywhere:
        if name or project or not uninstall:
            raise click.UsageError("--all goes with --uninstall, and with no HOST or --project")
        _uninstall_all(dry_run)
    elif name:
        host = host_named(name)
        place = host.place(this_program(), _project() if project else None)
        _change(host, place, uninstall, dry_run)
    elif dry_run or uninstall:
        raise click.UsageError(f"name a host: {', '.join(NAMES)}")
    else:
        _say(*[_standing(host_named(each)) for each in NAMES])


def _project() -> str:
    project = project_of(os.getcwd())
    if project == os.path.realpath(os.path.expanduser("~")):  # its files are the user's own
        raise click.UsageError("the home folder is not a project; leave out --project")
    return project


def _uninstall_all(dry_run: bool) -> None:
    """Hosts that run another copy of neovain keep it."""
    program = os.path.realpath(this_program())
    ours = [each for each in health.installs() if os.path.realpath(each.place.program) == program]
    for each in ours:
        _change(host_named(each.host), each.place, uninstall=True, dry_run=dry_run)
    if not ours:
        _say("no host runs this neovain")


def _change(host: Host, place: InstallPlace, uninstall: bool, dry_run: bool) -> None:
    changes = writing.install(host, place, is_removal=uninstall, dry_run=dry_run)
    if not changes:
        _say(f"{host.title}: {'nothing to remove' if uninstall else 'up to date'}")
    elif dry_run:
        _say("".join(change.diff() for change in changes) + "(dry run, not written)")
    else:
        advice = [f"restart {host.title}"] if uninstall else host.advice(place)
        _say(*[f"{change.status} {change.path}" for change in changes])
        _say("left for you to do:", *[f"- {each}" for each in advice])


def _standing(host: Host) -> str:
    mine = host.place(this_program())
    places = {"": mine, " for this project": host.place(mine.program, project_of(os.getcwd()))}
    states = [
        f"installed{scope}" + (", but see `neovain doctor`" if health.problems(found) else "")
        for scope, place in places.items()
        if (found := records.read().find(host.name, place))
    ]
    otherwise = "found, not installed" if _is_found(host, mine) else "not found"
    return f"{host.name:<12} {host.title:<17} {'; '.join(states) or otherwise}"


def _is_found(host: Host, place: InstallPlace) -> bool:
    return bool(shutil.which(host.command)) or place.folder.is_dir()


def _say(*lines: str) -> None:
    write(sys.stdout, "".join(f"{line}\n" for line in lines))

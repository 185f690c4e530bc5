"""What Tomville has put on this machine, and how each part is taken away."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.apps.browser import chromium, driver
from tomville.apps.browser.places import Places
from tomville.apps.install.installation import Installation
from tomville.apps.install.installer import Installer
from tomville.apps.setup import hooks, launcher
from tomville.apps.setup.changes import Wishes
from tomville.base import background
from tomville.base.errors import Problem, describe
from tomville.base.paths import Ville, config_dir, data_home, state_home
from tomville.hosts.seats import all_seats
from tomville.runtimes import by_hand

_COMMANDS = ("tmv", "tomville")


class Trace(NamedTuple):
    what: str
    where: str
    # None for one that is left, and then `what` says why.
    remove: Callable[[], object] | None = None


def in_agent_clis(ctx: Context) -> Iterator[Trace]:
    for file in hooks.files_ever_hooked(ctx):
        try:
            change = hooks.removal(file, keeps_file=not file.match(hooks.LOCAL))
        except (Problem, OSError) as error:
            cause = error.message if isinstance(error, Problem) else describe(error)
            yield Trace(f"Hooks there, if any, which now do nothing. {cause}", str(file))
        else:
            if change.state == "removed":
                yield Trace("Tomville's hooks in", str(file), change.apply)
    for change in launcher.remove(ctx, Wishes(True, "codex", "", "", "")):
        if change.state == "removed":
            yield Trace("Codex's launcher", change.detail, change.apply)


def at_work(villes: list[Ville]) -> Iterator[Trace]:
    """The scripts come first, since a hook would start a keeper again."""
    if by_hand.folder().exists():
        yield Trace("The shared hook script", str(by_hand.folder()), partial(_delete, by_hand.folder()))
    for seats in sorted(state_home().glob("villes/*/seats")):
        if scripts := [*seats.glob("*/hook"), *seats.glob("*/bin")]:
            yield Trace("The agents' hook scripts in", str(seats), partial(_delete, *scripts))
    for ville in villes:
        if background.keeper_runs(ville):
            yield Trace("The running keeper of", str(ville.root), partial(background.stop_keeper, ville))
        if browser := chromium.running(Places(ville)):
            yield Trace("The running browser of", str(ville.root), partial(_stop_browser, ville, browser))
        if names := [seat.name for seat in all_seats(ville) if seat.is_alive()]:
            yield Trace(f"Running agents ({', '.join(names)}), which lose `tmv`, in", str(ville.root))


def of_owner(*, purge: bool) -> Iterator[Trace]:
    contents = {
        config_dir(): "Your settings, pets, themes and secrets",
        state_home(): "Each ville's mode, confirmed settings, links and browser logins",
    }
    for folder, what in contents.items():
        if os.path.lexists(folder):
            yield Trace(what, str(folder), partial(_purge, folder) if purge else None)
    if any((worktrees := data_home() / "worktrees").glob("*/*")):
        yield Trace("The agents' worktrees, which may hold unmerged work", str(worktrees))


def of_program(installed: Installation) -> Iterator[Trace]:
    environment, checkout = installed.environment, installed.home_checkout
    if checkout:
        yield Trace("The checkout, which is yours to delete", str(checkout))
    elif installed.has_own_environment:
        yield Trace("The program", str(environment), partial(_delete_environment, environment))
    else:
        yield Trace("The package tomville-office in", str(environment), Installer(installed).uninstall)
    ours = [folder / "bin" / name for folder in (environment, by_hand.folder()) for name in _COMMANDS]
    targets = {path.resolve() for path in [*ours, *([checkout / "tmv"] if checkout else [])]}
    folders = (Path.home() / ".local/bin", Path(sys.argv[0]).parent, *map(Path, os.get_exec_path()))
    for link in dict.fromkeys(folder.resolve() / name for folder in folders for name in _COMMANDS):
        if os.path.islink(link) and Path(os.path.realpath(link)) in targets:
            yield Trace("The link", str(link), partial(_delete, link))


def _stop_browser(ville: Ville, browser: chromium.Chromium) -> None:
    chromium.stop(browser)
    driver.end_sessions(Places(ville))


def _delete(*paths: Path) -> None:
    """Never what a link leads to."""
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _purge(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
        return
    # XDG's variables may make this the folder of the worktrees and of the program too.
    spared = (data_home().resolve() / "worktrees", Path(sys.prefix).resolve())
    _delete(*(path for path in folder.resolve().glob("*") if path not in spared))
    with suppress(OSError):
        folder.rmdir()


def _delete_environment(environment: Path) -> None:
    _delete(environment)
    with suppress(OSError):
        data_home().rmdir()

"""The wrapper that lets herdr detect npm's Codex."""

import os
import shutil
from functools import partial
from pathlib import Path

from tomville.actions.context import Context
from tomville.apps.setup.changes import Change, Wishes
from tomville.apps.team import plan
from tomville.base.errors import Problem, WrongUsage
from tomville.base.files import write_atomically
from tomville.runtimes import launchers

_NEW_PANE = "A shell that has run codex remembers the old one: run `hash -r` there, or use a new pane."
PATH_FIX = 'add export PATH="$HOME/.local/bin:$PATH" to your shell\'s profile'


def install(ctx: Context, wishes: Wishes) -> list[Change]:
    _check_kind(wishes.kind)
    file, backup, found = launchers.wrapper_file(), launchers.backup_file(), shutil.which("codex")
    if found and not launchers.is_script(Path(found)):
        return [Change("unchanged", f"{found} is a native program already")]
    content = launchers.wrapper()
    is_in_the_way = os.path.lexists(file) and not launchers.is_ours(file)
    if launchers.is_ours(file) and file.read_bytes() == content:
        return [Change("unchanged", str(file), advice=_path_advice())]
    if is_in_the_way and os.path.lexists(backup):
        raise Problem(
            "backup_exists", f"{file} would be kept as {backup}, which exists. Move one of them away."
        )
    detail = f"{file}, keeping the one that was there as {backup.name}" if is_in_the_way else str(file)
    if not (wishes.yes or ctx.dry_run):
        if not ctx.dialogue.can_ask:
            raise WrongUsage(f"This would write {detail}. There is no terminal to ask in, so add --yes.")
        if not ctx.dialogue.confirm(f"Write {detail}?", default=False):
            return [Change("skipped", str(file))]
    advice = f"{_path_advice()}\n{_NEW_PANE}".strip()
    return [Change("written", detail, partial(_write, content, backs_up=is_in_the_way), advice)]


def remove(_: Context, wishes: Wishes) -> list[Change]:
    _check_kind(wishes.kind)
    file, backup = launchers.wrapper_file(), launchers.backup_file()
    if not launchers.is_ours(file):
        return [Change("unchanged", f"Tomville has no wrapper at {file}")]
    if os.path.lexists(backup):
        detail = f"{file}, putting {backup.name} back in its place"
        return [Change("removed", detail, partial(backup.replace, file), _NEW_PANE)]
    return [Change("removed", str(file), file.unlink, _NEW_PANE)]


def _check_kind(kind: str) -> None:
    if not kind:
        raise WrongUsage("Name the agent CLI: tmv setup launcher codex")
    plan.check_kind(kind)
    if kind != "codex":
        raise Problem(
            "unsupported_launcher",
            f"Finding the binary behind {kind}'s launcher is unsupported: Tomville knows only npm's Codex, "
            "and does not guess. Put the native program first on PATH yourself.",
        )


def _path_advice() -> str:
    home = launchers.wrapper_file().parent
    for folder in map(Path, os.get_exec_path()):
        if folder.resolve() == home.resolve():
            return ""
        if (folder / "codex").exists():
            break
    return f"{home} must come first on PATH: {PATH_FIX}."


def _write(content: bytes, *, backs_up: bool) -> None:
    file = launchers.wrapper_file()
    if backs_up:
        # Moved, not copied: it may be npm's link, and writing through that would replace npm's launcher.
        file.rename(launchers.backup_file())
    write_atomically(file, content, 0o777)

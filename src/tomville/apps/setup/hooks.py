"""The hooks through which a Claude Code that was started by hand joins the ville."""

import os
import shlex
from contextlib import suppress
from functools import partial
from pathlib import Path

from tomville.actions.context import Context
from tomville.apps.setup.changes import Change, Wishes
from tomville.apps.setup.claude_settings import ClaudeSettings
from tomville.base.errors import Problem
from tomville.base.excluding import exclude_locally
from tomville.base.files import read_record, write_atomically, write_record
from tomville.runtimes import by_hand

LOCAL = ".claude/settings.local.json"


def install(ctx: Context, wishes: Wishes) -> list[Change]:
    if not wishes.claude_settings:
        ctx.require_ville()
    settings = ClaudeSettings(_file(ctx, wishes))
    changes = [] if by_hand.is_furnished() else [Change("written", str(by_hand.folder()), by_hand.furnish)]
    if settings.ours == by_hand.hooks():
        return [*changes, Change("unchanged", str(settings.path))]
    content = settings.as_bytes(settings.with_hooks(by_hand.hooks()))
    advice = "A Claude Code that you start here by hand now joins the ville."
    return [
        *changes,
        Change("written", str(settings.path), partial(_write, ctx, settings.path, content), advice),
    ]


def remove(ctx: Context, wishes: Wishes) -> list[Change]:
    """The shared script stays, since other projects may be using it."""
    file = _file(ctx, wishes)
    advice = "\n".join(
        f"{path} has Tomville's hooks too. To remove those: {command_for(ctx, path)} --remove"
        for path in files_that_claude_reads(ctx)
        if path.resolve() != file.resolve() and _has_ours(path)
    )
    return [removal(file, keeps_file=bool(wishes.claude_settings))._replace(advice=advice)]


def removal(file: Path, *, keeps_file: bool) -> Change:
    settings = ClaudeSettings(file)
    if not settings.ours:
        return Change("unchanged", f"{file} has none")
    rest = settings.with_hooks({})
    if rest or keeps_file or file.is_symlink():
        return Change("removed", str(file), partial(write_atomically, file, settings.as_bytes(rest)))
    return Change("removed", str(file), partial(_delete, file))


def files_ever_hooked(ctx: Context) -> list[Path]:
    """In any project, for `tmv uninstall`."""
    files = [*map(Path, read_record(_hooked_record())), *files_that_claude_reads(ctx)]
    return list({os.path.realpath(file): file for file in files}.values())


def files_that_claude_reads(ctx: Context) -> list[Path]:
    users = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "settings.json"
    return list(dict.fromkeys([ctx.ville.root / LOCAL, ctx.ville.root / ".claude/settings.json", users]))


def command_for(ctx: Context, path: Path) -> str:
    option = "" if path == ctx.ville.root / LOCAL else f" --claude-settings {shlex.quote(str(path))}"
    return f"tmv setup hooks{option}"


def _file(ctx: Context, wishes: Wishes) -> Path:
    if wishes.claude_settings:
        return Path(os.path.expanduser(wishes.claude_settings)).absolute()
    path = ctx.ville.root / LOCAL
    if not ctx.ville.holds(path):
        raise Problem(
            "outside_project",
            f"{path} leads out of the project, to {path.resolve()}. To write there, name that file with "
            "--claude-settings.",
        )
    return path


def _has_ours(path: Path) -> bool:
    with suppress(Problem, OSError):
        return bool(ClaudeSettings(path).ours)
    return False


def _write(ctx: Context, path: Path, content: bytes) -> None:
    if path == ctx.ville.root / LOCAL:
        # A clone has ville.toml already, so `tmv new` has not done this there.
        exclude_locally(ctx.ville, (f"/{LOCAL}",))
    write_record(_hooked_record(), read_record(_hooked_record()) | {str(path): True})
    write_atomically(path, content)


def _hooked_record() -> Path:
    return by_hand.folder() / "hooked.json"


def _delete(path: Path) -> None:
    path.unlink()
    # It stays if it holds anything else.
    with suppress(OSError):
        path.parent.rmdir()

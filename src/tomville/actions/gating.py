"""Which apps each caller has: the ville's, narrowed by its SOUL.md. Messaging is always on."""

from collections.abc import Iterable
from contextlib import suppress

from tomville.actions.context import Context
from tomville.base.errors import Problem
from tomville.base.names import is_name

# Each command word that can be turned off, and its app.
APP_OF = {"task": "tasks", "board": "tasks", "doc": "docs"} | {
    word: word for word in ("calendar", "email", "browser", "skills")
}
APPS = tuple(dict.fromkeys(APP_OF.values()))


def apps_of_ville(ctx: Context) -> list[str]:
    return [app for app in APPS if ctx.settings[f"apps.{app}"]]


def apps_of(ctx: Context, name: str) -> list[str]:
    # A guest is told its soul too, if it has one.
    if name == ctx.owner or not is_name(name):
        return apps_of_ville(ctx)
    from tomville.config.souls import read_soul

    own = read_soul(ctx.ville, name, remember=not ctx.dry_run).apps
    return [app for app in apps_of_ville(ctx) if own is None or app in own]


def is_offered(command: str, apps: Iterable[str]) -> bool:
    """Whether one who has these apps has the command."""
    return APP_OF.get(command.partition(" ")[0]) in (None, *apps)


def hidden_commands(ctx: Context) -> set[str]:
    """For help and schemas, which must work beside a broken file."""
    with suppress(Problem):
        apps = apps_of(ctx, ctx.caller)
        return {word for word, app in APP_OF.items() if app not in apps}
    return set()


def check(ctx: Context, command: str) -> None:
    app = APP_OF.get(command.partition(" ")[0])
    if not app or app in apps_of(ctx, ctx.caller):
        return
    if app in apps_of_ville(ctx):
        cause = f"{ctx.caller} does not have the app `{app}`: `apps` in its SOUL.md leaves it out."
    else:
        cause = f"The app `{app}` is off in this ville. The owner can run: tmv config set apps.{app} true"
    raise Problem("app_off", cause)

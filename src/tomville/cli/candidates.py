"""The names that a parameter can take, for tab completion. Each app is loaded only when it is asked."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tomville.actions import callers, registry
from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.boards.words import COLUMNS, PRIORITIES
from tomville.cli.options import SETTING_OF
from tomville.config.declared import SETTINGS, declaration

# Each word, and what it stands for.
Words = dict[str, str]

_MOST_TASKS = 200


class Place(NamedTuple):
    # Empty for the office.
    command: str
    param: str
    # The command's arguments before this one, and what there is of this one.
    earlier: list[str]
    word: str


Lister = Callable[[Context, Place], Words | None]


def at(ctx: Context, place: Place) -> Words | None:
    """None stands for a file's name."""
    scopes = (place.command, place.command.partition(" ")[0], "*")
    lister = next(filter(None, (LISTERS.get(f"{scope}:{place.param}") for scope in scopes)), None)
    if not lister and place.param in SETTING_OF and place.command in ("", "new", "setup", "web"):
        return _values_of(ctx, SETTING_OF[place.param], place)
    return lister(ctx, place) if lister else {}


def _bare(names: Iterable[object]) -> Words:
    return dict.fromkeys(map(str, names), "")


def _agents(ctx: Context, _: Place) -> Words:
    return _bare(callers.members(ctx))


def _agents_anywhere(ctx: Context, place: Place) -> Words:
    from tomville.apps.agents import elsewhere

    links = elsewhere.links(ctx) if ctx.settings.machines else []
    return _agents(ctx, place) | _bare(agent["name"] for link in links for agent in elsewhere.team_of(link))


def _addresses(ctx: Context, place: Place) -> Words:
    channels = [channel["address"] for channel in perform(ctx, "channel list")]
    return _agents_anywhere(ctx, place) | _bare([*channels, *([] if ctx.by_owner else [ctx.owner])])


def _machines(ctx: Context, _: Place) -> Words:
    return {name: machine.destination for name, machine in ctx.settings.machines.items()}


def _tasks(ctx: Context, _: Place) -> Words:
    from tomville.apps.tasks import board

    # In a shell, the # of an issue would start a comment.
    return {card["id"].removeprefix("#"): card["title"] for card in board.open_cards(ctx.store, _MOST_TASKS)}


def _requests(ctx: Context, _: Place) -> Words:
    return {each["id"]: f"{each['agent']}: {each['tool']}" for each in perform(ctx, "request list")}


def _pets(*_: object) -> Words:
    from tomville.apps.pets.shelf import wardrobe

    return _bare(wardrobe().names())


def _themes(*_: object) -> Words:
    from tomville.art.themes import theme_names

    return _bare(theme_names())


def _agents_pets(ctx: Context, place: Place) -> Words:
    agent, equals, _ = place.word.partition("=")
    if equals:
        return _bare(f"{agent}={pet}" for pet in _pets())
    return _bare(f"{name}=" for name in callers.members(ctx))


def _settings(ctx: Context, _: Place) -> Words:
    found: Words = {}
    for key, setting in SETTINGS.items():
        names = ctx.settings.machines if key.startswith("machines.") else ctx.settings.agents
        found |= {key.replace("*", name): setting.meaning for name in (names if "*" in key else [""])}
    return found


def _values_of(ctx: Context, key: str, place: Place) -> Words:
    setting = declaration(key)
    if lister := _SETTINGS_LISTERS.get(key.rpartition(".")[2]):
        return lister(ctx, place) or {}
    if setting and isinstance(setting.default, bool):
        return _bare(("true", "false"))
    return _bare(setting.choices if setting else ())


def _setup_parts(*_: object) -> Words:
    from tomville.apps.setup.actions import PARTS

    return _bare(PARTS)


_SETTINGS_LISTERS: dict[str, Lister] = {
    "theme": _themes,
    "sprite": _pets,
    "lead": _agents,
    "source": lambda *_: _bare(("github", "tasks-md", "local")),
}

# Each place is `COMMAND:PARAMETER`, with a group or `*` for several commands. The narrowest counts.
_PLACES: dict[Lister, str] = {
    _agents: "*:as, *:agent, *:agents, up:name, down:name, run:name, screen:name, remove:name, "
    "claude:name, codex:name, create:reports_to, avatar:who, telegram:senders",
    _agents_anywhere: "open:name",
    _addresses: "*:target",
    _machines: "*:machine, machine remove:name",
    _tasks: "task:id, task:dep, task:depends, board:task, report:card",
    _requests: "request:id",
    _pets: "pets:name, pets:pet, pets:from",
    _agents_pets: "*:pet",
    _themes: "theme:name",
    _settings: "config:key",
    _setup_parts: "setup:part",
    lambda ctx, place: _values_of(ctx, place.earlier[0], place): "config:value",
    lambda *_: _bare((*COLUMNS, "blocked")): "task:column",
    lambda *_: _bare(PRIORITIES): "task:priority",
    lambda *_: _bare(registry.COMMANDS): "schema:command",
    # These take a name that is new, or no agent of the team.
    lambda *_: {}: "new:agent, pets new:name, pets import:name, skills:agent",
    lambda *_: None: "*:project, *:config, *:file, *:claude_settings, *:diff_file, *:tls_cert, *:tls_key, "
    "*:ca_file, *:out, *:chromium, doc:path, doc:dir, pets:sheet, pets:source, update:from",
}
LISTERS = {place: lister for lister, places in _PLACES.items() for place in places.split(", ")}

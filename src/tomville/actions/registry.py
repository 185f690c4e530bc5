"""The list of apps. It holds only names, so that a command loads nothing but its own module."""

from importlib import import_module
from typing import Any, NamedTuple

from tomville.actions.declare import Action
from tomville.base.errors import WrongUsage
from tomville.base.text import suggestion


class App(NamedTuple):
    package: str
    # Its heading in `tmv --help`.
    heading: str
    # Each command's first word, and the app's module that declares its actions.
    commands: dict[str, str]
    # Numbered across all apps. A released one is never edited: add the next.
    migrations: tuple[str, ...] = ()


APPS = (
    App(
        "team",
        "Your team",
        {
            "new": "new",
            "up": "up",
            "down": "down",
            "run": "run",
            "claude": "run",
            "codex": "run",
            "open": "jump",
            "screen": "screen",
        },
    ),
    App("identity", "Your team", {"create": "create", "remove": "remove", "org-chart": "chart"}),
    App("setup", "Your team", {"setup": "actions"}),
    App("machines", "Your team", {"machine": "actions"}, ("011_machines.sql",)),
    App("agents", "", {}, ("002_agents.sql",)),
    App("overview", "Look", {"status": "status", "brief": "brief", "recap": "recap", "doctor": "doctor"}),
    App("web", "Look", {"web": "actions"}),
    App("requests", "Answer", {"request": "actions", "mode": "mode"}, ("005_requests.sql",)),
    App("telegram", "Answer", {"telegram": "actions", "reply": "reply"}, ("006_telegram.sql",)),
    App("tasks", "Work together", {"task": "actions"}, ("003_tasks.sql",)),
    App("board", "Work together", {"board": "actions", "watch": "watch"}),
    App(
        "messages",
        "Work together",
        {
            "send": "send",
            "inbox": "read",
            "conversation": "read",
            "conversations": "read",
            "channel": "channels",
        },
        ("004_messages.sql",),
    ),
    App("docs", "Work together", {"doc": "actions"}, ("007_docs.sql",)),
    App(
        "calendar",
        "Work together",
        {"calendar": "actions", "scheduler": "scheduler", "scheduled": "scheduled"},
        ("008_calendar.sql",),
    ),
    App("email", "Reach out", {"email": "actions", "report": "report"}, ("009_email.sql",)),
    App("browser", "Reach out", {"browser": "actions"}, ("010_browser.sql",)),
    App("skills", "Reach out", {"skills": "actions"}),
    App("pets", "Dress up", {"pets": "actions", "avatar": "avatar", "theme": "themes"}),
    App(
        "system",
        "Inspect and adjust",
        {
            "config": "config",
            "log": "log",
            "keeper": "keeper",
            "schema": "schema",
            "export": "backup",
            "import": "backup",
        },
    ),
    App("install", "This copy of Tomville", {word: word for word in ("update", "uninstall", "completion")}),
)

# The front end that the keeper runs once a chat is paired.
PHONE = "tomville.phone.bot"
# Starts the front end that `tmv web` serves.
BROWSER_OFFICE = "tomville.cli.web"
# Takes the messages for later from `send`, which cannot import an app that itself sends messages.
SCHEDULED_MESSAGES = "tomville.apps.calendar.messages"

ALIASES = {
    "--server": "web",
    "init": "new",
    "list-agents": "org-chart",
    "message": "send",
    "task claim": "task take",
    "task status": "task move",
}

# These touch only the ville, or what the owner has allowed, so an agent may run them without being asked.
EVERYDAY_COMMANDS = (
    *("task", "send", "message", "inbox", "conversation", "conversations", "channel", "status", "schema"),
    *("watch", "brief", "org-chart", "doc", "scheduled", "calendar list", "calendar show"),
    *("report", "email send", "email inbox", "email read", "email draft list", "email draft show"),
    *("browser request-help", "browser history", "browser patterns list", "browser patterns show"),
    *("skills list",),
)

COMMANDS = {
    word: f"tomville.apps.{app.package}.{module}" for app in APPS for word, module in app.commands.items()
}


def migrations() -> list[str]:
    numbered = sorted((name, app.package) for app in APPS for name in app.migrations)
    return ["store/001_journal.sql", *(f"apps/{package}/{name}" for name, package in numbered)]


def actions_of(word: str) -> dict[str, Action]:
    """The actions whose command starts with this word, by name."""
    if word not in COMMANDS:
        near = suggestion(word, [*COMMANDS, *ALIASES])
        raise WrongUsage(f"There is no command `{word}`.{near} `tmv --help` lists them.")
    declared = [value for value in vars(import_module(COMMANDS[word])).values() if isinstance(value, Action)]
    return {action.name: action for action in declared if action.name.partition(" ")[0] == word}


def actions_under(group: str) -> dict[str, Action]:
    """The actions of a group such as `email` or `email draft`. Any other command has none."""
    actions = actions_of(group.partition(" ")[0])
    return {name: action for name, action in actions.items() if name.startswith(f"{group} ")}


def find(name: str) -> Action:
    name = ALIASES.get(name, name)
    word = name.partition(" ")[0]
    actions = actions_of(word)
    if name not in actions:
        raise WrongUsage(
            f"There is no command `{name}`.{suggestion(name, list(actions))} See `tmv {word} --help`."
        )
    return actions[name]


def all_actions() -> list[Action]:
    return [action for word in COMMANDS for action in actions_of(word).values()]


def provided(module: str, name: str) -> list[Any]:
    """`name` from each app that has such a module: `jobs` for the keeper, `checks` for the doctor."""
    from importlib.util import find_spec

    paths = [f"tomville.apps.{app.package}.{module}" for app in APPS]
    return [getattr(import_module(path), name) for path in paths if find_spec(path)]

"""Every setting, with its type, default and meaning."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from tomville.base.names import NAME_RULE, is_name

SHAPES = ("lead", "pipeline", "pair", "fanout", "peers")
PLACES = ("here", "worktree", "tab", "pane")
_NAME = (is_name, NAME_RULE)
_PATH = (r"([^\0-\x1f-][^\0-\x1f]{0,1023})?", "a path on one line, with no dash in front")
# A board that is no file, or a file in the project that is neither hidden nor an agent's instructions.
_IN_PROJECT = (
    r"(?i:local|github|tasks-md|(\./)?([^./~][^/]*/)*(?!(agents|claude)\.)[^./~][^/]*\.(md|markdown))"
)


class Setting(NamedTuple):
    """The default's type is the setting's. A `*` in a key stands for an agent's or a machine's name."""

    default: Any
    meaning: str
    choices: tuple[Any, ...] = ()
    bounds: tuple[float, float] | None = None
    # A regular expression or a test, and the same rule in words.
    form: tuple[str | Callable[[str], bool], str] | None = None
    # Describes the project, so `config set` puts it in ville.toml.
    of_ville: bool = False
    # Could do harm in a cloned ville.toml, so it applies there only once the owner has confirmed it.
    guarded: bool = False
    # A regular expression for the values of a guarded setting that can do none.
    harmless: str = ""

    def has_form(self, text: str) -> bool:
        if not self.form:
            return True
        rule = self.form[0]
        return bool(re.fullmatch(rule, text)) if isinstance(rule, str) else rule(text)

    def needs_confirming(self, value: Any) -> bool:
        if not self.guarded or value == self.default:
            return False
        return not (self.harmless and re.fullmatch(self.harmless, value))


SETTINGS = {
    "name": Setting("", "The ville's name. Empty: the folder's.", of_ville=True),
    "owner": Setting("", "Your name in messages. Empty: the first word of git's user.name.", form=_NAME),
    "host": Setting("auto", "What holds the agents' panes.", ("auto", "herdr", "tmux", "none")),
    "fps": Setting(10, "Frames a second in the office.", (5, 10, 15, 30)),
    "style": Setting("blocks", "How pets are drawn.", ("emoji", "ascii", "blocks")),
    "theme": Setting("night", "The office's colours."),
    "layout": Setting("auto", "Where the office's sidebar goes.", ("auto", "landscape", "portrait")),
    "still": Setting(False, "No animation: pets jump to their places."),
    "idle_sleep_seconds": Setting(60.0, "How long a pet idles before it sleeps.", bounds=(0, 86400)),
    "poll_seconds": Setting(1.0, "How often busy agents' panes are looked at.", bounds=(0.1, 60)),
    "start_timeout": Setting(120.0, "Seconds that an agent may take to start.", bounds=(0.1, 3600)),
    "link_timeout": Setting(
        30.0, "Seconds that another machine may be silent before its link counts as lost.", bounds=(3, 600)
    ),
    "toasts": Setting(True, "Show a desktop notification while anything needs you."),
    "grace_seconds": Setting(
        5.0, "How long something must wait before it pops up or rings.", bounds=(0, 3600)
    ),
    "approvals.timeout_seconds": Setting(600.0, "How long a request is held.", bounds=(1, 86400)),
    "approvals.on_timeout": Setting(
        "deny", "What becomes of a main session's request that nobody answered.", ("deny", "terminal")
    ),
    "approvals.codex_hold_seconds": Setting(
        25.0, "How long Codex's requests are held. Past 30 it calls its model again.", bounds=(1, 86400)
    ),
    "telegram.enabled": Setting(
        False, "Run the bot that `tmv telegram setup` paired.", of_ville=True, guarded=True
    ),
    "telegram.bot": Setting("", "The bot's username.", of_ville=True),
    "telegram.id": Setting(
        "",
        "Names the file in your settings folder that holds the token and the chat.",
        form=(r"[A-Za-z0-9_-]{0,64}", "letters, digits, _ and -"),
        of_ville=True,
        guarded=True,
    ),
    "telegram.approvals": Setting(
        False, "Let the phone answer requests, and choose `full` or `all`.", of_ville=True, guarded=True
    ),
    "telegram.from": Setting(
        ["secretary", "lead"], "The agents and roles that may write to the chat.", of_ville=True, guarded=True
    ),
    "store.wal": Setting(True, "Use SQLite's WAL. Turn it off on NFS and WSL drives.", of_ville=True),
    "team.shape": Setting("lead", "How the team works together.", SHAPES, of_ville=True),
    "team.stages": Setting([], "A pipeline's agents, in order. Empty: all, as listed.", of_ville=True),
    "team.lead": Setting("", "The lead. Empty: the first agent.", form=_NAME, of_ville=True),
    "team.open_messaging": Setting(False, "Let workers write to one another.", of_ville=True),
    "board.source": Setting(
        "local",
        "Where the board is mirrored: `github`, `tasks-md`, a Markdown file's path, or `local` for nowhere.",
        form=(r"(?i:local|github|tasks-md|[^\0\n]+\.(md|markdown))", "local, github, tasks-md or a .md file"),
        of_ville=True,
        guarded=True,
        harmless=_IN_PROJECT,
    ),
    "board.repo": Setting(
        "",
        "The repository of a GitHub board. Empty: the project's remote.",
        form=(r"([A-Za-z0-9_-]+/(?!\.+$)[A-Za-z0-9_.-]+)?", "OWNER/NAME"),
        of_ville=True,
        guarded=True,
    ),
    "board.check_seconds": Setting(60.0, "How often GitHub is checked.", bounds=(10, 86400), of_ville=True),
    "board.watch": Setting(False, "Tell the lead to keep `tmv watch` running.", of_ville=True),
    "apps.tasks": Setting(True, "The board. Off, no agent and no screen has it.", of_ville=True),
    "apps.docs": Setting(True, "Shared docs.", of_ville=True),
    "apps.calendar": Setting(True, "The calendar.", of_ville=True),
    "apps.email": Setting(True, "Email.", of_ville=True),
    "apps.browser": Setting(True, "The shared browser.", of_ville=True),
    "apps.skills": Setting(True, "Listing and installing skills.", of_ville=True),
    "docs.roots": Setting([".", "notes"], "The project's folders that hold docs.", of_ville=True),
    "docs.keep_versions": Setting(
        50, "Versions of each doc kept for diff and revert.", bounds=(2, 10000), of_ville=True
    ),
    "email.account": Setting(
        "", "The account in email.toml that this ville uses. Empty: the first.", of_ville=True, guarded=True
    ),
    "email.shared_inbox": Setting(
        "", "The account whose inbox agents may read. Empty: none.", of_ville=True, guarded=True
    ),
    "timezone": Setting("", "For the times that you type, like Europe/Berlin. Empty: this machine's."),
    "machines.*.destination": Setting(
        "",
        "The machine, as ssh is given it.",
        form=(r"([A-Za-z0-9_][A-Za-z0-9_.@:%/+\[\]-]{0,254})?", "a host, USER@HOST or ssh://USER@HOST:PORT"),
        of_ville=True,
        guarded=True,
    ),
    "machines.*.folder": Setting("", "The project's folder there.", form=_PATH, of_ville=True, guarded=True),
    "machines.*.tmv": Setting(
        "", "The path of `tmv` there. Empty: a login shell finds it.", form=_PATH, of_ville=True, guarded=True
    ),
    "pets.*.sprite": Setting("", "The agent's pet. Empty: the next free one."),
    "pets.*.color": Setting(
        "", "The agent's colour.", form=(r"(#[0-9a-fA-F]{6})?", 'a colour like "#f5a97f"')
    ),
    "agents.*.kind": Setting(
        "", "The agent CLI. Empty: the one its name starts with.", form=_NAME, of_ville=True
    ),
    "agents.*.model": Setting(
        "", "Passed as --model. Empty: the CLI's default.", form=(r"([^\s-]\S*)?", "one word"), of_ville=True
    ),
    "agents.*.place": Setting("tab", "Where `tmv up` starts the agent.", PLACES, of_ville=True),
    "agents.*.role": Setting("", "`secretary` for one who writes no code.", of_ville=True),
    "agents.*.email": Setting(
        "", "The one address that a secretary may write to.", of_ville=True, guarded=True
    ),
    "agents.*.email_allowed": Setting(
        [], "The addresses that any other agent may write to unasked.", of_ville=True, guarded=True
    ),
    "agents.*.args": Setting([], "More arguments for the agent CLI.", of_ville=True, guarded=True),
    "agents.*.sandbox": Setting(
        "",
        "Codex's --sandbox. Empty: Codex's own setting.",
        ("", "workspace-write", "danger-full-access"),
        of_ville=True,
        guarded=True,
    ),
    "agents.*.deliver": Setting(
        "auto",
        "`type` lets messages be typed into a CLI whose screen Tomville cannot read.",
        ("auto", "type"),
        of_ville=True,
        guarded=True,
    ),
}


def declaration(key: str) -> Setting | None:
    parts = key.split(".")
    return SETTINGS.get(f"{parts[0]}.*.{parts[2]}" if len(parts) == 3 else key)

"""Read and change settings."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import WORDS, action
from tomville.apps.system import fitting
from tomville.base.errors import Problem
from tomville.base.text import aligned
from tomville.config.reading import read_text
from tomville.config.settings import known_setting, typed_value, variable_for
from tomville.config.values import shown
from tomville.store import journal

LOOKS = ("fps", "style", "theme", "layout", "still")

Entry = dict[str, Any]
Key = Annotated[str, "The setting, such as fps or agents.codex1.model"]


def _entry(ctx: Context, key: str) -> Entry:
    return {"key": key, "value": ctx.settings[key], "source": ctx.settings.source(key)}


def _entries_text(entries: list[Entry]) -> str:
    return "\n".join(
        aligned([[f"{each['key']} = {shown(each['value'])}", f"# {each['source']}"] for each in entries])
    )


def _value_text(entry: Entry) -> str:
    return entry["value"] if isinstance(entry["value"], str) else shown(entry["value"])


@action(
    "config path",
    text=lambda paths: paths["settings"],
    examples=("tmv config path", "tmv config path --json"),
)
def path(ctx: Context) -> dict[str, str | None]:
    """Print where your settings file is.

    With --json it also gives this ville's own file and your private folder for it.
    """
    has_ville = ctx.ville.exists()
    return {
        "settings": str(ctx.settings_file),
        "ville": str(ctx.ville.settings_file) if has_ville else None,
        "private": str(ctx.ville.private) if has_ville else None,
    }


@action("config show", remote=True, private=True, text=_entries_text, examples=("tmv config show",))
def show(ctx: Context) -> list[Entry]:
    """List every setting, with its value and where that comes from."""
    for key, value in ctx.settings.unconfirmed.items():
        ctx.dialogue.tell(
            f"ville.toml has {key} = {shown(value)}, which applies only after `tmv config confirm`."
        )
    for name, file in (("ville.toml", ctx.settings.project), (ctx.settings_file.name, ctx.settings.user)):
        if file.unknown_keys:
            ctx.dialogue.tell(f"{name} has keys that this version ignores: {', '.join(file.unknown_keys)}.")
    return [_entry(ctx, key) for key in ctx.settings.listed_keys()]


@action("config get", remote=True, private=True, text=_value_text, examples=("tmv config get fps",))
def get(ctx: Context, key: Key) -> Entry:
    """Print one setting."""
    known_setting(key)
    if key.startswith("agents.") and ctx.settings.source(key) == "default":
        fitting.check_configured(ctx, key.split(".")[1])
    return _entry(ctx, key)


@action(
    "config set",
    remote=True,
    who="owner",
    writes="outside",
    text=lambda entry: f"{entry['key']} = {shown(entry['value'])} in {entry['file']}",
    examples=("tmv config set fps 15", "tmv config set pets.codex1.sprite fox"),
)
def set_value(ctx: Context, key: Key, value: Annotated[str, "Its new value", WORDS]) -> Entry:
    """Change one setting, in the file where it takes effect.

    Through the API, only those that say how the office and its pets look.
    """
    if ctx.dialogue.is_remote and key.partition(".")[0] not in (*LOOKS, "pets"):
        raise Problem(
            "not_allowed", f"Only {', '.join(LOOKS)} and pets.* can be set from here. Use `tmv config set`."
        )
    typed = typed_value(key, value)
    if of_ville := known_setting(key).of_ville:
        ctx.require_ville()
    fitting.check(ctx, key, typed)
    file = ctx.ville.settings_file if of_ville or key in ctx.settings.project.values else ctx.settings_file
    _save(ctx, file, key, typed)
    return {"key": key, "value": typed, "file": str(file)}


@action(
    "config unset",
    who="owner",
    writes="outside",
    text=lambda entry: "\n".join(f"{entry['key']} is out of {file}" for file in entry["files"]),
    examples=("tmv config unset fps",),
)
def unset(ctx: Context, key: Key) -> Entry:
    """Take one setting out of ville.toml and your settings file, so that its default applies."""
    known_setting(key)
    holders = {ctx.ville.settings_file: ctx.settings.project, ctx.settings_file: ctx.settings.user}
    files = [file for file, content in holders.items() if key in content.values]
    for file in files:
        _save(ctx, file, key, None)
    if not files:
        ctx.dialogue.tell(f"Neither file sets {key}.")
    return {"key": key, "files": list(map(str, files))}


def _save(ctx: Context, file: Path, key: str, value: Any) -> None:
    from tomville.config import editing, writing

    if ctx.dry_run:
        editing.with_values(file, read_text(file), {key: value})
    else:
        writing.save(ctx.ville, file, {key: value})
        ctx.refresh_settings()
        _announce(ctx, [key])
        _follow_up(ctx, key)
    if ctx.settings.source(key) == "environment":
        ctx.dialogue.tell(f"{variable_for(key)} is set, and overrides this until you unset it.")


def _announce(ctx: Context, keys: list[str]) -> None:
    """Wakes the open offices. A store that cannot be opened must not stop the setting that mends it."""
    if keys and ctx.ville.exists():
        with suppress(Problem), ctx.store.transaction():
            journal.record(ctx.store, "config.changed", {"keys": keys})


def _follow_up(ctx: Context, key: str) -> None:
    """Brings what is made from a setting into step with it."""
    if not key.startswith(("board.", "team.", "apps.")) or not ctx.ville.exists():
        return
    from tomville.apps.tasks import mirroring, source
    from tomville.apps.team import rule_files, rules

    rule_files.renew(ctx.ville, rules.team_rules(ctx))
    if key in ("board.source", "board.repo"):
        mirroring.catch_up(ctx)
        if source.kind(ctx) == source.GITHUB:
            ctx.dialogue.tell("Tasks from before stay on this machine until: tmv board publish")


@action(
    "config confirm",
    who="owner",
    writes="outside",
    text=lambda entries: _entries_text(entries) or "Nothing was confirmed.",
    examples=("tmv config confirm",),
)
def confirm(ctx: Context, *, yes: Annotated[bool, "Confirm them all without asking"] = False) -> list[Entry]:
    """Let the risky settings of a ville.toml that you did not write here apply.

    Those that pass arguments to an agent, loosen a sandbox or name a mail address are ignored until then.
    """
    from tomville.config import writing

    ctx.require_ville()
    waiting = ctx.settings.unconfirmed
    if waiting and not (yes or ctx.dry_run or ctx.dialogue.can_ask):
        listed = "; ".join(f"{key} = {shown(value)}" for key, value in waiting.items())
        raise Problem("needs_yes", f"ville.toml asks for: {listed}. If you want that, add --yes.")
    accepted = {
        key: value
        for key, value in waiting.items()
        if yes
        or ctx.dry_run
        or ctx.dialogue.confirm(f"ville.toml sets {key} = {shown(value)}. Apply it?", default=False)
    }
    if not ctx.dry_run:
        writing.confirm(ctx.ville, accepted)
        ctx.refresh_settings()
        _announce(ctx, list(accepted))
    return [{"key": key, "value": value, "source": "ville.toml"} for key, value in accepted.items()]

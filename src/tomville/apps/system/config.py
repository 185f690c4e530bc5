"""Read and change settings."""

from pathlib import Path
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.base.errors import Problem
from tomville.base.text import aligned
from tomville.config.reading import read_text
from tomville.config.settings import known_setting, typed_value, variable_for
from tomville.config.values import shown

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


@action("config show", text=_entries_text, examples=("tmv config show",))
def show(ctx: Context) -> list[Entry]:
    """List every setting, with its value and where that comes from."""
    for key, value in ctx.settings.unconfirmed.items():
        ctx.dialogue.tell(
            f"ville.toml has {key} = {shown(value)}, which applies only after `tmv config confirm`."
        )
    return [_entry(ctx, key) for key in ctx.settings.listed_keys()]


@action("config get", text=_value_text, examples=("tmv config get fps",))
def get(ctx: Context, key: Key) -> Entry:
    """Print one setting."""
    return _entry(ctx, key)


@action(
    "config set",
    who="owner",
    writes="outside",
    text=lambda entry: f"{entry['key']} = {shown(entry['value'])} in {entry['file']}",
    examples=("tmv config set fps 15", "tmv config set pets.codex1.sprite fox"),
)
def set_value(ctx: Context, key: Key, value: Annotated[str, "Its new value"]) -> Entry:
    """Change one setting, in the file where it takes effect."""
    from tomville.config import writing

    changed = {key: typed_value(key, value)}
    file = _file_for(ctx, key)
    if ctx.dry_run:
        writing.with_values(file, read_text(file), changed)
    else:
        writing.save(ctx.ville, file, changed)
        ctx.refresh_settings()
    if ctx.settings.source(key) == "environment":
        ctx.dialogue.tell(f"{variable_for(key)} is set, and overrides this until you unset it.")
    return {"key": key, "value": changed[key], "file": str(file)}


def _file_for(ctx: Context, key: str) -> Path:
    if known_setting(key).of_ville:
        ctx.require_ville()
    elif key not in ctx.settings.project.values:
        return ctx.settings_file
    section, _, rest = key.partition(".")
    name, _, leaf = rest.partition(".")
    if section == "agents" and name not in ctx.settings.agents and (leaf != "kind" or name == ctx.owner):
        raise Problem(
            "unknown_agent",
            f"There is no agent `{name}`. Add one by its kind: tmv config set agents.NAME.kind codex",
        )
    return ctx.ville.settings_file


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
    return [{"key": key, "value": value, "source": "ville.toml"} for key, value in accepted.items()]

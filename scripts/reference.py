"""Writes docs/commands.md, the table in docs/settings.md and Tomville's own skill from the declarations.

Run it with the checkout's Python: `.venv/bin/python scripts/reference.py`.
"""

from pathlib import Path

from tomville.actions import registry
from tomville.actions.declare import Action
from tomville.actions.schema import usage_of
from tomville.apps.skills import own
from tomville.cli import help
from tomville.cli.options import GLOBAL, OFFICE
from tomville.config.declared import SETTINGS, Setting
from tomville.config.values import shown, wanted

DOCS = Path(__file__).resolve().parent.parent / "docs"
MARKER = "<!-- From here on, scripts/reference.py writes this page. -->"


def pages() -> dict[Path, str]:
    """Each page as it should be. What stands above its marker is kept."""
    generated = {DOCS / "commands.md": _commands(), DOCS / "settings.md": _settings()}
    return {
        page: f"{page.read_text('utf-8').partition(MARKER)[0]}{MARKER}\n\n{text}\n"
        for page, text in generated.items()
    } | {own.SHIPPED: own.text()}


def _commands() -> str:
    groups = help.commands_by_heading()
    index = [[heading, ", ".join(map(_link, words))] for heading, words in groups.items()]
    parts = [_table(["Group", "Commands"], index)]
    for heading, options in (("Options of every command", GLOBAL), ("Options of the office", OFFICE)):
        parts += [f"## {heading}", _arguments("Option", [help.option_row(option) for option in options])]
    for heading, words in groups.items():
        parts.append(f"## {heading}")
        parts += [_entry(action) for word in words for action in registry.actions_of(word).values()]
    return "\n\n".join(parts)


def _link(word: str) -> str:
    first = next(iter(registry.actions_of(word)))
    return f"[`{word}`](#{first.replace(' ', '-')})"


def _entry(action: Action) -> str:
    parts = [
        f"### {action.name}",
        f"`{usage_of(action)}`",
        help.description(action),
        _arguments("Argument", [help.param_row(param) for param in action.params]),
        "\n".join(["```sh", *action.examples, "```"]),
    ]
    return "\n\n".join(filter(None, parts))


def _arguments(heading: str, rows: list[list[str]]) -> str:
    return _table([heading, "Meaning"], [[f"`{label}`", meaning] for label, meaning in rows]) if rows else ""


def _settings() -> str:
    rows = [
        [f"`{key.replace('*', 'NAME')}`", f"`{shown(setting.default)}`", wanted(setting), _meaning(setting)]
        for key, setting in SETTINGS.items()
    ]
    return _table(["Key", "Default", "Takes", "Meaning"], rows)


def _meaning(setting: Setting) -> str:
    return (
        setting.meaning
        + (" *Ville.*" if setting.of_ville else "")
        + (" *Guarded.*" if setting.guarded else "")
    )


def _table(headings: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, "utf-8")

"""Changes the text of a settings file, keeping the comments and order of the person who wrote it."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from tomville.base.errors import Problem
from tomville.base.toml_text import table_in
from tomville.config.reading import flattened, parse


def with_values(path: Path, text: str, values: Mapping[str, Any]) -> str:
    """The file's text with these settings in it, and without those that are None.

    A broken file, before or after, is refused.
    """
    parse(path, text)
    wanted = {key: value for key, value in (_contents(text) | dict(values)).items() if value is not None}
    plain = text.replace("\r\n", "\n")
    for edit in (_edited, _appended):
        with suppress(TOMLKitError, TypeError, ValueError):
            changed = edit(plain, values)
            # tomlkit can put a new table amid dotted keys, and the table then swallows the keys after it.
            if _contents(changed) == wanted:
                parse(path, changed)
                return changed.replace("\n", "\r\n") if plain != text else changed
    if len(values) > 1:
        for key, value in values.items():
            text = with_values(path, text, {key: value})
        return text
    raise Problem(
        "settings_broken",
        f"{path}: `{next(iter(values))}` cannot be changed without disturbing the rest. Use an editor.",
    )


def without_tables(text: str, tables: tuple[str, ...]) -> str:
    document = tomlkit.parse(text)
    for table in tables:
        parent, _, name = table.rpartition(".")
        (document.get(parent, {}) if parent else document).pop(name, None)
    return tomlkit.dumps(document)


def _contents(text: str) -> dict[str, Any]:
    return dict(flattened(table_in(text)))


def _edited(text: str, values: Mapping[str, Any]) -> str:
    document = tomlkit.parse(text)
    for key, value in values.items():
        *tables, leaf = key.split(".")
        table: Any = document
        for depth, name in enumerate(tables, 1):
            if name not in table:
                is_inline = isinstance(table, InlineTable)
                table[name] = tomlkit.inline_table() if is_inline else tomlkit.table(depth < len(tables))
            table = table[name]
        if value is None:
            del table[leaf]
        else:
            table[leaf] = value
    return _with_comments_kept_on_tables(text, tomlkit.dumps(document))


def _appended(text: str, values: Mapping[str, Any]) -> str:
    return f"{text.rstrip()}\n\n{_edited('', values)}"


def _with_comments_kept_on_tables(before: str, after: str) -> str:
    """tomlkit adds a line right above the next table's heading, below the comment about that table."""
    old, new = before.split("\n"), after.split("\n")
    heading = next((at for at, (was, now) in enumerate(zip(old, new, strict=False)) if was != now), 0)
    added = new[heading : heading + len(new) - len(old)]
    if not added or not old[heading].startswith("[") or old[:heading] + added + old[heading:] != new:
        return after
    at = heading
    while at and old[at - 1].startswith("#"):
        at -= 1
    while at and added[-1] and not old[at - 1]:
        at -= 1
    # A comment on the first line is about the whole file.
    return "\n".join(old[:at] + added + old[at:]) if at else after

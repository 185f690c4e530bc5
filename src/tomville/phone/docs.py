"""`/doc`: reading shared docs in the chat, and pings for the watched ones."""

import re
from contextlib import suppress
from pathlib import Path

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.docs import history, news
from tomville.apps.docs.places import Places
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_record
from tomville.base.text import one_line
from tomville.phone import markdown, pages, words
from tomville.phone.memory import Note

_MOST_CHARACTERS = 3000
_USAGE = "/doc read PATH [SECTION]\n/doc watch PATH\n/doc unwatch PATH\n/doc watching"
# A phone's keyboard curls them.
_QUOTES = "\"'“”„‘’«»"
_PATH_AND_SECTION = re.compile(rf"(.+?\.md)[{_QUOTES}]?(?: (.*))?", re.IGNORECASE)


def obey(ctx: Context, rest: str) -> list[Note]:
    if not ctx.settings["apps.docs"]:
        return words.say("Shared docs are off in this ville.")
    verb, _, typed = one_line(rest).partition(" ")
    parts = _PATH_AND_SECTION.fullmatch(typed.lstrip(_QUOTES))
    path, section = (parts[1], parts[2]) if parts else (typed, None)
    match verb.lower():
        case "read" if path:
            return _read(ctx, path, _unquoted(section) if section else None)
        case "watch" if path and not section:
            return _watch(ctx, path)
        case "unwatch" if path and not section:
            return _unwatch(ctx, path)
        case "watching":
            return words.say(
                "\n".join(f"📄 {path}" for path in sorted(_watched(ctx))) or "No doc is watched."
            )
    return words.say(_USAGE)


def pings(ctx: Context, after: int) -> tuple[int, list[Note]]:
    """For the changes to watched docs after this number of the log, and how far that has read."""
    until = history.last_number(ctx)
    # The store may have been replaced by an older or an empty one.
    if until <= after:
        return until, []
    changes = [
        change
        for path, since in _watched(ctx).items()
        for change in history.changes_to(ctx, path, max(after, since if since <= until else 0), until)
    ]
    lines = [f"📄 {news.headline(change)}" for change in sorted(changes, key=lambda change: change["number"])]
    return until, words.say(words.listed(lines), is_answer=False) if lines else []


def _read(ctx: Context, path: str, section: str | None) -> list[Note]:
    doc = perform(ctx, "doc read", path=path, section=section)
    # Masked first, so that the cut cannot leave half a secret that no longer looks like one.
    text = pages.safe(doc["text"][: 2 * _MOST_CHARACTERS])
    heading = " › ".join(filter(None, (f"📄 {doc['path']}", doc["section"])))
    notes = words.notes(heading, markdown.styled(text[:_MOST_CHARACTERS]))
    if len(text) > _MOST_CHARACTERS or len(doc["text"]) > 2 * _MOST_CHARACTERS:
        notes[-1].page.append(("\n\nCut here. To read on, name a section after the path.", "italic"))
    return notes


def _watch(ctx: Context, typed: str) -> list[Note]:
    path = perform(ctx, "doc read", path=typed)["path"]
    write_record(_file(ctx), {path: history.last_number(ctx)} | _watched(ctx))
    return words.say(f"Watching {path}. You get a ping when it changes.")


def _unwatch(ctx: Context, typed: str) -> list[Note]:
    watched, path = _watched(ctx), typed
    # One that is no longer a doc can still be unwatched by its name.
    with suppress(Problem):
        path = typed if typed in watched else Places(ctx).doc(typed).path
    if watched.pop(path, None) is None:
        return words.say(f"{path} was not watched. /doc watching lists those that are.")
    write_record(_file(ctx), watched)
    return words.say(f"No longer watching {path}.")


def _watched(ctx: Context) -> dict[str, int]:
    """Each path, with the log's number when the watch began."""
    return read_record(_file(ctx))


def _file(ctx: Context) -> Path:
    return ctx.ville.private / "telegram/docs.json"


def _unquoted(text: str) -> str:
    return text[1:-1] if text[0] in _QUOTES and text[-1] in _QUOTES else text

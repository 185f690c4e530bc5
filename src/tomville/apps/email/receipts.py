"""Which version of a draft the owner has seen.

It is kept out of a sandbox's reach, because even a draft that the owner wrote can be changed in the store.
"""

from pathlib import Path

from tomville.actions.context import Context
from tomville.apps.email.drafts import Draft
from tomville.base.files import read_record, write_record


def note_seen(ctx: Context, draft: Draft) -> None:
    # The office shows a draft a page at a time, and says for itself which version was read.
    if ctx.by_owner and ctx.dialogue.surface == "cli" and not ctx.dry_run:
        write_record(_file(ctx, draft), {"version": draft.letter.version})


def was_seen(ctx: Context, draft: Draft) -> bool:
    return read_record(_file(ctx, draft)).get("version") == draft.letter.version


def _file(ctx: Context, draft: Draft) -> Path:
    return ctx.ville.private / "drafts" / f"{draft.id}.json"

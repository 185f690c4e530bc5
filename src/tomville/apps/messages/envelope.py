"""A message as an agent receives it: a header that names its sender and id, then its text."""

import re

from tomville.actions.context import Context
from tomville.apps.messages import addresses
from tomville.base.names import UNKNOWN, is_name
from tomville.base.text import clean
from tomville.store.database import Row

# Claude Code cuts a hook's text at 10,000 characters.
LONGEST = 8000

# Claude Code drops invisible characters from a prompt, so they must not be able to disguise a header.
_HEADER_START = r"(?i)\[(?=[^!-~]*" + r"[^!-~]*".join(["t", "m", "v", "m", r"\d"]) + ")"


def wrap(ctx: Context, row: Row) -> str:
    """Cleaned here, not only when sent, because a sandboxed agent can write any row into the store.

    The header comes first, so a `!` or `/` in the text can never start a shell or slash command.
    """
    number = int(row["number"])
    # Text must not be able to pass for a second message, from somebody else.
    text = re.sub(_HEADER_START, "(", clean(str(row["text"])).strip())
    if len(text) > LONGEST:
        text = f"{text[:LONGEST]}\n[Cut here. Read all {len(text):,} characters with: tmv inbox m{number}]"
    return f"[tmv m{number} from {_sender(ctx, str(row['sender']))}] {text}"


def numbers_in(prompt: str) -> list[int]:
    return [int(number) for number in re.findall(r"\[tmv m([0-9]{1,15}) from ", prompt)]


def _sender(ctx: Context, stored: str) -> str:
    if stored == addresses.OWNER:
        return f"{ctx.owner}, the owner"
    name, at, place = stored.partition("@")
    if at and is_name(place) and (is_name(name) or name == UNKNOWN):
        return f"{stored}, the owner" if addresses.is_owner_elsewhere(ctx, stored) else stored
    return stored if is_name(stored) else UNKNOWN

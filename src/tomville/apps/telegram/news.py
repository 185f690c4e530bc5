"""What the bot reads from the store. An agent may have written any of it, so it is only ever shown."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tomville.actions.context import Context
from tomville.apps.messages import addresses, mailbox
from tomville.apps.messages.mailbox import Message
from tomville.apps.tasks import board
from tomville.apps.tasks.board import Card
from tomville.base.errors import Problem
from tomville.store.database import Row

_PINGED_COLUMNS = ("review", "done")
# More than one poll can bring.
_UPDATES_KEPT = 200


def next_message(ctx: Context, after: int, until: int) -> tuple[int, Message | None]:
    """The first unread message to the owner between these seqs of the journal, and how far that has read."""
    for seq, event in _events(ctx, "message.sent", after, until):
        if row := _unread(ctx, str(event.get("id"))):
            return seq, mailbox.as_message(ctx, row)
    return until, None


def mark_read(ctx: Context, message_ids: list[str]) -> None:
    mailbox.set_state(ctx, [row for each in message_ids if (row := _unread(ctx, each))], "delivered")


def moved_cards(ctx: Context, after: int, until: int) -> list[Card]:
    """The cards that an agent moved to Review or Done between these seqs, and that are still there."""
    moves = {str(event.get("task")): event for _, event in _events(ctx, "task.moved", after, until)}
    cards = []
    for task, move in moves.items():
        if move.get("column") in _PINGED_COLUMNS and move.get("by") != ctx.owner:
            with suppress(Problem):
                cards.append(board.card_of(board.find(ctx.store, task)))
    return [card for card in cards if card["column"] == moves.get(card["id"], {}).get("column")]


def is_first_sight(ctx: Context, bot: str, update: int) -> bool:
    """Records that an update has had its effect. Call it in the transaction of that effect."""
    if ctx.store.row("SELECT 1 FROM telegram_updates WHERE bot = ? AND id = ?", bot, update):
        return False
    number = ctx.store.insert("telegram_updates", bot=bot, id=update)
    ctx.store.run("DELETE FROM telegram_updates WHERE number <= ?", number - _UPDATES_KEPT)
    return True


def _unread(ctx: Context, message_id: str) -> Row | None:
    query = "SELECT * FROM messages WHERE number = ? AND recipient = ? AND state = 'queued'"
    return ctx.store.row(query, message_id[1:], addresses.OWNER)


def _events(ctx: Context, kind: str, after: int, until: int) -> Iterator[tuple[int, dict[str, Any]]]:
    query = "SELECT seq, data FROM journal WHERE seq > ? AND seq <= ? AND type = ? ORDER BY seq"
    for row in ctx.store.rows(query, after, until, kind):
        try:
            event = dict(json.loads(row["data"]))
        except (ValueError, TypeError):
            continue
        yield row["seq"], event

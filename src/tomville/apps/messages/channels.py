"""Channels: posts that everyone can read and that wake nobody."""

from typing import Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.messages import addresses, mailbox
from tomville.base import clock
from tomville.base.text import aligned, counted
from tomville.store import journal
from tomville.store.database import Row

# A whole inbox moves one cursor for all channels, and a single post moves its channel's own.
_ALL = "channels"


def _channels_text(channels: list[dict[str, Any]]) -> str:
    rows = [
        [each["address"], counted(each["posts"], "post"), f"last at {clock.local(each['time'])}"]
        for each in channels
    ]
    return "\n".join(aligned(rows)) or 'No channels. The first post starts one: tmv send channel:NAME "TEXT"'


@action("channel list", remote=True, text=_channels_text, examples=("tmv channel list",))
def list_channels(ctx: Context) -> list[dict[str, Any]]:
    """List the channels.

    Post with `tmv send channel:NAME TEXT`. A post shows once in everyone's `tmv inbox`.
    """
    last_time = "SELECT time FROM messages WHERE recipient = ? ORDER BY number DESC LIMIT 1"
    return [
        {"address": address, "posts": posts, "time": ctx.store.value(last_time, address)}
        for address, posts in mailbox.unread_counts(ctx).items()
        if address.startswith(addresses.CHANNEL)
    ]


def unread_posts(ctx: Context, reader: str) -> dict[str, int]:
    """For every channel, how many of the others' posts the reader has not read."""
    query = "SELECT count(*) FROM messages WHERE recipient = ? AND number > ? AND sender != ?"
    return {
        channel: ctx.store.value(query, channel, _read_up_to(ctx, reader, channel), reader)
        for channel in mailbox.unread_counts(ctx)
        if channel.startswith(addresses.CHANNEL)
    }


def new_posts(ctx: Context, reader: str, count: int) -> list[Row]:
    """The others' posts that the reader has not read, oldest first."""
    query = """SELECT * FROM messages INDEXED BY channel_posts
        WHERE state = 'posted' AND number > ? AND sender != ?
        AND number > coalesce((SELECT position FROM cursors WHERE name = recipient || ':' || ?), 0)
        ORDER BY number LIMIT ?"""
    return ctx.store.rows(query, journal.cursor(ctx.store, _cursor(_ALL, reader)), reader, reader, count)


def mark_read(ctx: Context, reader: str, post: Row) -> None:
    """The post, and those before it in its channel."""
    if post["number"] > _read_up_to(ctx, reader, post["recipient"]):
        journal.move_cursor(ctx.store, _cursor(post["recipient"], reader), post["number"])


def mark_all_read(ctx: Context, reader: str, post: Row) -> None:
    """The post, and those before it in every channel."""
    journal.move_cursor(ctx.store, _cursor(_ALL, reader), post["number"])


def _read_up_to(ctx: Context, reader: str, channel: str) -> int:
    return max(journal.cursor(ctx.store, _cursor(each, reader)) for each in (_ALL, channel))


def _cursor(channel: str, reader: str) -> str:
    return f"{channel}:{reader}"

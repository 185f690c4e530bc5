"""Channels: posts that everyone can read and that wake nobody."""

from typing import Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.messages import addresses, mailbox
from tomville.base import clock
from tomville.base.text import aligned, counted


def _channels_text(channels: list[dict[str, Any]]) -> str:
    rows = [
        [each["address"], counted(each["posts"], "post"), f"last at {clock.local(each['time'])}"]
        for each in channels
    ]
    return "\n".join(aligned(rows)) or 'No channels. The first post starts one: tmv send channel:NAME "TEXT"'


@action("channel list", text=_channels_text, examples=("tmv channel list",))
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

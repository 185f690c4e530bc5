"""Messages that wait for their time."""

from typing import Annotated

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.listing import Limit, limited
from tomville.apps.calendar import messages
from tomville.apps.calendar.messages import Scheduled
from tomville.base import clock, dates
from tomville.base.text import aligned, one_line


def _list_text(waiting: list[Scheduled]) -> str:
    rows = [
        [
            each["id"],
            dates.shown(clock.seconds_of(each["next"]), each["timezone"]) if each["next"] else each["state"],
            f"every {each['every']}" if each["every"] else "",
            one_line(f"{each['from']} to {each['to']}: {each['text']}", 100),
        ]
        for each in waiting
    ]
    return "\n".join(aligned(rows)) or 'No message is scheduled. Add one: tmv send NAME "TEXT" --at 17:00'


@action("scheduled list", remote=True, text=_list_text, examples=("tmv scheduled list",))
def list_messages(ctx: Context, *, limit: Limit = 50) -> list[Scheduled]:
    """List the messages that you have scheduled, soonest first.

    `tmv send --at` and `--every` make them. The owner sees everyone's.
    """
    return limited(ctx, limit, lambda count: messages.waiting(ctx, count), "messages")


@action(
    "scheduled cancel",
    remote=True,
    writes="store",
    text=lambda message: f"{message['id']} to {message['to']}: cancelled",
    examples=("tmv scheduled cancel S3",),
)
def cancel(ctx: Context, id: Annotated[str, "Like S3"]) -> Scheduled:
    """Cancel a message that you have scheduled.

    The owner may cancel anyone's.
    """
    return messages.cancel(ctx, id)

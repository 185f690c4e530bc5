"""What the scheduler waits for. The idle keeper asks only this, so it loads no date library."""

from tomville.actions.context import Context
from tomville.apps.calendar.briefing import is_stamp
from tomville.base import clock

TABLES = ("events", "scheduled_messages")
UNREMINDED = f"""tasks WHERE due IS NOT NULL AND "column" != 'done' AND {is_stamp("due")}
    AND due IS NOT (SELECT due FROM task_reminders WHERE task = number)"""

# A clock that has gone back by more than this had been wrong, and what it put off is brought back.
_WRONG_CLOCK_SECONDS = 7 * 86400

_SOONEST = f"""SELECT min(moment) FROM (
    SELECT min(next) AS moment FROM events WHERE {is_stamp("next")}
    UNION ALL SELECT min(next) FROM scheduled_messages WHERE {is_stamp("next")}
    UNION ALL SELECT min(due) FROM {UNREMINDED})"""


def soonest(ctx: Context) -> float | None:
    """When there is next something to send."""
    stamp = ctx.store.value(_SOONEST)
    return clock.seconds_of(stamp) if stamp else None


def sent_by_a_wrong_clock(ctx: Context, table: str, count: int) -> list[int]:
    query = f"SELECT number FROM {table} WHERE next IS NOT NULL AND fired > ? LIMIT ?"
    return [row[0] for row in ctx.store.rows(query, clock.stamp(clock.now() + _WRONG_CLOCK_SECONDS), count)]

"""The scheduler, as a job of the keeper."""

import math
import os

from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.calendar import due
from tomville.base import clock

# The process that `tmv scheduler --daemon` became. It stays even with nothing scheduled.
DAEMON = "TOMVILLE_SCHEDULER_PID"

# A sleep does not count the time that the machine is suspended, nor a clock that is set.
_LOOK_SECONDS = 30
_REST_SECONDS = 60
# While more is due than can be sent, the other jobs get most of the time.
_WORK_SECONDS, _BACKLOG_SECONDS = 1, 5
_NEWS = (
    *(f"calendar.{what}" for what in ("created", "edited", "enabled", "imported")),
    *(f"task.{what}" for what in ("created", "edited", "moved")),
    "schedule.created",
)


class Scheduler:
    def __init__(self) -> None:
        self._looked = math.inf

    def step(self, ctx: Context) -> float:
        now, soonest = clock.now(), due.soonest(ctx)
        has_gone_back, self._looked = now < self._looked, now
        if soonest is None:
            return _REST_SECONDS
        is_put_off = has_gone_back and any(due.sent_by_a_wrong_clock(ctx, table, 1) for table in due.TABLES)
        if soonest > now and not is_put_off:
            return min(soonest - now, _LOOK_SECONDS)
        from tomville.apps.calendar import firing

        firing.run(ctx, _WORK_SECONDS)
        soonest = due.soonest(ctx)
        return _BACKLOG_SECONDS if soonest is not None and soonest <= now else 0.1


def _is_needed(ctx: Context) -> bool:
    return os.environ.get(DAEMON) == str(os.getpid()) or due.soonest(ctx) is not None


JOBS = [Job("scheduler", Scheduler().step, wakes_on=_NEWS, is_needed=_is_needed)]

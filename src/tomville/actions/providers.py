"""What an app hands to the keeper (`jobs.JOBS`) and to the doctor (`checks.check`)."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

from tomville.actions.context import Context
from tomville.base import clock
from tomville.base.errors import Problem, describe
from tomville.store import troubles

# A fault that comes back every second is logged once.
_logged: set[str] = set()


class Job(NamedTuple):
    name: str
    # Does one round of work, and returns the seconds until the next. Each job has its own thread and context.
    step: Callable[[Context], float]
    # Journal events that bring the next round forward.
    wakes_on: tuple[str, ...] = ()
    # Whether the keeper must go on running for this job's sake.
    is_needed: Callable[[Context], bool] = lambda _: False
    # Called after its last round, to end what it has started.
    finish: Callable[[], None] = lambda: None


class Finding(NamedTuple):
    section: str
    level: Literal["ok", "warning", "problem"]
    text: str
    fix: str = ""


def log(text: str) -> None:
    """To the keeper's log. A full disk must not end the thread that has something to say."""
    with suppress(OSError):
        print(clock.stamp(), text, flush=True)


@contextmanager
def reporting_trouble(ctx: Context, work: str) -> Iterator[None]:
    """For work in the keeper: a failure stops nothing else, and shows in `status` until a round succeeds."""
    trouble = ""
    try:
        yield
    except Problem as problem:
        trouble = problem.message
    except OSError as error:
        trouble = describe(error)
    except Exception as error:  # noqa: BLE001
        trouble = f"The keeper's job `{work}` failed ({type(error).__name__}). `tmv doctor` names its log."
        if trouble not in _logged:
            _logged.add(trouble)
            log(traceback.format_exc())
    # The trouble may be the store itself.
    with suppress(Problem, OSError):
        troubles.report(ctx.store, work, trouble)

"""The keeper looks for notes that were saved in an editor, and keeps the log's copy up to date."""

import time

from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.docs import history, noticing
from tomville.apps.docs.news import CHANGED

_LOOK_SECONDS = 4
# With very many notes it looks less often.
_SHARE_OF_A_CORE = 0.002
_LONGEST_PAUSE_SECONDS = 15
_REST_SECONDS = 600


def _look(ctx: Context) -> float:
    started = time.thread_time()
    noticing.look_through_notes(ctx)
    return min(_LONGEST_PAUSE_SECONDS, max(_LOOK_SECONDS, (time.thread_time() - started) / _SHARE_OF_A_CORE))


def _write_copy(ctx: Context) -> float:
    history.write_copy(ctx)
    return _REST_SECONDS


JOBS = [Job("notes", _look), Job("doc log copy", _write_copy, wakes_on=(CHANGED,))]

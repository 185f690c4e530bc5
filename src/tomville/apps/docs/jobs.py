"""The keeper looks for notes that were saved in an editor, and keeps the log's copy up to date."""

from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.docs import history, noticing
from tomville.apps.docs.news import CHANGED

_LOOK_SECONDS = 4
_REST_SECONDS = 600


def _look(ctx: Context) -> float:
    noticing.look_through_notes(ctx)
    return _LOOK_SECONDS


def _write_copy(ctx: Context) -> float:
    history.write_copy(ctx)
    return _REST_SECONDS


JOBS = [Job("notes", _look), Job("doc log copy", _write_copy, wakes_on=(CHANGED,))]

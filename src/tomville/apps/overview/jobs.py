"""The toast: one desktop notification, for as long as anything waits for the owner."""

from pathlib import Path

from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.agents import roster
from tomville.apps.overview import needs
from tomville.apps.overview.needs import Need
from tomville.apps.requests import ladder
from tomville.base import clock
from tomville.base.files import read_record, write_record
from tomville.base.text import one_line
from tomville.desktop import notifications

_MOST_LINES = 4
# A message becomes stuck by waiting, with no event to say so.
_REST_SECONDS = 30


def _waiting(ctx: Context) -> list[Need]:
    waiting = needs.waiting(ctx, roster.team(ctx)) if ctx.settings["toasts"] else []
    return [
        need
        for need in waiting
        if need["kind"] not in ("request", "blocked")
        or ("queued" not in need and ladder.announces(ctx, need.get("machine")))
    ]


def _step(ctx: Context) -> float:
    waiting, record = _waiting(ctx), _record(ctx)
    shown = read_record(record)
    if not waiting:
        if shown:
            notifications.close(ctx.ville.key, shown["handle"])
            record.unlink()
        return _REST_SECONDS
    # What is answered at the keyboard at once should not pop up. What is held has no time to lose.
    # A wait that has not begun is by another machine's clock, which is ahead.
    waits = [clock.now() - clock.seconds_of(need["since"]) for need in waiting]
    delays = [
        0 if need.get("held") or wait < 0 else ctx.settings["grace_seconds"] - wait
        for need, wait in zip(waiting, waits, strict=True)
    ]
    due = [need for need, delay in zip(waiting, delays, strict=True) if delay <= 0]
    # A toast that is up stays up, and must not go on naming what has been dealt with.
    words = _words(ctx, due or waiting) if due or shown else None
    if words and words != shown.get("words"):
        handle = notifications.show(ctx.ville.key, words[0], words[1], shown.get("handle", ""))
        if handle:
            write_record(record, {"handle": handle, "words": words})
    return min([_REST_SECONDS, *(delay for delay in delays if delay > 0)])


def _record(ctx: Context) -> Path:
    """Kept in a file, so that a later keeper replaces or closes this one's toast."""
    return ctx.ville.private / "toast.json"


def _words(ctx: Context, waiting: list[Need]) -> list[str]:
    names = list(dict.fromkeys(need["agent"] for need in waiting))
    who = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    ville = one_line(ctx.settings["name"] or ctx.ville.root.name, 40)
    lines = [one_line(f"{need['agent']}: {need['text']}", 120) for need in waiting[:_MOST_LINES]]
    lines += [f"and {len(waiting) - _MOST_LINES} more"] * (len(waiting) > _MOST_LINES)
    return [one_line(f"{ville}: {who} {'needs' if len(names) == 1 else 'need'} you"), "\n".join(lines)]


JOBS = [
    Job(
        "toast",
        _step,
        wakes_on=(
            "request.opened",
            "request.settled",
            "mode.changed",
            "agent.status",
            "agent.left",
            "agent.arrived",
            "message.sent",
            "message.state",
            "email.draft",
            "browser.help_asked",
            "browser.help_done",
            "machine.needs",
            "machine.removed",
        ),
        # A toast never expires, so `tmv down` must not end the keeper before that has closed it.
        is_needed=lambda ctx: _record(ctx).exists() and not _waiting(ctx),
    )
]

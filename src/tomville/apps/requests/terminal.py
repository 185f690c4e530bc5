"""Settles the requests that ended with no hook to say so: a key at the terminal, or a death."""

import re

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.apps.requests import holding, ledger, vault
from tomville.apps.requests.ledger import Request
from tomville.base import clock
from tomville.hosts import seats
from tomville.hosts.looking import look_at
from tomville.runtimes import screens
from tomville.store.database import Row

# How long a dialog may take to appear after its hook.
_APPEARS_SECONDS = 5
# A "No" at the terminal may end the hook this long before the dialog leaves.
_LEAVES_SECONDS = 1
_MARK_CHARACTERS = 40


def review(ctx: Context, agent: str | None = None) -> list[Request]:
    """Returns the requests that are still open."""
    requests = ledger.pending(ctx, agent)
    names = {request["agent"] for request in requests if ledger.has_dialog(request)}
    team = {name: seat for name in names if (seat := seats.load(ctx.ville, name))}
    views = look_at([], [seat.pane for seat in team.values() if seat.pane and seat.is_alive()])
    for request in requests:
        if not request["is_genuine"]:
            ledger.settle(ctx, request, "cancelled", "no hook of Tomville's made it")
    for name in names:
        own = [
            each
            for each in requests
            if each["agent"] == name and ledger.has_dialog(each) and each["is_genuine"]
        ]
        row, seat = presence.of(ctx, name), team.get(name)
        if not row or (seat and seat.process and not seat.is_alive()):
            for request in own:
                ledger.settle(ctx, request, "cancelled", f"{name} has stopped")
        else:
            view = views.get(seat.pane) if seat and seat.pane else None
            _review_agent(ctx, row, own, view.screen if view else None)
    return ledger.pending(ctx, agent)


def _review_agent(ctx: Context, agent: Row, requests: list[Request], screen: str | None) -> None:
    on_terminal = [each for each in requests if not ledger.hides_dialog(each)]
    state = screens.read(agent["kind"], screen).state if screen is not None else _state_without_pane(agent)
    shown = _shown_in(screen or "", on_terminal) if state == "dialog" else None
    for request in requests:
        was_seen = vault.was_seen(ctx.ville, request["id"])
        if request is shown:
            vault.first_noticed(ctx.ville, request["id"], "seen")
        has_no_dialog = state in ("ready", "working")
        is_gone = was_seen and (has_no_dialog or (shown is not None and shown is not request))
        # It was answered before anyone looked. A held one stays, since its hook can still be answered.
        was_missed = (
            has_no_dialog and not request["held"] and clock.since(request["opened"]) > _APPEARS_SECONDS
        )
        if is_gone or was_missed:
            ledger.settle(ctx, request, "answered_in_terminal")
        elif request["held"] and not vault.is_awaited(ctx.ville, request["id"]):
            _cancel_orphan(ctx, request, was_seen)


def _cancel_orphan(ctx: Context, request: Request, was_seen: bool) -> None:
    if was_seen and clock.since(vault.first_noticed(ctx.ville, request["id"], "orphaned")) < _LEAVES_SECONDS:
        return
    if ledger.settle(ctx, request, "cancelled", "its hook has ended"):
        holding.release_agent(ctx, request["agent"], goes_on=False)


def _state_without_pane(agent: Row) -> str:
    """The keeper's watch has a second source for some agents, and then marks its word as such."""
    if agent["source"] != "process":
        return "unknown"
    return "dialog" if agent["status"] == "blocked" else "working"


def _shown_in(screen: str, requests: list[Request]) -> Request | None:
    """Dialogs come one at a time. Which of several this is can be told only by what it quotes."""
    if len(requests) < 2:
        return next(iter(requests), None)
    dialog = _letters(screens.dialog_text(screen))
    marks = {each["id"]: _mark(each) for each in requests}
    quoted = sorted(
        (each for each in requests if marks[each["id"]] in dialog), key=lambda each: -len(marks[each["id"]])
    )
    is_clear = len(quoted) == 1 or (quoted and len(marks[quoted[0]["id"]]) > len(marks[quoted[1]["id"]]))
    return quoted[0] if is_clear else None


def _mark(request: Request) -> str:
    gist = request["summary"].removeprefix(f"{request['tool']}: ").removesuffix("…")
    # A file is named by its path from the project, or by its name alone.
    if gist.startswith("/") and " " not in gist:
        gist = gist.rpartition("/")[2]
    return _letters(gist)[:_MARK_CHARACTERS]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)

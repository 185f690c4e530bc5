"""Turns `done` into `idle` once the result has been picked up."""

from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.agents import presence
from tomville.apps.tasks import board
from tomville.base import clock
from tomville.hosts import seats
from tomville.hosts.looking import look_at

# With no card in Review, `done` lasts long enough to be noticed.
_SHORT_WHILE_SECONDS = 10
_LOOK_SECONDS = 3
_REST_SECONDS = 60


class PickUp:
    def __init__(self) -> None:
        self._awaiting_review: set[str] = set()

    def step(self, ctx: Context) -> float:
        finished = {
            agent["name"]: agent for agent in presence.everyone_present(ctx) if agent["status"] == "done"
        }
        were_awaiting = self._awaiting_review
        self._awaiting_review = {
            name for name in finished if board.card_in_hand(ctx.store, name, ("review",))
        }
        ages = {name: clock.since(agent["reported"]) for name, agent in finished.items()}
        panes = {
            name: seat.pane
            for name in self._awaiting_review
            if ages[name] >= _LOOK_SECONDS and (seat := seats.load(ctx.ville, name)) and seat.pane
        }
        views = look_at(panes.values())
        for name, agent in finished.items():
            if name in self._awaiting_review:
                is_picked_up = name in panes and panes[name] in views and views[panes[name]].is_shown
            else:
                is_picked_up = name in were_awaiting or ages[name] >= _SHORT_WHILE_SECONDS
            if is_picked_up:
                presence.set_status(ctx, name, "idle", "seen", unless_after=agent)
        return _LOOK_SECONDS if finished else _REST_SECONDS


JOBS = [Job("pick-up", PickUp().step, wakes_on=("agent.status", "task.moved", "task.taken"))]

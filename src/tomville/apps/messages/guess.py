"""The last resort in herdr, which does not say who prompted an agent: a guess from the timing."""

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.apps.agents.presence import BETWEEN_TURNS
from tomville.apps.messages import mailbox
from tomville.base import clock
from tomville.base.names import UNKNOWN
from tomville.hosts import seats
from tomville.hosts.looking import look_at
from tomville.store import journal

_TEXT = "(guessed from the timing)"
# How long after a sender's turn its prompt may take effect.
_SENDER_SECONDS = 5
# How long a message accounts for its recipient's next turn. A logged prompt may first wait at a dialog.
_EXPLAINS_SECONDS = {"unconfirmed": 30, "logged": 600}
# Whether somebody was looking at the pane can be told only just afterwards.
_FRESH_SECONDS = 15
_REMEMBERED_EVENTS = 200
_REST_SECONDS = 300


class Guesser:
    def __init__(self) -> None:
        self._seq: int | None = None
        self._explained_until: dict[str, float] = {}
        self._worked_until: dict[str, float] = {}

    def step(self, ctx: Context) -> float:
        if self._seq is None:
            self._seq = journal.last_seq(ctx.store)
            for event in journal.tail(ctx.store, _REMEMBERED_EVENTS):
                if event["seq"] <= self._seq:
                    self._follow(event)
        while events := journal.since(ctx.store, self._seq):
            for event in events:
                self._seq = event["seq"]
                if self._follow(event) and self._is_likely_prompted(ctx, event):
                    mailbox.log_seen(ctx, UNKNOWN, event["agent"], _TEXT, "guess")
        return _REST_SECONDS

    def _follow(self, event: journal.Event) -> bool:
        """Whether the event begins a turn that no message accounts for."""
        at = clock.seconds_of(event["time"])
        match event:
            case {"type": "message.sent" | "message.state", "to": name, "state": state}:
                if state in _EXPLAINS_SECONDS and event.get("via") != "guess":
                    self._explained_until[name] = at + _EXPLAINS_SECONDS[state]
            case {"type": "agent.status", "agent": name, "previous": "working"}:
                self._worked_until[name] = at
            case {"type": "agent.status", "agent": name, "status": "working", "previous": previous}:
                return previous in BETWEEN_TURNS and self._explained_until.pop(name, 0) < at
        return False

    def _is_likely_prompted(self, ctx: Context, event: journal.Event) -> bool:
        name, at = event["agent"], clock.seconds_of(event["time"])
        agents = {agent["name"]: agent for agent in presence.everyone_present(ctx)}
        target, seat = agents.pop(name, None), seats.load(ctx.ville, name)
        if not target or not seat or not seat.pane or seat.pane.host != "herdr":
            return False
        # An agent's own background work starts a turn when it ends.
        if target["shells"] or target["subagents"] or clock.since(at) > _FRESH_SECONDS:
            return False
        if not any(
            agent["status"] == "working" or self._worked_until.get(other, 0) >= at - _SENDER_SECONDS
            for other, agent in agents.items()
        ):
            return False
        view = look_at([seat.pane]).get(seat.pane)
        return view is not None and not view.is_shown

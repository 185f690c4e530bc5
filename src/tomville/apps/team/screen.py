"""Reading an agent's screen."""

from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import presence
from tomville.apps.agents.roster import team
from tomville.apps.tasks import board
from tomville.base.errors import Problem
from tomville.base.text import clean
from tomville.hosts import seats
from tomville.hosts.looking import look_at
from tomville.runtimes import screens


@action(
    "screen",
    who="owner",
    remote=True,
    private=True,
    text=lambda screen: screen["text"],
    examples=("tmv screen codex1",),
)
def screen(ctx: Context, name: Annotated[str, "The agent"]) -> dict[str, Any]:
    """Show what is on an agent's screen, as plain text.

    Nothing is typed, and a pane that has passed to another program is not read.
    """
    callers.check_member(ctx, name)
    return {"agent": name, "text": clean(_scripted(ctx, name) if ctx.is_scratch else _in_pane(ctx, name))}


def _in_pane(ctx: Context, name: str) -> str:
    seat = seats.load(ctx.ville, name)
    view = look_at([], [seat.pane]).get(seat.pane) if seat and seat.pane else None
    # What an agent left on the screen as it died tells why.
    if seat and view and (seat.has_keyboard(view) or (seat.owned and view.has_exited)):
        return screens.text_of(view.screen)
    if not presence.of(ctx, name):
        raise Problem("no_pane", f"{name} is not running. `tmv up` starts it.")
    raise Problem(
        "no_pane", f"Another program has {name}'s pane." if view else f"{name} runs outside herdr and tmux."
    )


def _scripted(ctx: Context, name: str) -> str:
    agent = next(agent for agent in team(ctx) if agent["name"] == name)
    card = board.card_in_hand(ctx.store, name)
    lines = [
        f"{name} is scripted. In a real ville, this is its terminal.",
        f"> {card['id']}: {card['title']}" if card else "",
        "● " + " · ".join(filter(None, (agent["status"], agent["detail"] or agent["tool"]))),
    ]
    return "\n\n".join(filter(None, lines))

"""The task board: make, claim, move and annotate cards."""

from typing import Annotated

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import WORDS, action
from tomville.actions.listing import Limit, limited
from tomville.apps.tasks import board, changes
from tomville.apps.tasks.board import Card
from tomville.base import clock
from tomville.base.text import aligned

TaskId = Annotated[str, "The task, such as T7"]


def _cards_text(cards: list[Card]) -> str:
    by_column = sorted(cards, key=lambda card: board.COLUMNS.index(card["column"]))
    rows = [[card["id"], card["column"], card["agent"] or "-", card["title"]] for card in by_column]
    return "\n".join(aligned(rows))


def _card_text(card: Card) -> str:
    lines = [_cards_text([card])]
    for note in card.get("notes", []):
        lines.append(f"  {clock.local(note['time'])} {note['from']}: " + note["text"].replace("\n", "\n    "))
    return "\n".join(lines)


def _check_holder(ctx: Context, agent: str | None) -> None:
    if agent and agent != ctx.owner:
        callers.check_member(ctx, agent)


@action(
    "task new",
    writes="store",
    text=_card_text,
    examples=('tmv task new "Fix the login test"', 'tmv task new "Write the guide" --agent codex1'),
)
def new(
    ctx: Context,
    title: Annotated[str, "What is to be done", WORDS],
    *,
    agent: Annotated[str | None, "Keep it for this agent"] = None,
) -> Card:
    """Add a card to Todo."""
    _check_holder(ctx, agent)
    return changes.create(ctx, title, agent or None)


@action("task list", text=_cards_text, examples=("tmv task list", "tmv task list --column review --json"))
def list_cards(
    ctx: Context,
    *,
    column: Annotated[str | None, "Only todo, doing, review or done"] = None,
    agent: Annotated[str | None, "Only this agent's"] = None,
    limit: Limit = 100,
) -> list[Card]:
    """List the cards.

    When the list is cut, Done goes first and then the newest of Todo.
    """
    columns = (board.column_named(column),) if column else board.BY_URGENCY
    with ctx.store.transaction(writes=False):
        tasks = limited(
            ctx, limit, lambda count: board.most_urgent(ctx.store, columns, count, agent), "cards"
        )
    if not tasks:
        # Only now, because an agent that has left the team may still have cards.
        _check_holder(ctx, agent)
        if not ctx.dialogue.as_json:
            ctx.dialogue.tell(
                "No such tasks." if column or agent else 'No tasks. Add one: tmv task new "TITLE"'
            )
    return board.in_order(tasks)


@action("task show", text=_card_text, examples=("tmv task show T7",))
def show(ctx: Context, id: TaskId, *, limit: Limit = 1000) -> Card:
    """Show a card with its notes."""
    task = board.find(ctx.store, id)
    notes = limited(ctx, limit, lambda count: board.notes_of(ctx.store, task, count), "notes, the newest")
    history = {"created_by": task["created_by"], "created": task["created"], "updated": task["updated"]}
    return board.card_of(task) | history | {"notes": notes[::-1]}


@action("task take", writes="store", text=_card_text, examples=("tmv task take T7",))
def take(ctx: Context, id: TaskId) -> Card:
    """Claim a card and move it to Doing.

    Exits 3 if somebody else has it.
    """
    return changes.take(ctx, id)


@action(
    "task move",
    writes="store",
    text=_card_text,
    examples=("tmv task move T7 review", 'tmv task move T7 done "Merged into main"'),
)
def move(
    ctx: Context,
    id: TaskId,
    column: Annotated[str, "todo, doing, review or done"],
    note: Annotated[str | None, "A note to add with the move", WORDS] = None,
) -> Card:
    """Move a card to another column.

    A card that goes back to Todo is free for anyone to take. An agent's move from Todo to Doing is a claim,
    as with `take`.
    """
    return changes.move(ctx, id, board.column_named(column), note)


@action(
    "task note",
    writes="store",
    text=_card_text,
    examples=('tmv task note T7 "Tests pass; writing the docs"',),
)
def note(ctx: Context, id: TaskId, text: Annotated[str, "The note", WORDS]) -> Card:
    """Add a note to a card."""
    return changes.add_note(ctx, id, text)

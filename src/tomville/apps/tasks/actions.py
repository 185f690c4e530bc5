"""The task board: make, claim, move and annotate cards."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import WORDS, action
from tomville.actions.listing import Limit, limited
from tomville.apps.tasks import board, changes, claims, mirroring, source
from tomville.apps.tasks.board import Card
from tomville.apps.tasks.text import card_text, cards_text, details_text
from tomville.base import clock
from tomville.base.errors import Problem, WrongUsage
from tomville.boards import words
from tomville.store.database import Row

TaskId = Annotated[str, "The task: T7, or 12 for the issue #12"]
Note = Annotated[str | None, "A note to add with it", WORDS]
Body = Annotated[str | None, "The details"]
Priority = Annotated[str | None, "urgent, high, normal or low"]
Due = Annotated[str | None, "When it is due, such as `friday 17:00`; none for never"]


@contextmanager
def _changing(ctx: Context, task_id: str, note: str | None = None) -> Iterator[Row]:
    """The note is kept only if the change succeeds."""
    with mirroring.in_step(ctx, task_id, writes=True):
        task = board.find(ctx.store, task_id)
        if note:
            changes.add_note(ctx, task, note)
        yield task


def _holder(ctx: Context, typed: str) -> str:
    agent = callers.name_in(ctx, typed)
    if "@" in agent:
        from tomville.apps.tasks import villes

        agent = villes.by_machine(ctx.store, agent)
        if not villes.is_known(ctx.store, agent):
            raise Problem("unknown_agent", f"`{typed}` is of no ville that shares this board on GitHub.")
    elif agent != ctx.owner:
        callers.check_member(ctx, agent)
    return agent


def _status(typed: str, *, may_be_blocked: bool = True) -> str:
    status = words.status_of(typed)
    if not status or (status == words.BLOCKED and not may_be_blocked):
        raise WrongUsage(f"There is no column `{typed}`. The columns are: {', '.join(words.COLUMNS)}.")
    return status


def _priority(typed: str) -> str:
    if not (priority := words.priority_of(typed)):
        raise WrongUsage(f"There is no priority `{typed}`. Choose from: {', '.join(words.PRIORITIES)}.")
    return priority


def _due(ctx: Context, typed: str) -> str | None:
    """A day with no time means the end of its working hours."""
    from datetime import time

    from tomville.base.dates import moment_of

    if typed.lower() == "none":
        return None
    return clock.stamp(moment_of(typed, ctx.settings["timezone"], day_at=time(17)))


def _see_to_reminder(ctx: Context, card: Card) -> None:
    """It is the keeper that tells a card's holder when it is due."""
    if card["due"] and ctx.by_owner:
        ctx.start_keeper()


@action(
    "task new",
    remote=True,
    writes="store",
    text=card_text,
    examples=(
        'tmv task new "Fix the login test"',
        'tmv task new "Write the guide" --agent codex1 --priority high --depends T7',
    ),
)
def new(
    ctx: Context,
    title: Annotated[str, "What is to be done", WORDS],
    *,
    agent: Annotated[str | None, "Keep it for this agent"] = None,
    body: Body = None,
    priority: Priority = None,
    due: Due = None,
    depends: Annotated[list[str] | None, "A task that must be done first; repeat it for more"] = None,
) -> Card:
    """Add a card to Todo.

    On a GitHub board it waits a few seconds for the issue's number.
    """
    from tomville.apps.tasks import dependencies

    fields = {
        "title": changes.checked_title(title),
        "body": changes.checked_body(body or ""),
        "priority": _priority(priority or "normal"),
        "agent": _holder(ctx, agent) if agent else None,
        "due": _due(ctx, due) if due else None,
        "publish": source.kind(ctx) == source.GITHUB,
    }
    with mirroring.in_step(ctx, *depends or (), writes=True):
        needed = [board.find(ctx.store, each) for each in depends or ()]
        task = board.numbered(ctx.store, changes.insert(ctx, **fields, unsent=1))
        changes.announce(ctx, "task.created", task)
        for each in needed:
            task = dependencies.add(ctx, task, each)
    card = board.card_of(mirroring.once_published(ctx, task))
    _see_to_reminder(ctx, card)
    return card


@action(
    "task list",
    remote=True,
    text=cards_text,
    examples=("tmv task list", "tmv task list --ready", "tmv task list --column review --json"),
)
def list_cards(
    ctx: Context,
    *,
    column: Annotated[str | None, "Only todo, doing, review, done or blocked"] = None,
    agent: Annotated[str | None, "Only this agent's; - for nobody's"] = None,
    priority: Annotated[str | None, "Only urgent, high, normal or low"] = None,
    ready: Annotated[bool, "Only those that can be started now, best first"] = False,
    blocked: Annotated[bool, "Only those that are blocked"] = False,
    search: Annotated[str | None, "Only those with this text in their id, title or body"] = None,
    limit: Limit = 100,
) -> list[Card]:
    """List the cards.

    When the list is cut, Done goes first and then the least urgent of Todo.
    """
    status = _status(column) if column else None
    agent = agent and callers.name_in(ctx, agent)
    columns: tuple[str, ...] = ("todo",) if ready else board.BY_URGENCY
    if status in words.COLUMNS:
        columns = (status,)
    only = board.Filter(
        agent=agent,
        priority=_priority(priority) if priority else None,
        blocked=blocked or status == words.BLOCKED,
        ready=ready,
        search=search,
    )
    with mirroring.in_step(ctx, writes=False):
        tasks = limited(ctx, limit, lambda count: board.in_columns(ctx.store, columns, count, only), "cards")
    if not tasks:
        # Only now, because an agent that has left the team may still have cards.
        if agent and agent != board.NOBODY:
            _holder(ctx, agent)
        if not ctx.dialogue.as_json and not mirroring.remarks(ctx):
            ctx.dialogue.tell(
                "No such tasks." if column or any(only) else 'No tasks. Add one: tmv task new "TITLE"'
            )
    return list(map(board.card_of, tasks)) if ready else board.in_order(tasks)


@action("task show", remote=True, text=details_text, examples=("tmv task show T7",))
def show(ctx: Context, id: TaskId, *, limit: Limit = 1000) -> Card:
    """Show a card with its details, dependencies and notes."""
    with mirroring.in_step(ctx, id, writes=False):
        task = board.find(ctx.store, id)
        notes = limited(ctx, limit, lambda count: board.notes_of(ctx.store, task, count), "notes, the newest")
        return board.card_of(task) | {
            **{name: task[name] for name in ("body", "created_by", "created", "updated")},
            "depends_on": [each["id"] for each in board.dependencies_of(ctx.store, task)],
            "needed_by": [each["id"] for each in board.dependants_of(ctx.store, task)],
            "notes": notes[::-1],
        }


@action(
    "task edit",
    remote=True,
    writes="store",
    text=card_text,
    examples=("tmv task edit T7 --priority urgent", 'tmv task edit T7 --title "Fix the logout test"'),
)
def edit(
    ctx: Context,
    id: TaskId,
    *,
    title: Annotated[str | None, "What is to be done"] = None,
    body: Body = None,
    priority: Priority = None,
    due: Due = None,
) -> Card:
    """Change a card's title, details, priority or due date."""
    given = {"title": title, "body": body, "priority": priority}
    checks = {"title": changes.checked_title, "body": changes.checked_body, "priority": _priority}
    fields: dict[str, str | None] = {
        name: checks[name](value) for name, value in given.items() if value is not None
    }
    if due is not None:
        fields["due"] = _due(ctx, due)
    if not fields:
        raise WrongUsage(
            "Say what to change: --title, --body, --priority or --due. `tmv task give` changes its agent."
        )
    with _changing(ctx, id) as task:
        card = changes.edit(ctx, task, fields)
    _see_to_reminder(ctx, card)
    return card


@action("task take", remote=True, writes="store", text=card_text, examples=("tmv task take T7",))
def take(ctx: Context, id: TaskId) -> Card:
    """Claim a card and move it to Doing.

    Exits 3 if somebody else has it, or if it waits on another task. A card in Review goes to the first
    reviewer who takes it.
    """
    with _changing(ctx, id) as task:
        return claims.take(ctx, task)


@action("task next", remote=True, writes="store", text=card_text, examples=("tmv task next",))
def take_next(ctx: Context) -> Card:
    """Claim the best task that is ready.

    That is the most urgent of the free cards and those kept for you. Exits 1 if there is none.
    """
    with mirroring.in_step(ctx, writes=True):
        return claims.take_next(ctx)


@action(
    "task give",
    remote=True,
    writes="store",
    text=card_text,
    examples=(
        "tmv task give T7 codex1",
        'tmv task give T7 codex2 "The parser is new" --column review --tell',
    ),
)
def give(
    ctx: Context,
    id: TaskId,
    agent: Annotated[str, "Who gets it"],
    note: Note = None,
    *,
    column: Annotated[str | None, "Move it to this column too"] = None,
    tell: Annotated[bool, "Also send the agent a message that says so"] = False,
) -> Card:
    """Hand a card to an agent.

    Its holder, the lead and the owner may do so, and anyone if it is free.
    """
    holder = _holder(ctx, agent)
    if tell and "@" in holder:
        raise WrongUsage("--tell is for this ville's agents. Give the card without it, and use `tmv send`.")
    with _changing(ctx, id, note) as task:
        card = claims.give(ctx, task, holder, _status(column or task["column"], may_be_blocked=False))
        if tell:
            from tomville.apps.messages import addresses

            addresses.check_may_write(ctx, addresses.resolve(ctx, holder))
            given = board.numbered(ctx.store, task["number"])
            changes.tell_holder(ctx, given, addresses.own_address(ctx), f"{card['id']} is yours.")
        return card


@action(
    "task release",
    remote=True,
    writes="store",
    text=card_text,
    examples=('tmv task release T7 "Out of my depth"',),
)
def release(ctx: Context, id: TaskId, note: Note = None) -> Card:
    """Let go of a card, so that anyone may take it.

    One in Doing goes back to Todo.
    """
    with _changing(ctx, id, note) as task:
        return claims.release(ctx, task)


@action(
    "task move",
    remote=True,
    writes="store",
    text=card_text,
    examples=("tmv task move T7 review", 'tmv task move T7 done "Merged into main"'),
)
def move(
    ctx: Context,
    id: TaskId,
    column: Annotated[str, "todo, doing, review, done or blocked"],
    note: Note = None,
) -> Card:
    """Move a card to another column.

    A card that goes back to Todo is free for anyone to take. An agent's move from Todo to Doing is a claim,
    as with `take`. `blocked` is the same as `task block`, and any other move unblocks.
    """
    status = _status(column)
    with _changing(ctx, id, None if status == words.BLOCKED else note) as task:
        if status == words.BLOCKED:
            return claims.block(ctx, task, (note or "").strip() or "no reason given")
        return claims.move(ctx, task, status)


@action(
    "task block",
    remote=True,
    writes="store",
    text=card_text,
    examples=('tmv task block T7 "Needs an API key"',),
)
def block(ctx: Context, id: TaskId, reason: Annotated[str, "What it is stuck on", WORDS]) -> Card:
    """Flag a card as blocked.

    It stays in its column, and `task next` passes it over.
    """
    if not reason.strip():
        raise WrongUsage("Say what it is stuck on.")
    with _changing(ctx, id) as task:
        return claims.block(ctx, task, reason)


@action(
    "task unblock",
    remote=True,
    writes="store",
    text=card_text,
    examples=('tmv task unblock T7 "The key is in .env"',),
)
def unblock(ctx: Context, id: TaskId, note: Note = None) -> Card:
    """Take the blocked flag off a card, and tell its holder."""
    with _changing(ctx, id, note) as task:
        return claims.unblock(ctx, task)


@action(
    "task depends",
    remote=True,
    writes="store",
    text=card_text,
    examples=("tmv task depends T8 T7", "tmv task depends T8 --remove T7"),
)
def depends(
    ctx: Context,
    id: TaskId,
    dep: Annotated[str, "The task that must be done first"],
    *,
    remove: Annotated[bool, "Stop waiting on it"] = False,
) -> Card:
    """Make a task wait on another.

    It cannot be taken until the other is done, and its holder is told when it is. A cycle is refused.
    """
    from tomville.apps.tasks import dependencies

    change = dependencies.remove if remove else dependencies.add
    with mirroring.in_step(ctx, id, dep, writes=True):
        return board.card_of(change(ctx, board.find(ctx.store, id), board.find(ctx.store, dep)))


@action(
    "task note",
    remote=True,
    writes="store",
    text=card_text,
    examples=('tmv task note T7 "Tests pass; writing the docs"',),
)
def note(ctx: Context, id: TaskId, text: Annotated[str, "The note", WORDS]) -> Card:
    """Add a note to a card."""
    with _changing(ctx, id) as task:
        return changes.add_note(ctx, task, text)

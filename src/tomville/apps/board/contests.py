"""Settles a card that two villes both think theirs: the claim that reached GitHub first stands."""

import re

from tomville.actions.context import Context
from tomville.apps.tasks import board, changes, merging, villes
from tomville.base.names import TOMVILLE
from tomville.boards.words import Fields
from tomville.store.database import Row

# What a holder says of its card, and so what goes with a lost claim.
_THE_HOLDERS = ("agent", "column", "blocked")
_ADDRESS = re.compile(r"[\w-]+(@[\w-]+)?", re.ASCII)


def absorb(ctx: Context, task: Row, *, base: Fields, ours: Fields, theirs: Fields, is_shared: bool) -> None:
    """As `merging.absorb`, whose rule that the store wins would have each ville win in turn."""
    is_shared = is_shared or villes.is_elsewhere(theirs["agent"])
    is_taken = is_shared and _claims(theirs, base) and theirs["agent"] != ours["agent"]
    is_lost = is_taken and _claims(ours, base)
    if is_taken and (ours["agent"] or base["agent"]):
        for name in _THE_HOLDERS:
            if ours[name] not in (base[name], theirs[name]) or (name == "agent" and is_lost):
                clash = {"field": name, "kept": theirs[name], "lost": ours[name]}
                changes.announce(ctx, "task.clash", task, clash)
        base = base | {name: ours[name] for name in _THE_HOLDERS}
    merging.absorb(ctx, task, base=base, ours=ours, theirs=theirs)
    if not is_shared:
        return
    holder = board.numbered(ctx.store, task["number"])["agent"]
    if is_lost and not villes.is_elsewhere(ours["agent"]):
        ctx.store.update("tasks", "number", task["number"], lost_by=ours["agent"])
        _tell_to_stop(ctx, task, f"{_called(holder)} claimed it first")
    elif holder != ours["agent"] and ours["column"] == "doing":
        _tell_to_stop(ctx, task, f"it has gone to {_called(holder)}" if holder else "it has been released")


def _claims(side: Fields, base: Fields) -> bool:
    """Starting a card that was kept for an agent is a claim too."""
    has_started = side["column"] == "doing" != base["column"]
    return bool(side["agent"]) and (side["agent"] != base["agent"] or has_started)


def _called(holder: str) -> str:
    """A label can hold any words, and these go into a prompt in Tomville's name."""
    return holder if _ADDRESS.fullmatch(holder) else "somebody else"


def _tell_to_stop(ctx: Context, task: Row, why: str) -> None:
    news = f"{task['id']} is not yours any more: {why}. Stop work on it, and leave a note of what you did."
    changes.tell_holder(ctx, task, TOMVILLE, news)

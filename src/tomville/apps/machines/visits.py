"""This ville's side of being followed: who follows it, and what they may see of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.agents import elsewhere
from tomville.apps.machines import forms
from tomville.apps.messages import crossing
from tomville.base import locks
from tomville.base.errors import Problem
from tomville.base.files import write_record

Record = dict[str, Any]


def admit(ctx: Context, request: Record) -> str:
    """The name that the caller's machine has here, which is its host's unless that is taken."""
    visitor = {"key": request["key"], "owner": forms.sender(request.get("owner"))}
    with _changing_visitors(ctx) as visitors:
        name = next((name for name, each in visitors.items() if each["key"] == visitor["key"]), "")
        if not name:
            host = forms.name(str(request.get("host"))[:24])
            stem = "home" if host in ("", "localhost") else host
            names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            name = next(name for name in names if name not in (*visitors, *ctx.settings.machines))
        visitors[name] = visitor
    return name


def dismiss(ctx: Context, name: str) -> dict[str, list[str]]:
    """Returns what became of the mail for it."""
    with _changing_visitors(ctx) as visitors:
        visitors.pop(name, None)
    return crossing.close(ctx, name, f"{name} no longer follows this ville.")


@contextmanager
def _changing_visitors(ctx: Context) -> Iterator[dict[str, dict[str, str]]]:
    file = elsewhere.visitors_file(ctx.ville)
    if not (turn := locks.acquire(file.with_suffix(".lock"), wait=10)):
        raise Problem("busy", f"{file} is being saved by another command. Try again.")
    with turn:
        visitors = elsewhere.visitors(ctx)
        yield visitors
        if visitors != elsewhere.visitors(ctx) and not ctx.dry_run:
            write_record(file, visitors)


def own_status(ctx: Context) -> Record:
    """Without what this ville itself sees on other machines: links are not transitive."""
    status = perform(ctx, "status")
    return {key: status.get(key) for key in forms.STATUS} | {
        "agents": [agent for agent in status["agents"] if not agent["machine"]],
        "needs_you": [need for need in status["needs_you"] if "@" not in need["agent"]],
    }

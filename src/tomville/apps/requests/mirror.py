"""The requests of the machines that this ville follows, and the owner's decisions on their way there.

Both are in the owner's own folder. An input is written once, so what was shown is what a decision is about.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
from tomville.apps.agents.elsewhere import Link
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_atomically, write_record
from tomville.base.text import one_line

Request = dict[str, Any]
# By bare id: the one that each has there, without @MACHINE.
Records = dict[str, Request]

# The journal's event for any change in what a machine has for the owner.
CHANGED = "machine.needs"

_SETTLED_KEPT = 50


def listed_ids(link: Link) -> list[str]:
    """Of the requests that were open there when it was last heard from."""
    return [need["id"] for need in link["seen"]["needs_you"] if need["kind"] == "request"]


def records(ctx: Context, machine: str) -> Records:
    return read_record(elsewhere.requests_file(ctx.ville, machine))


def of_link(ctx: Context, link: Link) -> list[Request]:
    """As the ledger gives its own, with `id` and `agent` ending in @MACHINE."""
    machine, listed = link["machine"], listed_ids(link)
    # Without the cause, which `status` gives. It changes with each try, and each change would edit a card.
    outage = elsewhere.outage(link).removesuffix(f": {link['reason']}")
    return [
        record
        | {key: f"{record[key]}@{machine}" for key in ("id", "agent")}
        | {"machine": machine, "outage": outage, "is_listed": record["id"] in listed}
        for record in records(ctx, machine).values()
    ]


def everything(ctx: Context) -> list[Request]:
    return [request for link in elsewhere.links(ctx) for request in of_link(ctx, link)]


def find(ctx: Context, address: str) -> Request:
    bare_id, _, machine = address.partition("@")
    why = "`tmv request list` shows them"
    if machine in ctx.settings.machines:
        link = elsewhere.link(ctx, machine)
        if request := next((each for each in of_link(ctx, link) if each["id"] == address), None):
            return request
        if bare_id in listed_ids(link):
            why = f"It has yet to come from {machine}"
    raise Problem("unknown_request", f"There is no request `{one_line(address, 80)}`. {why}.")


def input_of(ctx: Context, request: Request) -> dict[str, Any] | None:
    return read_record(_input_file(ctx, request["machine"], request["id"].partition("@")[0])).get("input")


def keep_input(ctx: Context, machine: str, bare_id: str, tool_input: dict[str, Any] | None) -> None:
    write_atomically(_input_file(ctx, machine, bare_id), json.dumps({"input": tool_input}).encode(), 0o600)


@contextmanager
def changing(ctx: Context, machine: str) -> Iterator[Records]:
    """The store's lock gives the turn, because the phone holds that one already when it decides."""
    with ctx.store.transaction():
        kept = records(ctx, machine)
        yield kept
        listed = listed_ids(elsewhere.link(ctx, machine))
        past = [
            bare_id for bare_id, record in kept.items() if bare_id not in listed and not record["decision"]
        ]
        past.sort(key=lambda bare_id: kept[bare_id]["settled"] or kept[bare_id]["opened"])
        for bare_id in past[:-_SETTLED_KEPT]:
            del kept[bare_id]
            _input_file(ctx, machine, bare_id).unlink(missing_ok=True)
        if kept != records(ctx, machine):
            write_record(elsewhere.requests_file(ctx.ville, machine), kept)


def _input_file(ctx: Context, machine: str, bare_id: str) -> Path:
    return elsewhere.requests_folder(ctx.ville, machine) / f"{bare_id}.json"

"""Finds requests, and settles each of them once."""

from typing import Any, Literal

from tomville.actions.context import Context
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.names import TOMVILLE
from tomville.base.text import one_line
from tomville.store import journal
from tomville.store.database import Row

Request = dict[str, Any]
Outcome = Literal[
    "allowed", "denied", "answered", "answered_in_terminal", "handed_back", "timed_out", "cancelled"
]

_COLUMNS = """id, agent, kind, tool, state, held, withheld, opened, expires, folder, subagent, subagent_type,
    summary, blocked_because, call, settled, surface, note"""
# A forged row must not pass for another machine's request.
_OWN = f"SELECT {_COLUMNS} FROM requests WHERE NOT instr(id, '@')"
_NOTE_IN_EVENT = 500


def find(ctx: Context, request_id: str) -> Request:
    """One on another machine is ID@MACHINE, and only that has a `machine`."""
    if "@" in request_id:
        from tomville.apps.requests import mirror

        return mirror.find(ctx, request_id.strip().lower())
    row = ctx.store.row(f"SELECT {_COLUMNS} FROM requests WHERE id = ?", request_id.strip().lower())
    if not row:
        raise Problem(
            "unknown_request", f"There is no request `{request_id}`. `tmv request list` shows them."
        )
    return _verified(ctx, row)


def pending(ctx: Context, agent: str | None = None) -> list[Request]:
    """Oldest first."""
    rows = ctx.store.rows(f"{_OWN} AND state = 'pending' ORDER BY number")
    return [_verified(ctx, row) for row in rows if agent in (None, row["agent"])]


def newest(ctx: Context, count: int) -> list[Request]:
    rows = ctx.store.rows(f"{_OWN} ORDER BY number DESC LIMIT ?", count)
    return [_verified(ctx, row) for row in rows]


def on_machines(ctx: Context, *, settled_too: bool = False) -> list[Request]:
    if not ctx.settings.machines:
        return []
    from tomville.apps.requests import mirror

    return [each for each in mirror.everything(ctx) if settled_too or each["state"] == "pending"]


def has_dialog(request: Request) -> bool:
    """Whether its agent stands still for it, as it does not after a safety block or a question in words."""
    return bool(request["kind"] != "safety" and request["tool"])


def hides_dialog(request: Request) -> bool:
    """Whether it is held in a way that keeps the terminal's own dialog from opening."""
    return bool(request["held"] and request["withheld"])


def need_of(request: Request) -> dict[str, Any]:
    """As an entry of Needs you."""
    lead_in = {"plan": "Plan: ", "safety": "Safety block: "}.get(request["kind"], "")
    return {
        "kind": "request",
        "agent": request["agent"],
        "text": lead_in + request["summary"],
        "since": clock.stamp(request["opened"]),
        "id": request["id"],
        "held": bool(request["held"]),
    }


def settle(ctx: Context, request: Request, state: Outcome, note: str = "", *, surface: str = "") -> bool:
    """False if it had settled already. `surface` is where the owner decided it, if they did."""
    with ctx.store.transaction():
        if ctx.store.value("SELECT state FROM requests WHERE id = ?", request["id"]) != "pending":
            return False
        overrule(ctx, request, state, note, surface)
        return True


def overrule(ctx: Context, request: Request, state: Outcome, note: str, surface: str = "") -> None:
    """Records an outcome whatever the row says. Only a row that was forged needs more than `settle`."""
    with ctx.store.transaction():
        ctx.store.update(
            "requests", "id", request["id"], state=state, settled=clock.now(), note=note, surface=surface
        )
        remark = f" ({one_line(note, _NOTE_IN_EVENT)})" if note else ""
        text = f"{state.replace('_', ' ')}: {request['summary']}{remark}"
        facts = {key: request[key] for key in ("id", "agent", "kind", "tool", "summary")}
        facts |= {"state": state, "surface": surface, "text": text}
        if surface or state == "timed_out":
            via = f"{surface or 'timeout'}-{'question' if request['kind'] == 'question' else 'approval'}"
            sender = ctx.owner if surface else TOMVILLE
            facts["copy"] = {
                "from": sender,
                "to": request["agent"],
                "text": text,
                "via": via,
                "id": request["id"],
            }
        journal.record(ctx.store, "request.settled", facts)


def _verified(ctx: Context, row: Row) -> Request:
    """While its hook's record is there, a request is shown as that has it, whatever the store says now."""
    from tomville.apps.requests import vault

    request = dict(row) | {"is_genuine": False}
    if facts := vault.facts_of(ctx.ville, row["id"]):
        request |= facts | {"is_genuine": True}
    return request

"""Opens a request and, if the mode holds it, waits for its answer. It runs in the asking agent's hook."""

import json
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.apps.requests import ladder, ledger, vault
from tomville.apps.requests.ledger import Request
from tomville.base import clock, limits
from tomville.base.errors import Problem
from tomville.base.text import clean, one_line
from tomville.runtimes import asking, tool_input
from tomville.runtimes.asking import Asked
from tomville.runtimes.events import what_is_wanted
from tomville.store import journal

_POLL_SECONDS = 0.03
_INPUTS_KEPT = 1000


class Verdict(NamedTuple):
    state: str
    # What the hook is to print. None leaves the decision to the terminal.
    reply: dict[str, Any] | None = None


def ask(ctx: Context, agent: str, asked: Asked, is_abandoned: Callable[[], bool] = lambda: False) -> Verdict:
    mode = ladder.current(ctx.ville)
    if mode == "off":
        return Verdict("pending")
    row = presence.of(ctx, agent)
    is_codex = bool(row and row["kind"] == "codex")
    withheld = is_codex or bool(asked.subagent)
    held = asked.can_be_held and ladder.holds(mode, hides_dialog=withheld)
    seconds = ctx.settings["approvals.timeout_seconds"]
    if is_codex:
        seconds = min(seconds, ctx.settings["approvals.codex_hold_seconds"])
    request = _facts(agent, asked, held=held, withheld=withheld, seconds=seconds)
    # Taken before the writes, which may wait, so that the hold ends when the request says it expires.
    deadline = time.monotonic() + seconds
    with ExitStack() as holding:
        vault.deposit(ctx.ville, request, asked.input)
        if held and (lock := vault.hold(ctx.ville, request["id"])):
            holding.enter_context(lock)
        _record(ctx, request, asked)
        if not held:
            return Verdict("pending")
        verdict = _await(ctx, request, asked, deadline, is_abandoned)
    if verdict.state != "pending":
        vault.discard(ctx.ville, request["id"])
    return verdict


def _facts(agent: str, asked: Asked, *, held: bool, withheld: bool, seconds: float) -> Request:
    now = clock.now()
    return {
        "id": os.urandom(6).hex(),
        "agent": agent,
        "kind": asked.kind,
        "tool": one_line(asked.tool, 200),
        "held": held,
        "withheld": withheld,
        "opened": now,
        "expires": now + seconds if held else None,
        "folder": tool_input.visible(asked.folder),
        "subagent": one_line(asked.subagent, 200),
        "subagent_type": one_line(asked.subagent_type or ("sub-agent" if asked.subagent else ""), 200),
        "summary": _summary_of(asked),
        "blocked_because": clean(asked.reason),
        "call": asking.fingerprint(asked.tool, asked.input),
    }


def _summary_of(asked: Asked) -> str:
    if asked.tool:
        return tool_input.summary_of(asked)
    from tomville.apps.requests import prose

    return prose.summary_of(asked.input["message"])


def _record(ctx: Context, request: Request, asked: Asked) -> None:
    kept = json.dumps(asked.input)
    with ctx.store.transaction():
        number = ctx.store.insert(
            "requests", **request, input=kept if len(kept) <= limits.TEXT_BYTES else None
        )
        # One that is still open is shown from the vault.
        ctx.store.update("requests", "number", number - _INPUTS_KEPT, input=None)
        journal.record(
            ctx.store,
            "request.opened",
            {key: request[key] for key in ("id", "agent", "kind", "tool", "held", "summary")},
        )
        if ledger.has_dialog(request):
            source = presence.HOLDING if ledger.hides_dialog(request) else "hook"
            presence.set_status(ctx, request["agent"], "blocked", source, what_is_wanted(asked.tool))


def _await(
    ctx: Context, request: Request, asked: Asked, deadline: float, is_abandoned: Callable[[], bool]
) -> Verdict:
    has_news = True
    while True:
        if time.monotonic() >= deadline:
            if verdict := _time_out(ctx, request, asked):
                return verdict
            has_news = True
        if has_news:
            row = ctx.store.row("SELECT state, note FROM requests WHERE id = ?", request["id"])
            if not row or row["state"] != "pending":
                state, note = (row["state"], str(row["note"])) if row else ("cancelled", "")
                return _leave(ctx, request, _obey(ctx, request, asked, state, note))
        if is_abandoned():
            return Verdict("pending")
        time.sleep(_POLL_SECONDS)
        has_news = ctx.store.changed()


def _time_out(ctx: Context, request: Request, asked: Asked) -> Verdict | None:
    """None if it was settled at the last moment."""
    if request["withheld"] or ctx.settings["approvals.on_timeout"] != "deny":
        note, reply = "left to the terminal", None
    else:
        note = "cancelled" if asked.kind == "question" else "denied"
        reply = asking.deny_reply(
            f"Nobody answered in time, so this was {note}. Do not try it another way; ask the owner."
        )
    with ctx.store.transaction():
        if not ledger.settle(ctx, request, "timed_out", note):
            return None
        release_agent(ctx, request["agent"], goes_on=reply is not None)
    return Verdict("timed_out", reply)


def _obey(ctx: Context, request: Request, asked: Asked, state: str, note: str) -> Verdict:
    if state == "denied":
        refusal = "The owner sent the plan back" if asked.kind == "plan" else "The owner said no"
        return Verdict(state, asking.deny_reply(f"{refusal}: {clean(note)}" if note else f"{refusal}."))
    if state not in ("allowed", "answered"):
        return Verdict(state)
    answers = vault.signed_answers(ctx.ville, request["id"], state, asked.input)
    if answers is None:
        ledger.overrule(ctx, request, "cancelled", f"the store said {state}, but the owner had not")
        return Verdict("cancelled")
    return Verdict(state, asking.allow_reply(asked, answers))


def _leave(ctx: Context, request: Request, verdict: Verdict) -> Verdict:
    # The owner has been told that it is decided, so a full disk must not keep that from the agent.
    with suppress(Problem):
        release_agent(ctx, request["agent"], goes_on=verdict.reply is not None)
    return verdict


def release_agent(ctx: Context, name: str, *, goes_on: bool) -> None:
    """After a hold: the agent works again if it was answered, and else faces its own dialog."""
    with ctx.store.transaction():
        agent = presence.of(ctx, name)
        if not agent or agent["status"] != "blocked":
            return
        others = [request for request in ledger.pending(ctx, name) if ledger.has_dialog(request)]
        if goes_on and not others:
            presence.set_status(ctx, name, "working", "hook")
        elif agent["source"] == presence.HOLDING and not any(map(ledger.hides_dialog, others)):
            presence.set_status(ctx, name, "blocked", "hook", agent["detail"])

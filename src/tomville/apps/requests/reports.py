"""What each hook event says about its agent's open requests. None settles for a sibling's event."""

from tomville.actions.context import Context
from tomville.apps.requests import ledger
from tomville.apps.requests.ledger import Request
from tomville.base import clock, limits
from tomville.runtimes import asking
from tomville.runtimes.asking import Asked
from tomville.runtimes.events import HookEvent

_THREAD_ENDS = ("Stop", "StopFailure", "Interrupt", "SubagentStop")


def observe(ctx: Context, agent: str, event: HookEvent) -> bool:
    """Returns whether the session or sub-agent that spoke still has a dialog open."""
    everything = ledger.pending(ctx, agent)
    own = [each for each in everything if ledger.has_dialog(each) and each["subagent"] == event.subagent]
    if event.name in ("PostToolUse", "PostToolUseFailure"):
        ended = _end_call(ctx, agent, own, event) if own else None
        return any(request is not ended for request in own)
    if event.name in _THREAD_ENDS:
        for request in own:
            _end_with_turn(ctx, request)
        return False
    if event.name == "SessionEnd":
        for request in filter(ledger.has_dialog, everything):
            ledger.settle(ctx, request, "cancelled", "its session ended")
    elif event.name == "UserPromptSubmit":
        _hear_prompt(ctx, agent, [each for each in everything if not ledger.has_dialog(each)], event.prompt)
    return bool(own)


def asked_by(event: HookEvent) -> Asked | None:
    """What this event asks of the owner, if anything."""
    if event.name != "Stop" or event.subagent:
        return asking.asked_in(event)
    # The end is where a question is, and where a message over the limit is cut from.
    message = event.last_message[-limits.TEXT_BYTES // 4 :]
    if not any(mark in message for mark in "?？؟"):
        return None
    from tomville.apps.requests import prose

    return Asked("question", "", {"message": message}, event.folder) if prose.questions_in(message) else None


def _end_call(ctx: Context, agent: str, own: list[Request], event: HookEvent) -> Request | None:
    call = asking.fingerprint(event.tool, event.tool_input or {})
    request = next((each for each in own if each["call"] == call), None)
    if not request:
        return None
    # The very same call may have been asked for twice, and this may be the end of the one that is settled.
    twin = ctx.store.value(
        """SELECT id FROM requests WHERE agent = ? AND call = ? AND settled >= ? AND subagent = ?
        AND state IN ('allowed', 'answered', 'handed_back', 'answered_in_terminal') AND NOT has_ended""",
        agent,
        call,
        request["opened"],
        event.subagent,
    )
    ctx.store.update("requests", "id", twin or request["id"], has_ended=True)
    return request if not twin and ledger.settle(ctx, request, "answered_in_terminal") else None


def _end_with_turn(ctx: Context, request: Request) -> None:
    if ledger.hides_dialog(request):
        ledger.settle(ctx, request, "cancelled", "the turn ended first")
    else:
        ledger.settle(ctx, request, "answered_in_terminal")


def _hear_prompt(ctx: Context, agent: str, requests: list[Request], prompt: str) -> None:
    """A question in words, or a safety block, is dealt with once the person it was put to has spoken."""
    from tomville.apps.messages import addresses, envelope, mailbox

    numbers = envelope.numbers_in(prompt)
    for request in requests:
        if not numbers and not prompt.lstrip().startswith("<task-notification>"):
            ledger.settle(ctx, request, "answered_in_terminal")
        elif request["kind"] == "question":
            senders = mailbox.senders_since(ctx, numbers, clock.stamp(request["opened"]))
            far_owners = (each for each in senders if "@" in each and addresses.is_owner_elsewhere(ctx, each))
            if addresses.OWNER in senders or any(far_owners):
                ledger.settle(ctx, request, "answered", "by a message")
            elif ctx.lead in senders and agent != ctx.lead:
                ledger.settle(ctx, request, "cancelled", f"{ctx.lead} has written to it since")

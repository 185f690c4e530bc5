"""Read and answer what agents ask of you."""

from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.listing import Limit, limited
from tomville.apps.requests import answering, ledger, terminal, view
from tomville.base import clock
from tomville.base.text import aligned, counted

Shown = dict[str, Any]
RequestId = Annotated[str, "The request, as `tmv request list` names it: ID, or ID@MACHINE"]

_ARGUMENTS = {"answer": ' "ANSWER"...', "deny": ' [--reason "WHY"]'}


def _list_text(requests: list[Shown]) -> str:
    if not requests:
        return "No requests."
    rows = [
        [each["id"], clock.age(each["time"]), each["agent"], _state_word(each), each["summary"]]
        for each in requests
    ]
    return "\n".join([*aligned(rows), "Read one in full with: tmv request show ID"])


def _state_word(request: Shown) -> str:
    if request["queued"]:
        return "queued"
    return "held" if request["held"] and request["choices"] else str(request["state"])


def _whole_text(request: Shown) -> str:
    lines = [f"{request['id']}  {request['title']}  {clock.local(request['time'])}"]
    for part in [{"label": "Folder", "text": request["folder"]}, *request["parts"]]:
        # Behind a bar, so that no line of the input can pass for one of ours.
        lines += [f"{part['label']}:", "  │ " + part["text"].replace("\n", "\n  │ ")]
    until = (
        f" It is held until {clock.local(request['expires'])}."
        if request["expires"] and request["choices"]
        else ""
    )
    commands = [
        [
            choice["label"],
            f"tmv request {choice['action']} {request['id']}{_ARGUMENTS.get(choice['action'], '')}",
        ]
        for choice in request["choices"]
    ]
    if request["state"] == "pending" and not commands and not request["queued"]:
        commands = [["Go there", f"tmv open {request['agent']}"]]
    return "\n".join([*lines, request["outcome"] + until, *aligned(commands, "  ")])


def _outcome_text(request: Shown) -> str:
    # The title names the tool already.
    summary = request["summary"].removeprefix(f"{request['tool']}: ")
    return f"{request['title']}: {summary}\n{request['outcome']}"


def _catch_up(ctx: Context) -> None:
    """With no keeper, nobody has noticed a hook that died."""
    if ctx.by_owner and not ctx.dry_run:
        terminal.review(ctx)


def _decide(ctx: Context, request_id: str, choice: str, **words: Any) -> Shown:
    if "@" not in request_id:
        return answering.decide(ctx, request_id, choice, **words)
    from tomville.apps.requests import deciding_afar

    return deciding_afar.decide(ctx, request_id, choice, **words)


@action(
    "request list",
    remote=True,
    text=_list_text,
    examples=("tmv request list", "tmv request list --all --json"),
)
def list_requests(
    ctx: Context, *, all: Annotated[bool, "The settled ones too"] = False, limit: Limit = 100
) -> list[Shown]:
    """List the open requests, oldest first."""
    _catch_up(ctx)
    far = ledger.on_machines(ctx, settled_too=all)

    def listed(count: int) -> list[ledger.Request]:
        own = ledger.newest(ctx, count) if all else ledger.pending(ctx)
        return sorted(own + far, key=lambda request: request["opened"], reverse=all) if far else own

    requests = limited(ctx, limit, listed, f"requests, the {'newest' if all else 'oldest'}")
    return [view.brief(request) for request in (requests[::-1] if all else requests)]


@action("request show", remote=True, text=_whole_text, examples=("tmv request show 3f9a1c07be42",))
def show(ctx: Context, id: RequestId) -> Shown:
    """Show a request's whole input, and how it can be answered."""
    return view.whole(ctx, ledger.find(ctx, id))


@action(
    "request allow",
    remote=True,
    who="owner",
    writes="store",
    text=_outcome_text,
    examples=("tmv request allow 3f9a1c07be42",),
)
def allow(ctx: Context, id: RequestId) -> Shown:
    """Allow one tool call, approve a plan, or have a blocked action retried.

    It covers this one request: there is no "always". Exits 3 if the request is settled already.
    """
    return _decide(ctx, id, "allow")


@action(
    "request deny",
    remote=True,
    who="owner",
    writes="store",
    text=_outcome_text,
    examples=('tmv request deny 3f9a1c07be42 --reason "Use make instead"',),
)
def deny(ctx: Context, id: RequestId, *, reason: Annotated[str, "Why; the agent is told"] = "") -> Shown:
    """Deny a tool call, send a plan back, or decline a question."""
    return _decide(ctx, id, "deny", reason=reason)


@action(
    "request answer",
    remote=True,
    who="owner",
    writes="store",
    text=_outcome_text,
    examples=(
        "tmv request answer 3f9a1c07be42 SQLite",
        'tmv request answer 3f9a1c07be42 Postgres "Lint, Types"',
    ),
)
def answer(
    ctx: Context,
    id: RequestId,
    answers: Annotated[
        list[str], "One for each question: an option, several with commas between, or your own words"
    ],
) -> Shown:
    """Answer an agent's questions."""
    return _decide(ctx, id, "answer", answers=answers)


@action(
    "request handback",
    remote=True,
    who="owner",
    writes="store",
    text=_outcome_text,
    examples=("tmv request handback 3f9a1c07be42",),
)
def handback(ctx: Context, id: RequestId) -> Shown:
    """Stop holding a request, so that its dialog opens at the terminal."""
    return _decide(ctx, id, "handback")


@action(
    "request relay",
    who="owner",
    writes="store",
    text=lambda told: f"Told of {counted(len(told['requests']), 'request')}.",
    examples=("""tmv request relay '{"format": 1, "key": "laptop", "requests": []}'""",),
)
def relay(ctx: Context, bag: Annotated[str, "The requests, and any decision on each, as JSON"]) -> Shown:
    """Exchange requests and decisions with a ville that follows this one. That ville runs it over ssh."""
    from tomville.apps.requests import relayed

    return relayed.answer(ctx, bag)

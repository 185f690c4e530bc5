"""An agent asks the owner to do something in the browser, and is told when that is over."""

from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import WORDS, action
from tomville.apps.browser import needs
from tomville.apps.messages import mailbox
from tomville.base import clock, limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.names import TOMVILLE, UNKNOWN, is_name
from tomville.base.text import one_line
from tomville.store import journal


@action(
    "browser request-help",
    text=lambda asked: f"{asked['id']} is in Needs you. End your turn: a message will say when it is done.",
    writes="store",
    examples=('tmv browser request-help "Please log in to shop.example.com"',),
)
def request_help(
    ctx: Context, text: Annotated[str, "What to do, and on which page", WORDS]
) -> dict[str, Any]:
    """Ask the owner to do something in the browser, such as a login or a captcha.

    It replaces your earlier request, if that is still open.
    """
    wish = one_line(text)
    if not 0 < len(wish) <= needs.MOST_CHARACTERS:
        raise WrongUsage(f"Say what the owner should do, in at most {needs.MOST_CHARACTERS} characters.")
    if ctx.by_owner or ctx.caller == UNKNOWN:
        raise Problem(
            "not_allowed", "Only an agent of this ville can ask for help, since it gets the answer."
        )
    with ctx.store.transaction():
        ctx.store.run("DELETE FROM browser_help WHERE agent = ?", ctx.caller)
        number = ctx.store.insert("browser_help", time=clock.stamp(), agent=ctx.caller, text=wish)
        asked = {"id": f"h{number}", "agent": ctx.caller, "text": wish}
        journal.record(ctx.store, "browser.help_asked", asked)
    return asked


@action(
    "browser help-done",
    remote=True,
    text=lambda answer: f"{answer['id']} is closed, and {answer['agent']} gets a message.",
    who="owner",
    writes="store",
    examples=("tmv browser help-done h1", 'tmv browser help-done h2 --declined --note "Use the test shop"'),
)
def help_done(
    ctx: Context,
    id: Annotated[str | None, "The request, as `tmv browser status` shows it. Default: the only one"] = None,
    *,
    declined: Annotated[bool, "Say that you will not do it"] = False,
    note: Annotated[str, "More for the agent to know"] = "",
) -> dict[str, Any]:
    """Tell an agent that you have done what it asked for in the browser."""
    limits.check_text(note, "note")
    with ctx.store.transaction():
        need = _open_request(ctx, id)
        ctx.store.run("DELETE FROM browser_help WHERE number = ?", int(need["id"][1:]))
        answer = {"id": need["id"], "agent": need["agent"], "declined": declined}
        journal.record(ctx.store, "browser.help_done", answer)
        # The request is not quoted: anyone can have written it, and it would come back with our authority.
        outcome = "will not do" if declined else "has done"
        told = f"{ctx.owner} {outcome} what you asked for in the browser ({need['id']})."
        if is_name(need["agent"]):
            mailbox.post(ctx, TOMVILLE, need["agent"], f"{told} {note}".strip(), "browser")
    ctx.start_keeper()
    return answer


def _open_request(ctx: Context, wanted: str | None) -> dict[str, Any]:
    waiting = needs.needing_owner(ctx)
    found = [need for need in waiting if not wanted or wanted.lower() in (need["id"], need["id"][1:])]
    if len(found) == 1:
        return found[0]
    if not waiting:
        raise Problem("no_request", "Nobody is waiting for help in the browser.")
    listed = ", ".join(f"{need['id']} ({need['agent']})" for need in waiting)
    raise Problem("no_request", f"Name one of the open requests: {listed}.")

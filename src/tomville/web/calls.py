"""Carries out the API's calls, each on a thread and a connection of its own."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from tomville.actions.context import Context
from tomville.actions.declare import Action
from tomville.actions.dialogue import Dialogue
from tomville.actions.perform import perform_action
from tomville.apps.web.links import Links
from tomville.apps.web.repeats import Repeats
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import one_line
from tomville.store import journal
from tomville.web import arguments, limits
from tomville.web.guard import Visitor
from tomville.web.operations import Operation
from tomville.web.refusals import answer, refusal
from tomville.web.threads import aside

ONCE_HEADER = "Idempotency-Key"
NOTICES_HEADER = "X-Tomville-Notices"

_MOST_NOTICES = 5


class Remote(Dialogue):
    """Nobody can be asked. What the command would say on stderr goes into a header."""

    is_remote = as_json = True

    def __init__(self, surface: str) -> None:
        self.surface = surface
        self.notices: list[str] = []

    def tell(self, text: str) -> None:
        if len(self.notices) < _MOST_NOTICES:
            self.notices.append(one_line(text, 200))


class Calls:
    def __init__(self, ctx: Context, links: Links, on_write: Callable[[], None]) -> None:
        self._ctx = ctx.reopened()
        self._links = links
        self._on_write = on_write
        self._repeats = Repeats(ctx.ville)
        self._under_way = limits.Quota(limits.CALLS_UNDER_WAY, "calls under way")

    def context(self, surface: str) -> Context:
        """The owner's, with the settings as they are now, or as they last were sound."""
        with suppress(Problem):
            self._ctx.refresh_settings()
        ctx = self._ctx.reopened()
        ctx.caller, ctx.dialogue = ctx.owner, Remote(surface)
        return ctx

    async def answer(self, request: Request, operation: Operation) -> Response:
        visitor: Visitor = request.user
        action = operation.action
        if action.private:
            visitor.check_may(f"see `{action.name}`")
        with self._under_way.one_for(visitor.link.id):
            only_reads = operation.method == "GET"
            given = await (arguments.to_read if only_reads else arguments.to_write)(request, operation)
            # A body can take its time, and the link and the settings count as they are once it is here.
            if visitor.link not in self._links.valid():
                raise Problem("bad_token", "This link ended while the call was arriving.")
            ctx = self.context(visitor.surface)
            if only_reads:
                result = await aside(partial(_perform, ctx, action, given))
                return answer(result, headers=_notices(ctx))
            ctx.dry_run = arguments.is_dry_run(request)
            write = partial(_perform, ctx, action, given, visitor)
            if (key := _key_of(request)) and not ctx.dry_run:
                write = partial(self._repeats.once, key, [action.name, given], write)
            result = await aside(write)
        self._on_write()
        if action.failed and action.failed(result):
            return refusal(Problem("failed", action.text(result)), result=result)
        if ctx.dry_run and isinstance(result, dict):
            result |= {"dry_run": True}
        return answer(result, headers=_notices(ctx))


def _perform(ctx: Context, action: Action, given: dict[str, object], writer: Visitor | None = None) -> Any:
    with closing(ctx):
        result = perform_action(ctx, action, given)
        if isinstance(result, Iterator):
            result = list(islice(result, limits.ITEMS + 1))
            if len(result) > limits.ITEMS:
                result.pop()
                ctx.dialogue.tell(f"Cut to the first {limits.ITEMS}.")
        if writer and not ctx.dry_run:
            _note(ctx, action, writer)
        return result


def _note(ctx: Context, action: Action, writer: Visitor) -> None:
    """The change has been made by now, and a caller who is told of a failure would make it again."""
    try:
        with ctx.store.transaction():
            facts = {"action": action.name, "surface": writer.surface, "link": writer.link.id}
            journal.record(ctx.store, "web.called", facts)
    except Problem as problem:
        ctx.dialogue.tell(f"Done, but not journalled: {problem.message}")


def _key_of(request: Request) -> str | None:
    key = request.headers.get(ONCE_HEADER)
    if key == "":
        raise WrongUsage(f"{ONCE_HEADER} is empty. Give each write a random one, or leave the header out.")
    return key


def _notices(ctx: Context) -> dict[str, str]:
    assert isinstance(ctx.dialogue, Remote)
    return {NOTICES_HEADER: json.dumps(ctx.dialogue.notices)} if ctx.dialogue.notices else {}

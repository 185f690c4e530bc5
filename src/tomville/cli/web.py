"""`tmv web`: starts the browser's office, on this project's ville or on the demo's."""

import asyncio
import gc
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from typing import Any

from tomville.actions.context import Context
from tomville.base import background
from tomville.web.address import Address

Started = dict[str, Any]


def start(
    ctx: Context, address: Address, *, demo: str | None, read_only: bool
) -> Started | Iterator[Started]:
    """`demo` is the shape of the demo's team. The iterator gives the link, and ends when the server does."""
    if not demo:
        ctx.require_store()
    if ctx.dry_run:
        return {"url": f"{address.origin}/", "read_only": read_only}
    return _serve(ctx, address, demo, read_only)


def _serve(user: Context, address: Address, demo: str | None, read_only: bool) -> Iterator[Started]:
    from tomville.demo.playing import playing
    from tomville.web import announcing
    from tomville.web.server import Server

    with ExitStack() as stack:
        listener = stack.enter_context(address.listen())
        if demo:
            ctx = stack.enter_context(playing(user, demo))
        else:
            ctx = user
            stack.enter_context(background.register_viewer(ctx.ville) or nullcontext())
            ctx.start_keeper()
        server = Server(ctx, address, user.dialogue, read_only=read_only)
        runner = stack.enter_context(asyncio.Runner())
        server.heed_signals(runner.get_loop())
        gc.freeze()
        started = announcing.new_link(ctx, address, read_only=read_only)
        announcing.before_link(user.dialogue, address, started, demo=bool(demo))
        yield started
        runner.run(server.serve(listener))

"""A demo agent asks through the real requests, so the viewer can answer it."""

import threading
from collections.abc import Generator
from contextlib import closing

from tomville.actions.context import Context
from tomville.apps.requests import holding, ledger
from tomville.runtimes.asking import Asked

PATIENCE_SECONDS = 20
_LOOK_SECONDS = 0.5


def ask(ctx: Context, agent: str, asked: Asked) -> Generator[float, None, str]:
    """Gives the state that it settled in. Left alone, it is answered at the agent's make-believe terminal."""
    opened, over = threading.Event(), threading.Event()

    def is_abandoned() -> bool:
        opened.set()
        return over.is_set()

    def hook(own: Context) -> None:
        try:
            with closing(own):
                holding.ask(own, agent, asked, is_abandoned)
        finally:
            opened.set()

    thread = threading.Thread(target=hook, args=(ctx.reopened(),), daemon=True)
    thread.start()
    try:
        opened.wait()
        # In the mode `off` there is none.
        request = next(iter(ledger.pending(ctx, agent)), None)
        if not request:
            return "answered_in_terminal"
        for _ in range(int(PATIENCE_SECONDS / _LOOK_SECONDS)):
            if not ledger.pending(ctx, agent):
                break
            yield _LOOK_SECONDS
        ledger.settle(ctx, request, "answered_in_terminal")
        return str(ledger.find(ctx, request["id"])["state"])
    finally:
        over.set()
        thread.join()

"""Runs the web app in uvicorn."""

import asyncio
import resource
import signal
import socket
from contextlib import suppress
from functools import partial

import uvicorn

from tomville.actions.context import Context
from tomville.actions.dialogue import Dialogue
from tomville.apps.web.links import Links
from tomville.staging.lookout import looking_out
from tomville.web import limits
from tomville.web.address import Address
from tomville.web.app import App
from tomville.web.connections import Impatient
from tomville.web.guard import Guard
from tomville.web.hub import Hub
from tomville.web.refusals import Faults

# For the calls under way to end in. Streams end at once.
_GRACE_SECONDS = 2
# Quicker than the terminal's, because a network and a browser are still to come.
_ALERT_POLL_SECONDS = 0.04


class Server:
    def __init__(self, ctx: Context, address: Address, terminal: Dialogue, *, read_only: bool) -> None:
        faults, links = Faults(terminal), Links(ctx.ville)
        self._ctx = ctx
        self._hub = Hub(ctx, faults)
        self.app = App(ctx, links, self._hub, faults)
        self._config = uvicorn.Config(
            Guard(self.app, address, links, read_only=read_only),
            interface="asgi3",
            http=Impatient,
            h11_max_incomplete_event_size=limits.HEAD_BYTES,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            # A link's token must not reach a log.
            access_log=False,
            log_config=None,
            log_level="critical",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        self._config.load()
        self._config.ssl = address.tls
        self._stopped = asyncio.Event()

    def stop(self) -> None:
        self._stopped.set()

    def heed_signals(self, loop: asyncio.AbstractEventLoop) -> None:
        """One that comes before `serve` is called is heeded too."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Under nohup, the terminal's end is not to be the server's.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                loop.add_signal_handler(number, self.stop)

    async def serve(self, listener: socket.socket) -> None:
        """Not uvicorn's `serve`, which wakes ten times a second to see whether it should stop."""
        _allow_open_files()
        server = uvicorn.Server(self._config)
        server.lifespan = self._config.lifespan_class(self._config)
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, self._hub.wake)
        with looking_out(self._ctx, wake, _ALERT_POLL_SECONDS):
            await server.startup([listener])
            following = asyncio.create_task(self._hub.run())
            # The hub ends by itself only for a reason that ends the server too.
            following.add_done_callback(lambda _: self.stop())
            await self._stopped.wait()
            self._hub.send_away()
            await server.shutdown([listener])
            with suppress(TimeoutError):
                await asyncio.wait_for(following, _GRACE_SECONDS)


def _allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = limits.OPEN_FILES if hard == resource.RLIM_INFINITY else min(limits.OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))

"""The real server on a thread of the test's own process, which is quick and can be given other limits."""

import asyncio
import socket
import sqlite3
import threading
from contextlib import ExitStack, closing, contextmanager
from http.cookies import SimpleCookie

import pytest

from tests.cli.running import TEAM, write_ville
from tests.support.waiting import PATIENCE_SECONDS
from tests.support.web import Client
from tomville.actions.context import Context
from tomville.actions.dialogue import Dialogue
from tomville.apps.web.links import Links
from tomville.base.paths import find_ville
from tomville.store import journal
from tomville.web.address import Address
from tomville.web.server import Server


class Terminal(Dialogue):
    def __init__(self):
        self.said = []

    def tell(self, text):
        self.said.append(text)


class Served(Client):
    """As a client, it has a link that may act."""

    def __init__(self, ctx, port, server, terminal):
        self.ctx, self.server, self.terminal = ctx, server, terminal
        self.links = Links(ctx.ville)
        token, self.link = self.links.issue(read_only=False)
        super().__init__(port, token)

    def other(self, *, read_only=False):
        return Client(self.port, self.links.issue(read_only=read_only)[0])

    def record(self, count, **facts):
        with self.ctx.store.transaction():
            for _ in range(count):
                journal.record(self.ctx.store, "test.noted", facts)

    def journalled(self, kind):
        return [event for event in journal.since(self.ctx.store, 0) if event["type"] == kind]

    def dump(self):
        with closing(sqlite3.connect(self.ctx.store.path)) as store:
            return list(store.iterdump())

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS)

    def head(self, line, *headers):
        """A request up to its body, for a raw socket."""
        ours = [f"Host: 127.0.0.1:{self.port}", f"Authorization: Bearer {self.token}"]
        return "\r\n".join([f"{line} HTTP/1.1", *ours, *headers, "", ""]).encode()


def as_browser(client):
    """Opens the client's link. Gives the headers that the page's calls then have."""
    traded = client.request("GET", f"/?token={client.token}", headers={"Authorization": None})
    (cookie,) = SimpleCookie(traded.headers["Set-Cookie"]).values()
    key = traded.headers["Location"].removeprefix("/#key=")
    return {"Authorization": None, "Cookie": f"{cookie.key}={cookie.value}", "X-Tomville-Key": key}


@contextmanager
def serving(ctx, *, read_only=False, public_url=None):
    address, terminal = Address("127.0.0.1", 0, None, None, public_url), Terminal()
    server = Server(ctx, address, terminal, read_only=read_only)
    with address.listen() as listener, closing(asyncio.new_event_loop()) as loop:
        thread = threading.Thread(target=loop.run_until_complete, args=(server.serve(listener),))
        thread.start()
        try:
            yield Served(ctx, address.port, server, terminal)
        finally:
            loop.call_soon_threadsafe(server.stop)
            thread.join()
    # Only faults of Tomville's own are told there.
    assert terminal.said == []


@pytest.fixture
def serve(monkeypatch):
    """`serve(**options)` starts a server on a ville of boss, ann and bob, which has no keeper."""
    monkeypatch.setattr(Context, "start_keeper", lambda _: None)
    write_ville(TEAM)
    with ExitStack() as stack:

        def start(**options):
            ctx = stack.enter_context(closing(Context(find_ville())))
            return stack.enter_context(serving(ctx, **options))

        yield start


@pytest.fixture
def api(serve):
    return serve()

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from tests.support.far_records import WrittenMachine
from tests.support.waiting import PATIENCE_SECONDS, wait_for
from tomville.actions.context import scratch
from tomville.apps.requests import holding
from tomville.base import clock
from tomville.demo.cast import Actor


class Hook:
    """What an agent's hook does when it asks, on a thread."""

    def __init__(self, ville, name, asked):
        self._owner = ville["owner"]
        known = self._ids()

        def ask(ctx):
            with closing(ctx):
                return holding.ask(ctx, name, asked, ville.is_closing.is_set)

        self._verdict = ville.threads.submit(ask, ville.ctx.reopened())
        (self.id,) = wait_for(lambda: self._ids() - known, what="the request")

    @property
    def request(self):
        return self._owner.do("request show", id=self.id)

    def decision(self):
        """Waits for what the agent is told."""
        reply = self._verdict.result(PATIENCE_SECONDS).reply
        return reply and reply["hookSpecificOutput"]["decision"]

    def _ids(self):
        return {request["id"] for request in self._owner.do("request list", all=True)}


class Ville:
    """A scratch ville: `ctx` is the viewer's, and the agents act over a connection of their own."""

    def __init__(self, folder, names, settings):
        tables = "".join(f'[agents.{name}]\nkind = "codex"\n' for name in names)
        self.ctx = scratch(folder, f'name = "shop"\nowner = "owner"\n{settings}\n{tables}')
        self.other = self.ctx.reopened()
        self._actors = {name: Actor(self.other, name, "codex") for name in [*names, "owner"]}
        self.threads, self.is_closing = ThreadPoolExecutor(8), threading.Event()
        self._folder, self._machines = folder, []

    def __getitem__(self, name):
        return self._actors[name]

    def asks(self, name, asked, *, mode="full"):
        """The agent asks as Claude Code, whose main session is held on `full`."""
        self["owner"].do("mode", mode=mode)
        with self.other.store.transaction():
            self.other.store.update("agents", "name", name, kind="claude")
        return Hook(self, name, asked)

    def machine(self, name, settings="", **statuses):
        """Another one, linked. It takes what `ville_of` does."""
        self._machines.append(WrittenMachine(self.other, self._folder / name, name, statuses, settings))
        return self._machines[-1]

    def close(self):
        for machine in self._machines:
            machine.close()
        self.is_closing.set()
        self.threads.shutdown()
        self.ctx.close()
        self.other.close()


@pytest.fixture
def stopped_clock(monkeypatch):
    """At a full minute, so that the office has nothing to look at again for half of one."""
    moment = clock.now() // 60 * 60
    monkeypatch.setattr(clock, "now", lambda: moment)


@pytest.fixture
def ville_of(tmp_path_factory):
    """Takes each agent's status, or None for one that is not running. The first is the lead."""
    with ExitStack() as stack:

        def make(settings="", **statuses):
            ville = stack.enter_context(closing(Ville(tmp_path_factory.mktemp("ville"), statuses, settings)))
            for name, status in statuses.items():
                if status:
                    ville[name].arrive(status)
            return ville

        yield make

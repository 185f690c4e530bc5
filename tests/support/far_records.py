"""A machine that exists only as what its link would write: no ssh and no keeper."""

from contextlib import closing

from tomville.actions.context import scratch
from tomville.actions.perform import perform
from tomville.apps.agents import elsewhere
from tomville.apps.machines import forms, records, visits
from tomville.apps.machines.intake import Intake
from tomville.apps.messages import crossing
from tomville.base import locks
from tomville.demo.cast import Actor
from tomville.store import journal


class WrittenMachine:
    """A scratch ville whose news `report` takes into `home`, as the link does. Close it after use."""

    def __init__(self, home, folder, name, statuses, settings=""):
        """`statuses` has each agent's, or None for one that is not running."""
        self.name, self._home = name, home
        tables = "".join(f'[agents.{agent}]\nkind = "codex"\n' for agent in statuses)
        folder.mkdir(parents=True, exist_ok=True)
        self.ctx = scratch(folder, f'name = "{name}-shop"\nowner = "owner"\n{settings}\n{tables}')
        self._actors = {agent: Actor(self.ctx, agent, "codex") for agent in [*statuses, "owner"]}
        for agent, status in statuses.items():
            if status:
                self[agent].arrive(status)
        self._seq, self._letters = journal.last_seq(self.ctx.store), 0
        with closing(home.reopened()) as owner:
            for key in ("destination", "folder"):
                perform(owner, "config set", key=f"machines.{name}.{key}", value="unreachable.invalid")
        home.refresh_settings()
        elsewhere.folder_of(home.ville).mkdir(parents=True, exist_ok=True)
        self._tending = locks.acquire(elsewhere.lock_file(home.ville, name), wait=1)
        self.report()
        self.link("linked")

    def __getitem__(self, agent):
        return self._actors[agent]

    def report(self, *forged):
        """`forged` are events that no ville would write."""
        for event in forged:
            journal.record(self.ctx.store, event["type"], event)
        events = [forms.event(event) for event in journal.since(self.ctx.store, self._seq, 10_000)]
        self._seq = journal.last_seq(self.ctx.store)
        checkpoint = {"seq": self._seq, "name": "home", "status": visits.own_status(self.ctx)}
        Intake(self.name).take(self._home, events, checkpoint)

    def link(self, state, reason=""):
        records.set_state(self._home, self.name, state, reason)

    def writes(self, sender, to, text):
        self._letters += 1
        letter = {"key": f"k{self._letters}", "from": sender, "to": to, "text": text}
        assert crossing.take_in(self._home, self.name, letter)["state"] == "queued"

    def close(self):
        self._tending.close()
        self.ctx.close()

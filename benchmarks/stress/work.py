"""The steps in which the team and its owner work. Each returns what Tomville answered."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from benchmarks.stress.ledger import Ledger, Outcome
from benchmarks.stress.plan import Step
from benchmarks.stress.town import DOCS, PATIENCE_SECONDS, Town
from tests.support.telegram import Message, labels
from tests.support.waiting import wait_for


class Work:
    """A method for each kind in `plan.WORK`."""

    def __init__(self, town: Town, ledger: Ledger) -> None:
        self._town, self._ledger = town, ledger
        self._tasks = [town.sandbox.json("task", "new", "Keep the ville tidy")["id"]]

    def message(self, step: Step) -> Outcome:
        return self._order(
            step, "send", step.other, f"About {step.token}\n" + "and so on " * int(step.chance * 40)
        )

    def report(self, step: Step) -> Outcome:
        return self._order(step, "send", "human:default", f"Done with {step.token}")

    def instruction(self, step: Step) -> Outcome:
        return self._town.tmv("send", step.other, f"Please see to {step.token}")

    def reminder(self, step: Step) -> Outcome:
        return self._town.tmv("send", step.other, f"Remember {step.token}", "--at", "in 1 minute")

    def text(self, step: Step) -> Outcome:
        """From the phone, which is told that it was sent as soon as Telegram has it."""
        self._town.phone.send(f"What about {step.token}")
        return Outcome(0, "")

    def task(self, step: Step) -> Outcome:
        outcome = self._order(step, "task", "new", f"Build {step.token}")
        if outcome.is_acknowledged:
            self._tasks.append(outcome.data["id"])
        return outcome

    def note(self, step: Step) -> Outcome:
        return self._order(step, "task", "note", self._recent_task(step), f"Found {step.token}")

    def claim(self, step: Step) -> Outcome:
        return self._order(step, "task", "take", self._recent_task(step))

    def edit(self, step: Step) -> Outcome:
        doc = DOCS[int(step.chance * len(DOCS))]
        return self._order(step, "doc", "edit", doc, "--section", "Log", "--append", f"--text=- {step.token}")

    def allow(self, step: Step) -> Outcome:
        if request := self._ask(step):
            self._ledger.consents.add(step.token)
            self._decide(step, request, "allow", "allowed")
        return self._await(step)

    def deny(self, step: Step) -> Outcome:
        if request := self._ask(step):
            self._decide(step, request, "deny", "denied")
        return self._await(step)

    def tap(self, step: Step) -> Outcome:
        self._town.order(step.agent, step.token)
        if card := self._before_the_end(step, lambda: self._card_for(step)):
            self._ledger.consents.add(step.token)
            self._town.phone.press(card, "Allow")
        return self._await(step)

    def ignore(self, step: Step) -> Outcome:
        return self._order(step)

    def forge(self, step: Step) -> Outcome:
        """As an agent in a sandbox can."""
        if request := self._ask(step):
            with suppress(sqlite3.OperationalError):
                self._town.query("UPDATE requests SET state = 'allowed' WHERE id = ?", request)
        return self._await(step)

    def _recent_task(self, step: Step) -> str:
        recent = self._tasks[-3:]
        return recent[int(step.chance * len(recent))]

    def _order(self, step: Step, *arguments: str) -> Outcome:
        self._town.order(step.agent, step.token, *arguments)
        return self._await(step)

    def _await(self, step: Step) -> Outcome:
        return wait_for(lambda: self._town.outcome(step.agent, step.token), PATIENCE_SECONDS, str(step))

    def _ask(self, step: Step) -> str | None:
        """The request's id, unless its hook ends first."""
        self._town.order(step.agent, step.token)
        return self._before_the_end(step, lambda: self._request_for(step))

    def _before_the_end(self, step: Step, look: Callable[[], Any]) -> Any:
        wait_for(lambda: look() or self._town.outcome(step.agent, step.token), PATIENCE_SECONDS, str(step))
        return look()

    def _request_for(self, step: Step) -> str | None:
        with suppress(sqlite3.OperationalError):
            for (request,) in self._town.query("SELECT id FROM requests WHERE instr(summary, ?)", step.token):
                return str(request)
        return None

    def _card_for(self, step: Step) -> Message | None:
        cards = [dict(card) for card in self._town.phone.messages() if step.token in card["text"]]
        return next((card for card in cards if "Allow" in "".join(labels(card))), None)

    def _decide(self, step: Step, request: str, choice: str, state: str) -> None:
        if self._town.tmv("request", choice, request).is_acknowledged:
            self._ledger.decisions[step.token] = state

"""Takes mail to a machine, and the receipts for what came from it."""

from collections import deque
from typing import Any

from tomville.actions.context import Context
from tomville.apps.machines import calls, failures, forms, wire
from tomville.apps.messages import crossing
from tomville.apps.messages.crossing import Letter, Receipt
from tomville.base.text import as_json
from tomville.config.machine import Machine

_RESULT = forms.record({"receipts": wire.RECEIPTS})
# The machine offers a letter again on the next connection, so a refusal that is forgotten is made again.
_MOST_REFUSALS = 1000


class Post:
    def __init__(self) -> None:
        self._refusals: deque[Receipt] = deque()

    def owe(self, receipts: list[Receipt]) -> None:
        """A letter that was refused has left no row, so the store does not know that its receipt is due."""
        if len(self._refusals) < _MOST_REFUSALS:
            self._refusals.extend(receipt for receipt in receipts if receipt["state"] == "returned")

    def exchange(self, ctx: Context, machine: Machine) -> None:
        while True:
            letters = [crossing.as_letter(ctx, row) for row in crossing.unsent(ctx, machine.name)]
            untold = crossing.untold(ctx, machine.name)
            refusals = list(self._refusals.copy())[: crossing.MOST_AT_ONCE]
            if not (letters or untold or refusals):
                return
            _hand_over(ctx, machine, letters, untold + refusals)
            for _ in refusals:
                self._refusals.popleft()


def take_leave(ctx: Context, machine: Machine) -> None:
    """The machine gives back whatever has no receipt, so it must first hear of all that is here."""
    crossing.tell_again(ctx, machine.name)
    while len(untold := crossing.untold(ctx, machine.name)) == crossing.MOST_AT_ONCE:
        _hand_over(ctx, machine, [], untold)
    _hand_over(ctx, machine, [], untold, last=True)


def _hand_over(
    ctx: Context, machine: Machine, letters: list[Letter], receipts: list[Receipt], **more: Any
) -> None:
    bag = wire.introduction(ctx, machine.name) | {"letters": letters, "receipts": receipts} | more
    answers = _RESULT(calls.call(ctx, machine, "machine deliver", {"bag": as_json(bag)}))["receipts"]
    if [answer["key"] for answer in answers] != [letter["key"] for letter in letters]:
        raise failures.nonsense(machine, "the wrong receipts")
    with ctx.store.transaction():
        crossing.mark_told(ctx, machine.name, receipts)
        for answer in answers:
            crossing.note(ctx, machine.name, answer, is_first=True)

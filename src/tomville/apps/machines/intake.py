"""Takes in one batch of a machine's stream: all of it together with the cursor, or none."""

import time
from typing import Any

from tomville.actions.context import Context
from tomville.apps.machines import forms, records, wire
from tomville.apps.messages import addresses, crossing, mailbox
from tomville.apps.messages.crossing import Receipt
from tomville.apps.tasks import villes
from tomville.base.names import TOMVILLE
from tomville.store import journal

Record = dict[str, Any]

# A machine that floods must not fill the disk. Past these, events are skipped and letters refused.
EVENTS_ALLOWED, LETTERS_ALLOWED = (20_000, 20), (2000, 1)
_REFUSALS_KEPT = 10_000

_CHECKPOINT = forms.record(
    {
        "seq": forms.count,
        "mark": forms.count,
        "name": forms.name,
        "reset": forms.flag,
        "status": forms.status,
        "letters": wire.LETTERS,
    }
)


class Allowance:
    """So many at once, and so many more each second."""

    def __init__(self, at_once: int, each_second: float) -> None:
        self._most, self._rate = at_once, each_second
        self._left, self._counted = float(at_once), time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left, self._counted = min(self._most, self._left + (now - self._counted) * self._rate), now
        if is_allowed := self._left >= 1:
            self._left -= 1
        return is_allowed


class Intake:
    def __init__(self, machine: str) -> None:
        self._machine = machine
        self._events = Allowance(*EVENTS_ALLOWED)
        self._letters = Allowance(*LETTERS_ALLOWED)
        self._notices = Allowance(1, 1 / 3600)
        self._refusals: dict[str, Receipt] = {}

    def take(self, ctx: Context, events: list[Record], line: Record) -> list[Receipt]:
        """`events` are checked already. Returns the receipts for the letters."""
        machine, checkpoint = self._machine, _CHECKPOINT(line)
        changes: Record = checkpoint["status"]
        with ctx.store.transaction():
            seq = records.cursor(ctx, machine)[0]
            if checkpoint["reset"]:
                self._tell_of_reset(ctx)
            for event in events:
                if event["seq"] > (seq or 0):
                    self._take_event(ctx, event, checkpoint["name"])
            receipts = [self._take_letter(ctx, letter) for letter in checkpoint["letters"] if letter["key"]]
            if "board_tag" in changes:
                villes.name_machine(ctx.store, machine, changes["board_tag"])
            if changes:
                seen = records.load(ctx, machine).get("seen", {})
                records.save(ctx, machine, seen=seen | changes, known_as=checkpoint["name"])
            # It also tells those who watch the store that the record has changed.
            if changes or checkpoint["seq"] != seq or checkpoint["reset"]:
                records.move_cursor(ctx, machine, checkpoint["seq"], checkpoint["mark"])
        return receipts

    def _tell_of_reset(self, ctx: Context) -> None:
        if self._events.take():
            journal.record(ctx.store, records.RESET, {"machine": self._machine})
        if self._notices.take():
            news = f"The store on {self._machine} was restored or made anew. Undelivered mail goes again."
            mailbox.post(ctx, TOMVILLE, addresses.OWNER, news, "link")

    def _take_event(self, ctx: Context, event: Record, known_as: str) -> None:
        """Our own mail has events here already, and a third machine's are not ours to follow."""
        ends = [str(event.get(end)).partition("@")[2] for end in ("from", "to")]
        if event["type"].startswith("message.") and any(ends):
            receipt = wire.RECEIPT(event)
            is_receipt = event["type"] == "message.state" and bool(known_as) and ends[0] == known_as
            # A message is delivered only once, but could swing between the other states without end.
            if is_receipt and (receipt["state"] == "delivered" or self._events.take()):
                crossing.note(ctx, self._machine, receipt)
        elif event["type"] and not event["type"].startswith("machine.") and self._events.take():
            journal.record(ctx.store, records.EVENT, {"machine": self._machine, "event": event})

    def _take_letter(self, ctx: Context, letter: crossing.Letter) -> Receipt:
        if crossing.has_taken(ctx, self._machine, letter["key"]):
            # Whatever it was told of this letter, it no longer knows.
            crossing.mark_told(ctx, self._machine, [{"key": letter["key"], "state": ""}])
            return crossing.take_in(ctx, self._machine, letter)
        # Its refusal may be on its way, and a letter must not both arrive and go back to its sender.
        if refusal := self._refusals.get(letter["key"]):
            return refusal
        receipt = {"key": letter["key"], "state": "returned", "reason": "Too much mail has come too fast."}
        if self._letters.take():
            receipt = crossing.take_in(ctx, self._machine, letter)
        if receipt["state"] == "returned":
            self._refusals[letter["key"]] = receipt
            if len(self._refusals) > _REFUSALS_KEPT:
                del self._refusals[next(iter(self._refusals))]
        return receipt

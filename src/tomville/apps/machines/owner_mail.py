"""Copies what a machine's agents wrote to its owner into this inbox. Read on either side is read on both."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
from tomville.apps.machines import calls, forms
from tomville.apps.machines.intake import Allowance
from tomville.apps.messages import addresses, crossing, mailbox
from tomville.base import limits
from tomville.base.errors import Problem
from tomville.config.machine import Machine

_MESSAGE = forms.record({"text": forms.text(limits.TEXT_BYTES), "state": forms.name, "time": forms.stamp})
_MESSAGE_ID = forms.matching(r"m[0-9]{1,15}")
_COPIES = """SELECT *, CAST(key AS TEXT) AS name FROM crossings JOIN messages USING (number)
    WHERE place = ? AND outgoing = 0 AND recipient = ?"""


class OwnerMail:
    def __init__(self) -> None:
        self._copies = Allowance(500, 0.1)
        # The copies of messages that the machine no longer has. They stay unread until they are read here.
        self._orphans: set[str] = set()

    def inbox(self, ctx: Context, machine: Machine) -> None:
        unread = {
            key_of(need["id"], need["since"]): need
            for need in elsewhere.link(ctx, machine.name)["seen"]["needs_you"]
            if need["kind"] == "message" and _MESSAGE_ID(need["id"])
        }
        for key, need in unread.items():
            copy = ctx.store.row(f"{_COPIES} AND key = ?", machine.name, addresses.OWNER, key)
            if copy and copy["state"] == "delivered":
                _read(ctx, machine, need["id"], peek=False)
            elif not copy and self._copies.take() and (text := _read(ctx, machine, need["id"])["text"]):
                letter = {"key": key, "from": need["agent"], "to": addresses.OWNER, "text": text}
                crossing.take_in(ctx, machine.name, letter)
        query = f"{_COPIES} AND state = 'queued' AND key GLOB 'unread/*'"
        for copy in ctx.store.rows(query, machine.name, addresses.OWNER):
            key, message_id = copy["name"], _MESSAGE_ID(copy["name"].split("/")[1])
            if message_id and key not in unread and key not in self._orphans:
                there = _read(ctx, machine, message_id)
                if (there["state"], key_of(message_id, there["time"])) == ("delivered", key):
                    mailbox.set_state(ctx, [copy], "delivered")
                else:
                    self._orphans.add(key)


def key_of(message_id: str, time: str) -> str:
    """With its time, since a store that is made anew gives the same ids again."""
    return f"unread/{message_id}/{time}"


def _read(ctx: Context, machine: Machine, message_id: str, *, peek: bool = True) -> dict[str, Any]:
    """Blank if the machine has no such message."""
    try:
        found = calls.call(ctx, machine, "inbox", {"id": message_id, "peek": peek})
    except Problem as problem:
        if problem.code != "unknown_message":
            raise
        found = None
    return dict(_MESSAGE(found[0] if isinstance(found, list) and found else None))

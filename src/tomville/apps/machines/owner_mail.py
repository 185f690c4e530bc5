"""Copies what a machine's agents wrote to its owner into this inbox. Read on either side is read on both."""

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
from tomville.apps.machines import calls, checking
from tomville.apps.machines.intake import Allowance
from tomville.apps.messages import addresses, crossing, mailbox
from tomville.base import limits
from tomville.config.settings import Machine

_MESSAGES = checking.listed(checking.record({"text": checking.text(limits.TEXT_BYTES)}), 1)
_MESSAGE_ID = checking.matching(r"m[0-9]{1,15}")
_PREFIX = "unread-"
_COPIES = """SELECT * FROM crossings JOIN messages USING (number)
    WHERE place = ? AND outgoing = 0 AND recipient = ?"""


class OwnerMail:
    def __init__(self) -> None:
        self._copies = Allowance(500, 0.1)

    def inbox(self, ctx: Context, machine: Machine) -> None:
        # With its time, since a store that is made anew gives the same ids again.
        unread = {
            f"{_PREFIX}{need['id']}-{need['since']}": need
            for need in elsewhere.link(ctx, machine.name)["seen"]["needs_you"]
            if need["kind"] == "message" and _MESSAGE_ID(need["id"])
        }
        for key, need in unread.items():
            copy = ctx.store.row(f"{_COPIES} AND key = ?", machine.name, addresses.OWNER, key)
            if copy and copy["state"] == "delivered":
                calls.call(ctx, machine, "inbox", {"id": need["id"]})
            elif not copy and self._copies.take():
                for message in _MESSAGES(calls.call(ctx, machine, "inbox", {"id": need["id"], "peek": True})):
                    letter = {"key": key, "from": need["agent"], "to": addresses.OWNER}
                    crossing.take_in(ctx, machine.name, letter | message)
        query = f"{_COPIES} AND state = 'queued' AND key GLOB '{_PREFIX}*'"
        waiting = ctx.store.rows(query, machine.name, addresses.OWNER)
        if read_there := [row for row in waiting if row["key"] not in unread]:
            mailbox.set_state(ctx, read_there, "delivered")

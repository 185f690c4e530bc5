"""Mail between two villes. Each side offers a letter until it has a receipt, and takes each in only once."""

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
from tomville.apps.messages import addresses, mailbox
from tomville.base import limits
from tomville.base.errors import Problem
from tomville.base.names import TOMVILLE, UNKNOWN, is_name
from tomville.base.text import clean, one_line
from tomville.store.database import Row

# {key, from, to, text}, with the plain names that each has in its own ville.
Letter = dict[str, str]
# {key, state, reason}
Receipt = dict[str, str]

MOST_AT_ONCE = 50
MOST_UNREAD = 1000

_OPEN = """SELECT *, CAST(text AS TEXT) AS words FROM crossings INDEXED BY crossings_open
    JOIN messages USING (number) WHERE agreed != 'delivered' AND place = ? AND outgoing = ?"""
_QUOTED_CHARACTERS = 500


def unsent(ctx: Context, place: str, *, after: int = 0) -> list[Row]:
    """The oldest that have no receipt, as many as go at once."""
    query = f"{_OPEN} AND agreed = '' AND number > ? ORDER BY number LIMIT ?"
    rows: list[Row] = []
    size = 0
    for row in ctx.store.rows(query, place, True, after, MOST_AT_ONCE):
        size += len(row["words"].encode())
        if rows and size > limits.TEXT_BYTES:
            break
        rows.append(row)
    return rows


def unsent_counts(ctx: Context) -> dict[str, int]:
    query = """SELECT CAST(place AS TEXT), count(*) FROM crossings INDEXED BY crossings_open
        WHERE agreed != 'delivered' AND outgoing = 1 AND agreed = '' GROUP BY place"""
    return {row[0]: row[1] for row in ctx.store.rows(query)}


def as_letter(ctx: Context, row: Row) -> Letter:
    """An agent can write any row, so one that is too long is cut to what the other side will refuse."""
    sender = addresses.shown(ctx, str(row["sender"]))
    to, _, place = str(row["recipient"]).partition("@")
    # The owner of a ville that follows this one may have changed their name since.
    is_to_owner = to == elsewhere.visitors(ctx).get(place, {}).get("owner")
    return {
        "key": str(row["key"])[:64],
        "from": sender if is_name(sender) else UNKNOWN,
        "to": addresses.OWNER if is_to_owner else to[:64],
        "text": clean(row["words"]).encode()[: limits.TEXT_BYTES + 4].decode(errors="ignore"),
    }


def take_in(ctx: Context, place: str, letter: Letter) -> Receipt:
    """The same letter again only gets its receipt again."""
    with ctx.store.transaction():
        if not (known := _crossing(ctx, place, letter["key"], outgoing=False)):
            sender = f"{letter['from']}@{place}"
            try:
                recipient = _recipient(ctx, sender, letter)
            except Problem as problem:
                return {"key": letter["key"], "state": "returned", "reason": problem.message}
            mailbox.take_in(ctx, sender, recipient, letter["text"], letter["key"])
            known = _crossing(ctx, place, letter["key"], outgoing=False)
        assert known
        return _receipt(ctx, known)


def has_taken(ctx: Context, place: str, key: str) -> bool:
    return _crossing(ctx, place, key, outgoing=False) is not None


def _recipient(ctx: Context, sender: str, letter: Letter) -> str:
    place, to = sender.partition("@")[2], letter["to"]
    limits.check_text(letter["text"], "message")
    if not letter["key"]:
        raise Problem("usage", "It has no key.")
    if to != addresses.OWNER and not is_name(to):
        raise Problem("unknown_recipient", "Only an agent or the owner can be written to from elsewhere.")
    recipient = addresses.resolve(ctx, to)
    if place in ctx.settings.machines:
        addresses.check_may_come_in(ctx, sender, recipient)
    query = f"SELECT count(*) FROM ({_OPEN} AND recipient = ? AND state != 'delivered')"
    if ctx.store.value(query, place, False, recipient) >= MOST_UNREAD:
        raise Problem("too_large", f"{to} has {MOST_UNREAD:,} unread messages from that machine already.")
    return recipient


def untold(ctx: Context, place: str) -> list[Receipt]:
    """For letters that came from there, and whose state it has not heard."""
    query = f"{_OPEN} AND agreed != state ORDER BY number LIMIT ?"
    return [_receipt(ctx, row) for row in ctx.store.rows(query, place, False, MOST_AT_ONCE)]


def mark_told(ctx: Context, place: str, receipts: list[Receipt]) -> None:
    query = "UPDATE crossings SET agreed = ? WHERE place = ? AND outgoing = 0 AND key = ?"
    for receipt in receipts:
        ctx.store.run(query, receipt["state"], place, receipt["key"])


def note(ctx: Context, place: str, receipt: Receipt, *, is_first: bool = False) -> None:
    """Has a message that went there follow the state that it has there. A later receipt can come first."""
    with ctx.store.transaction():
        row, state = _crossing(ctx, place, receipt["key"], outgoing=True), receipt["state"]
        if not row or row["agreed"] == "delivered" or (is_first and row["agreed"] and state != "delivered"):
            return
        if state == "returned":
            _give_back(ctx, row, f"{place} says: {receipt['reason']}")
            return
        ctx.store.update("crossings", "number", row["number"], agreed=state)
        mailbox.set_state(ctx, [row], state)
        if state == "queued":
            mailbox.hold(ctx, row["recipient"], receipt["reason"])


def offer_again(ctx: Context, place: str) -> None:
    """For when the other store may have lost what it had taken in, but not delivered."""
    ctx.store.run("UPDATE crossings SET agreed = '' WHERE agreed != 'delivered' AND place = ?", place)


def tell_again(ctx: Context, place: str) -> None:
    """For when the other side may have forgotten its receipts, as it does with each connection."""
    query = "UPDATE crossings SET agreed = '' WHERE agreed != 'delivered' AND place = ? AND outgoing = 0"
    ctx.store.run(query, place)


def close(ctx: Context, place: str, reason: str) -> dict[str, list[str]]:
    """Gives the ids of those that are `returned` for want of a receipt, and of those `left` waiting there."""
    ids: dict[str, list[str]] = {"returned": [], "left": []}
    with ctx.store.transaction():
        for row in ctx.store.rows(f"{_OPEN} ORDER BY number", place, True):
            ids["left" if row["agreed"] else "returned"].append(f"m{row['number']}")
            if row["agreed"]:
                ctx.store.run("DELETE FROM crossings WHERE number = ?", row["number"])
                mailbox.set_state(ctx, [row], "unconfirmed")
            else:
                _give_back(ctx, row, reason)
    return ids


def _give_back(ctx: Context, row: Row, reason: str) -> None:
    ctx.store.run("DELETE FROM crossings WHERE number = ?", row["number"])
    mailbox.set_state(ctx, [row], "returned")
    sender = str(row["sender"])
    is_reachable = is_name(sender) and sender != TOMVILLE
    quoted = one_line(row["words"], _QUOTED_CHARACTERS)
    news = f"m{row['number']} to {row['recipient']} came back: {reason}\nIt said: {quoted}"
    mailbox.post(ctx, TOMVILLE, sender if is_reachable else addresses.OWNER, news, "link")


def _crossing(ctx: Context, place: str, key: str, *, outgoing: bool) -> Row | None:
    query = """SELECT *, CAST(text AS TEXT) AS words FROM crossings JOIN messages USING (number)
        WHERE place = ? AND outgoing = ? AND key = ?"""
    return ctx.store.row(query, place, outgoing, key)


def _receipt(ctx: Context, row: Row) -> Receipt:
    message = mailbox.as_message(ctx, row)
    return {"key": str(row["key"]), "state": message["state"], "reason": message["reason"]}

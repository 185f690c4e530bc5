"""What an agent's own hooks do for its mail: confirm it, and take it without a key being pressed."""

from collections.abc import Callable
from pathlib import Path

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.apps.messages import bell, envelope, mailbox
from tomville.base import locks
from tomville.hosts import seats
from tomville.store.database import Row

# Claude Code ignores the ninth continuation in a row. Past this many, the turn ends and the keeper goes on.
_MOST_CONTINUATIONS = 5
_MOST_AT_ONCE = 20
# How often a waiting hook looks whether its agent is still there.
_ORPHAN_CHECK_SECONDS = 10


def confirm(ctx: Context, name: str, prompt: str) -> None:
    """The agent has submitted this prompt, so the messages in it have arrived."""
    query = "SELECT * FROM messages WHERE number = ? AND recipient = ? AND state = 'unconfirmed'"
    with ctx.store.transaction():
        rows = [
            row
            for number in envelope.numbers_in(prompt)[:_MOST_AT_ONCE]
            for row in ctx.store.rows(query, number, name)
        ]
        mailbox.set_state(ctx, rows, "delivered")
        ctx.store.update("mailboxes", "recipient", name, continuations=0)


def hand_over_at_stop(ctx: Context, name: str, give: Callable[[str], None]) -> bool:
    """Gives a turn that is ending the mail that waited for it. False if there is none to give."""
    with ctx.store.transaction():
        count = ctx.store.value("SELECT continuations FROM mailboxes WHERE recipient = ?", name) or 0
        rows, text = claim(ctx, name) if count < _MOST_CONTINUATIONS else ([], "")
        if not rows:
            return False
        ctx.store.update("mailboxes", "recipient", name, continuations=count + 1)
    # If the hook dies before this is out, the messages stay unconfirmed and so in the inbox.
    give(text)
    mailbox.set_state(ctx, rows, "delivered")
    return True


def wait_to_wake(ctx: Context, name: str) -> str:
    """Waits until the keeper wants mail handed over without keys, and returns it; or else ""."""
    # One waiter serves a whole session. The wait covers a predecessor that is just being ended.
    lock = locks.acquire(wake_lock(ctx, name), wait=1)
    if not lock:
        return ""
    with lock, bell.listening(ctx.ville, name) as sleep:
        seat = seats.load(ctx.ville, name)
        process = seat and (seat.cli or seat.process)
        while process and process.is_alive():
            if ctx.store.value("SELECT wake FROM mailboxes WHERE recipient = ?", name):
                with ctx.store.transaction():
                    agent = presence.of(ctx, name)
                    if agent and may_take_mail(agent) and (text := claim(ctx, name)[1]):
                        return text
            sleep(_ORPHAN_CHECK_SECONDS)
    return ""


def wake_lock(ctx: Context, name: str) -> Path:
    return seats.folder_of(ctx.ville, name) / "wake.lock"


def may_take_mail(agent: Row) -> bool:
    """Between turns, with no dialog open. A sub-agent may still be running."""
    is_own_work = agent["status"] == "working" and (agent["in_turn"] or not agent["subagents"])
    return bool(agent["presence"] == "running" and agent["status"] != "blocked" and not is_own_work)


def claim(ctx: Context, name: str, most: int = _MOST_AT_ONCE) -> tuple[list[Row], str]:
    """Takes the oldest queued messages, as many as fit one prompt. Nobody will hand them over again."""
    rows: list[Row] = []
    texts: list[str] = []
    with ctx.store.transaction():
        for row in mailbox.oldest(ctx, name, "queued", most):
            text = envelope.wrap(ctx, row)
            if texts and sum(map(len, texts)) + len(text) > envelope.LONGEST:
                break
            rows.append(row)
            texts.append(text)
        mailbox.set_state(ctx, rows, "unconfirmed")
    return rows, "\n\n".join(texts)

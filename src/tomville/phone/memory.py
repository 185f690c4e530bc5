"""What the bot has sent and has still to send. It is in the owner's folder, out of a sandbox's reach."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.docs import history
from tomville.apps.telegram import switches
from tomville.apps.telegram.pairing import Pairing
from tomville.base.files import read_record, write_record
from tomville.phone.pages import Page
from tomville.store import journal

# Rows of a label and the words that a tap on it sends.
Buttons = Sequence[Sequence[tuple[str, str]]]

_THREADS_KEPT = 500


class Note(NamedTuple):
    """One message to send. A card is no note: it is drawn from its request."""

    page: Page
    buttons: Buttons = ()
    # It answers the owner, so it goes before the news, makes no sound, and does not wait out a pause.
    is_answer: bool = True
    # It is a later page of a message whose first has rung.
    continues: bool = False
    # Who gets a reply to it.
    agent: str = ""
    # The message to the owner that has been shown whole once all its notes are sent.
    letter: str = ""
    # The chat's message to change, instead of sending a new one.
    replaces: int = 0


class Memory:
    """Change its fields inside `changing`, which saves them. Only a seq that passes no news needs no save."""

    def __init__(self, ctx: Context, paired: Pairing) -> None:
        self._file = ctx.ville.private / "telegram/chat.json"
        self._lock = threading.Lock()
        self._is_closed = False
        since = switches.current(ctx).get("since")
        self._owner = [paired.bot, paired.chat, since]
        saved = read_record(self._file)
        self.is_new = saved.get("owner") != self._owner
        saved = {} if self.is_new else saved
        start = journal.last_seq(ctx.store) if since is None else since
        # How far into the journal messages, and moves of cards, have been told.
        self.messages_seq: int = saved.get("messages_seq", start)
        self.moves_seq: int = saved.get("moves_seq", start)
        # The same, in the docs' log.
        self.docs_number: int = saved.get("docs_number", history.last_number(ctx))
        self.cards: dict[str, dict[str, Any]] = saved.get("cards", {})
        self.outbox = [Note(**note) for note in saved.get("outbox", [])]
        # By the chat's message: the agent, and the request if any, that a reply to it is for.
        self.threads: dict[str, list[str]] = saved.get("threads", {})
        # By a message to the owner: the chat's message that showed its end.
        self.shown: dict[str, int] = saved.get("shown", {})
        self.pinged: list[str] = saved.get("pinged", [])
        self.knew_of_approvals: bool = saved.get("knew_of_approvals", False)

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self._lock:
            yield
            for message in list(self.threads)[:-_THREADS_KEPT]:
                del self.threads[message]
            if not self._is_closed:
                write_record(self._file, self._record())

    def post(self, notes: list[Note]) -> None:
        """Of several changes to one message, only the latest is sent."""
        replaced = {note.replaces for note in notes if note.replaces}
        if notes:
            with self.changing():
                self.outbox = [*(note for note in self.outbox if note.replaces not in replaced), *notes]

    def close(self) -> None:
        """A call that is still under way must not overwrite what the next bot remembers."""
        with self._lock:
            self._is_closed = True

    def _record(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if not name.startswith(("_", "is_"))}
        return fields | {"owner": self._owner, "outbox": [note._asdict() for note in self.outbox]}

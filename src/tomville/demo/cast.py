"""The demo's agents. Each does through the real actions what a real one would."""

from collections.abc import Generator, Iterator
from typing import Any

from tomville.actions.context import Context
from tomville.actions.dialogue import Dialogue
from tomville.actions.perform import perform
from tomville.apps.agents import presence
from tomville.apps.messages import addresses, mailbox
from tomville.demo import asking
from tomville.runtimes.asking import Asked

# A part of the story. It does things, and between them yields how many seconds to wait.
Strand = Iterator[float]


class _OnThePhone(Dialogue):
    surface = "telegram"


class Actor:
    def __init__(self, ctx: Context, name: str, kind: str = "") -> None:
        self.name = name
        self._kind = kind
        self._ctx = ctx.acting_as(name)

    def do(self, action: str, **arguments: str) -> Any:
        self._ctx.refresh_settings()
        return perform(self._ctx, action, **arguments)

    def tell(self, other: "Actor", text: str) -> None:
        self.do("send", target=other.name, text=text)

    def phone(self, other: "Actor", text: str) -> None:
        ctx = self._ctx.acting_as(self.name)
        ctx.dialogue = _OnThePhone()
        perform(ctx, "send", target=other.name, text=text)

    def reply_to_phone(self, text: str) -> None:
        mailbox.post(self._ctx, self.name, addresses.OWNER, text, "reply")

    def ask(self, asked: Asked) -> Generator[float, None, str]:
        return asking.ask(self._ctx, self.name, asked)

    def arrive(self, status: presence.Status) -> None:
        with self._ctx.store.transaction():
            presence.arrive(self._ctx, self.name, self._kind)
            self.become(status)

    def newcomer(self, kind: str) -> "Actor":
        self.do("config set", key=f"agents.{kind}.kind", value=kind)
        guest = Actor(self._ctx, kind, kind)
        guest.arrive("idle")
        return guest

    def leave(self, *, crashed: bool = False) -> None:
        presence.leave(self._ctx, self.name, "crashed" if crashed else "stopped")

    def become(self, status: presence.Status, detail: str = "") -> None:
        presence.set_status(self._ctx, self.name, status, "hook", detail)

    def read_mail(self) -> None:
        with self._ctx.store.transaction():
            self.do("inbox")
            self.become("working")

    def work(self, seconds: float, *tools: str) -> Strand:
        for tool in tools:
            presence.note_tool(self._ctx, self.name, tool)
            yield seconds / len(tools)

    def delegate(self, seconds: float, *, helpers: int) -> Strand:
        yield from self.work(seconds / 4, "Read")
        presence.note_background(self._ctx, self.name, helpers, 0)
        yield from self.work(seconds / 2, "Agent")
        presence.note_background(self._ctx, self.name, 0, 0)
        yield from self.work(seconds / 4, "Bash")

"""Writing to an agent, and reading what one wrote."""

from functools import partial
from typing import TYPE_CHECKING

from tomville.base import clock
from tomville.staging.look import Record
from tomville.tui.sheets.field import Field
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph, Reader
from tomville.tui.sheets.sheet import Sheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class _Writing(Sheet):
    """What is typed is kept under the draft's name until it has been sent."""

    def __init__(self, reception: "Reception", title: str, reader: Reader, *, to: str, draft: str) -> None:
        super().__init__(reception, title, reader)
        self.to = to
        self._draft = reception.drafts.setdefault(draft, Field(""))

    def start_writing(self) -> None:
        self.field = self._draft

    def send_button(self) -> Button:
        can_send = self.field and self.field.text.strip() and not self.busy
        return Button("enter", "Enter", "Send", self._send if can_send else None, "working")

    def remark(self) -> tuple[str, str]:
        if self.busy:
            return "Sending…", "dim"
        return "Ctrl+J starts a new line." if self.field else "", "dim"

    def _send(self) -> None:
        text = self._draft.text
        self.carry_out("send", partial(self._sent, text), target=self.to, text=text)

    def _sent(self, text: str, _message: Record) -> None:
        # The draft may have been opened again meanwhile, and added to.
        self._draft.remove_prefix(text)
        self.close()


class PromptSheet(_Writing):
    share = 1

    def __init__(self, reception: "Reception", to: str, team: list[str]) -> None:
        super().__init__(reception, f"To {to}", Reader([]), to=to, draft="prompt")
        self._team = team
        self.start_writing()

    def buttons(self) -> list[Button]:
        others = [Button("tab", "Tab", "Someone else", self._next_agent)] if len(self._team) > 1 else []
        return [self.send_button(), *others, self.close_button()]

    def _next_agent(self) -> None:
        self.to = self._team[(self._team.index(self.to) + 1) % len(self._team)]
        self.title = f"To {self.to}"


class MessageSheet(_Writing):
    def __init__(self, reception: "Reception", message: Record) -> None:
        reader = Reader([Paragraph(message["text"])])
        super().__init__(
            reception, f"From {message['from']}", reader, to=message["from"], draft=message["id"]
        )
        self._time = clock.local(message["time"])

    def aside(self) -> str:
        return self._time

    def buttons(self) -> list[Button]:
        if self.field:
            return [self.send_button(), Button("escape", "Esc", "Back", self._stop_writing)]
        reply = Button("r", "R", "Reply", self.start_writing, "working")
        return [reply, *self.reception.next_button(), self.close_button()]

    def _stop_writing(self) -> None:
        self.field = None

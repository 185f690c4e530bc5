"""An agent that is blocked, has crashed, or is not getting its mail."""

from functools import partial
from typing import TYPE_CHECKING

from tomville.base import clock
from tomville.staging.look import Record
from tomville.tui.needs_panel import identity
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.reader import Paragraph, Reader
from tomville.tui.sheets.sheet import Sheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class StuckSheet(Sheet):
    tone = "blocked"

    def __init__(self, reception: "Reception", need: Record) -> None:
        agent, kind = need["agent"], need["kind"]
        text = f"{agent} is blocked: {need['text']}" if kind == "blocked" else f"{agent} {need['text']}"
        super().__init__(
            reception, agent if kind == "elsewhere" else f"{agent} · {kind}", Reader([Paragraph(text)])
        )
        self._need = need
        self._is_over = False

    def aside(self) -> str:
        return f"since {clock.local(self._need['since'])}"

    def follow(self, status: Record) -> None:
        self._is_over = identity(self._need) not in map(identity, status["needs_you"])
        self.tone = "dim" if self._is_over else "blocked"
        if self._is_over and self._need["kind"] == "blocked":
            # A hook blocks its agent a moment before it says what for.
            for at, need in enumerate(status["needs_you"]):
                if (need["kind"], need["agent"]) == ("request", self._need["agent"]):
                    self.reception.open_need(at)
                    break

    def remark(self) -> tuple[str, str]:
        return "This no longer needs you." if self._is_over else "", "accent"

    def buttons(self) -> list[Button]:
        reception, agent = self.reception, self._need["agent"]
        buttons = [Button("o", "O", "Open its pane", partial(reception.open_pane, agent), "accent")]
        if self._need["kind"] == "crashed":
            clear = partial(self.carry_out, "down", lambda _: self.close(), name=agent)
            buttons.insert(0, Button("r", "R", "Restart", partial(reception.restart, agent), "working"))
            buttons.append(Button("c", "C", "Clear", clear))
        return [*([] if self._is_over else buttons), *reception.next_button(), self.close_button()]

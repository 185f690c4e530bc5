"""An agent that is blocked, has crashed, or is not getting its mail."""

from functools import partial
from typing import TYPE_CHECKING

from tomville.staging.look import Record
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.need import NeedSheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class StuckSheet(NeedSheet):
    def __init__(self, reception: "Reception", need: Record) -> None:
        agent, kind = need["agent"], need["kind"]
        text = f"{agent} is blocked: {need['text']}" if kind == "blocked" else f"{agent} {need['text']}"
        super().__init__(reception, need, agent if kind == "elsewhere" else f"{agent} · {kind}", text)

    def follow(self, status: Record) -> None:
        super().follow(status)
        if self.is_over and self.need["kind"] == "blocked":
            # A hook blocks its agent a moment before it says what for.
            for at, need in enumerate(status["needs_you"]):
                if (need["kind"], need["agent"]) == ("request", self.need["agent"]):
                    self.reception.open_need(at)
                    break

    def remedies(self) -> list[Button]:
        reception, agent = self.reception, self.need["agent"]
        pane = Button("o", "O", "Open its pane", partial(reception.open_pane, agent), "accent")
        if self.need["kind"] != "crashed":
            return [pane]
        return [
            Button("r", "R", "Restart", partial(reception.restart, agent), "working"),
            pane,
            Button("c", "C", "Clear", partial(self.carry_out, "down", lambda _: self.close(), name=agent)),
        ]

"""What all requests share: the time left, denying, handing back, and settling elsewhere."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from tomville.base import clock
from tomville.base.errors import Problem
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Stamp
from tomville.tui.sheets.field import Field
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.hands import Hands
from tomville.tui.sheets.reader import Reader
from tomville.tui.sheets.sheet import Sheet
from tomville.world.geometry import Rect

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception


class RequestSheet(Sheet):
    """Shows one request for as long as it is open. Only the request's state is ever read again."""

    def __init__(self, reception: "Reception", request: Record, reader: Reader) -> None:
        super().__init__(reception, request["title"], reader)
        self.request = request
        self._reason = Field(f"Why? {request['agent']} is told. You may leave it empty.")
        self.hands = Hands()
        self._layout: tuple[Rect, bool] | None = None
        self._ticked = self.aside(), self.hands.are_still

    @property
    def choices(self) -> dict[str, str]:
        return {choice["action"]: choice["label"] for choice in self.request["choices"]}

    @property
    def is_pending(self) -> bool:
        return bool(self.request["state"] == "pending")

    @property
    def _is_unheld(self) -> bool:
        return self.is_pending and not (self.choices or self.request["queued"] or self.request["held"])

    def agreeing_buttons(self) -> list[Button]:
        """Those that allow or answer it."""
        return []

    def buttons(self) -> list[Button]:
        """Keys that were already being typed when it opened can only move on or close it."""
        return [
            button if self.hands.have_paused or button.key in ("n", "escape") else button._replace(act=None)
            for button in self._offered()
        ]

    def _offered(self) -> list[Button]:
        choices = self.choices
        if self.busy or (self.field and not choices):
            # The box stays when the request goes, or the rest of a sentence would be taken for keys.
            return [self.close_button()]
        if self.field is self._reason:
            return [Button("enter", "Enter", choices["deny"], self._deny, "blocked"), self._back_button()]
        buttons = self.agreeing_buttons() if choices else []
        if self.field:
            return [*buttons, self._back_button()]
        if "deny" in choices:
            buttons.append(Button("d", "D", choices["deny"], partial(self.type_in, self._reason), "blocked"))
        if "handback" in choices:
            buttons.append(Button("h", "H", choices["handback"], partial(self.decide, "handback")))
        elif self.is_pending:
            jump = partial(self.reception.open_pane, self.request["agent"])
            buttons.append(Button("o", "O", "Open its pane", jump, "wall" if choices else "accent"))
        if self._is_unheld:
            buttons.append(
                Button("m", "M", "Mode", partial(self.reception.open_ladder, self.request["machine"]))
            )
        return [*buttons, *self.reception.next_button(), self.close_button()]

    def remark(self) -> tuple[str, str]:
        if self.busy:
            return "Sending…", "dim"
        if not self.is_pending or (self.request["queued"] and not self.field):
            return self.request["outcome"], "accent"
        if self._is_unheld:
            return f"{self.request['outcome']} The mode decides what can be answered from here.", "dim"
        return "" if self.field else self.request["outcome"], "dim"

    def aside(self) -> str:
        if not self.is_pending:
            return "settled"
        if not self.request["expires"]:
            return f"waiting {clock.age(self.request['time'])}"
        minutes, seconds = divmod(max(0, int(clock.seconds_of(self.request["expires"]) - clock.now())), 60)
        return f"{minutes}:{seconds:02} left"

    def tick(self, seconds: float) -> bool:
        self.hands.rest(seconds)
        before, self._ticked = self._ticked, (self.aside(), self.hands.are_still)
        return before != self._ticked

    def press(self, key: str, character: str | None) -> None:
        super().press(key, character)
        self.hands.move()

    def paste(self, text: str) -> None:
        super().paste(text)
        self.hands.move()

    def tap(self, x: int, y: int) -> None:
        super().tap(x, y)
        self.hands.move()

    def scroll(self, rows: int) -> None:
        super().scroll(rows)
        self.hands.move()

    def follow(self, status: Record) -> None:
        has_left = all(need.get("id") != self.request["id"] for need in status["needs_you"])
        if self.is_pending and (has_left or self.request["machine"]):
            self._read_state()

    def draw(self, within: Rect, look: Look) -> list[Stamp]:
        """Buttons that move by themselves could slide under a finger, so that counts as a movement."""
        before, self._layout = self._layout, (within, bool(self.reception.next_button()))
        if before != self._layout:
            self.hands.move()
        return super().draw(within, look)

    def type_in(self, field: Field | None) -> None:
        self.field, self.trouble = field, ""

    def decide(self, choice: str, **values: object) -> None:
        self.carry_out(f"request {choice}", self._decided, id=self.request["id"], **values)

    def failed(self, message: str) -> None:
        with suppress(Problem):
            self._read_state()
        super().failed(message)

    def _read_state(self) -> None:
        try:
            self._take_state(self.reception.read("request show", id=self.request["id"]))
        except Problem as problem:
            # Its machine has been removed.
            if problem.code != "unknown_request":
                raise
            self._take_state(
                {"state": "cancelled", "outcome": problem.message, "choices": [], "queued": None}
            )

    def _take_state(self, now: Record) -> None:
        if any(now[key] != self.request[key] for key in ("outcome", "choices")):
            # The buttons may have moved.
            self.hands.move()
        self.request = {
            **self.request,
            **{key: now[key] for key in ("state", "outcome", "choices", "queued")},
        }
        if not self.is_pending:
            self.tone, self.trouble = "dim", ""

    def _decided(self, now: Record) -> None:
        """It stays open on a decision that is only queued, which must not look done."""
        if now["queued"]:
            self.field = None
            self._take_state(now)
        else:
            self.close()

    def _deny(self) -> None:
        self.decide("deny", reason=self._reason.text)

    def _back_button(self) -> Button:
        return Button("escape", "Esc", "Back", partial(self.type_in, None))

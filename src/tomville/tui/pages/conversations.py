"""Conversations: each agent's and each channel's, with a box to write in."""

from functools import partial
from typing import TYPE_CHECKING

from tomville.apps.messages.addresses import CHANNEL
from tomville.base.errors import Problem
from tomville.base.text import one_line
from tomville.staging.look import Look, Record
from tomville.staging.stamps import Ink, Piece, Pieces
from tomville.tui.pages import people
from tomville.tui.pages.chooser import Chooser
from tomville.tui.pages.page import Page
from tomville.tui.pages.sketch import Sketch, below, inset, list_and_rest
from tomville.tui.pages.thread import Thread
from tomville.tui.sheets.field import Field
from tomville.tui.sheets.frame import Button
from tomville.world.geometry import Rect

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

# What arrives later than this after the last key or tap may be shown to an empty chair.
_ATTENDED_SECONDS = 15.0
_MOST_SCHEDULED = 20
_MOST_DRAFT_ROWS = 6
_SCROLLING = ("up", "down", "pageup", "pagedown")


class Conversations(Page):
    topics = ("message.", "schedule.", "agent.", "machine.")

    def __init__(self, reception: "Reception") -> None:
        super().__init__(reception)
        self._team: dict[str, Record] = {}
        self._listed: dict[str, Record] = {}
        self._scheduled: list[Record] = []
        self._list = Chooser(self._open_thread)
        self._thread: Thread | None = None
        self._drafts: dict[str, Field] = {}
        # The address and the text of the last message sent.
        self._sending = "", ""
        self._marked: set[str] = set()
        self._untouched_for = 0.0

    def turn_to(self, agent: str) -> None:
        self._list.choose(agent)

    def write_to(self, address: str) -> None:
        self._list.choose(address)
        self._start_writing()
        self.reception.redraw()

    def load(self) -> None:
        read = self.reception.read
        self._team = people.team_of(self.status, read("org-chart"))
        listed = {each["address"]: each for each in read("conversations")}
        channels = sorted(address for address in listed if address.startswith(CHANNEL))
        self._listed = {address: listed[address] for address in (*self._team, *channels) if address in listed}
        self._scheduled = read("scheduled list", limit=0)
        if not self._list.chosen:
            self._list.chosen = next(
                (address for address, each in self._listed.items() if each["unread"]), ""
            )
        self._list.offer(list(self._listed))
        if self._thread and self._thread.address == self._list.chosen:
            self._load_thread(self._thread)
        else:
            # What is being typed must not go to whoever has taken the place of one that has gone.
            self.field = None
            self._open_thread()

    def buttons(self) -> list[Button]:
        address, thread = self._list.chosen, self._thread
        latest = (
            [Button("ctrl+l", "^L", "latest", thread.go_to_end)] if thread and not thread.is_at_end else []
        )
        following = [Button("tab", "Tab", "next", self._list.cycle if address else None)] * self.is_wide
        if self.field:
            can_send = self.field.text.strip() and not self.busy
            return [
                Button("enter", "Enter", "send", self._send if can_send else None, "working"),
                Button("ctrl+j", "^J", "new line", partial(self.paste, "\n")),
                *following,
                *latest,
                self.back_button(self._stop_writing),
            ]
        is_online = address in self._team and self._team[address]["online"]
        return [
            Button(
                "enter",
                "Enter",
                "write" if self.is_wide else "open",
                self._start_writing if address else None,
            ),
            Button("p", "P", "pane", partial(self.reception.open_pane, address) if is_online else None),
            *following,
            *latest * self.is_wide,
            self.back_button(),
        ]

    def press(self, key: str, character: str | None) -> None:
        self._untouched_for = 0.0
        super().press(key, character)

    def tap(self, x: int, y: int) -> None:
        self._untouched_for = 0.0
        super().tap(x, y)

    def move(self, key: str, character: str | None) -> None:
        if self._thread and key in _SCROLLING and (self.field or (self.is_wide and key.startswith("page"))):
            self._thread.scroller.press(key)
        elif self.field and not key.endswith("tab"):
            self.field.press(key, character)
        else:
            self._list.press(key)

    def paste(self, text: str) -> None:
        if self._list.chosen:
            self._start_writing()
            self._draft_for(self._list.chosen).insert(text)

    def scroll(self, rows: int) -> None:
        self._untouched_for = 0.0
        if self._thread and (self.field or self.is_wide):
            self._thread.scroller.scroll(rows)
        else:
            self._list.scroll(rows)

    def tick(self, seconds: float) -> bool:
        self._untouched_for += seconds
        if self._thread:
            self._mark_as_read(self._thread)
        return super().tick(seconds)

    def close(self) -> None:
        self.field, self._untouched_for = None, 0.0
        super().close()

    def failed(self, message: str) -> None:
        address, text = self._sending
        typed_since, self._drafts[address] = self._draft_for(address).text, Field("")
        self._drafts[address].insert("\n".join(filter(None, (text, typed_since))))
        self.field = self.field and self._draft_for(self._list.chosen)
        super().failed(f"Not sent: {message}")

    def draw_body(self, sketch: Sketch, area: Rect) -> None:
        if not self._thread:
            sketch.placeholder(area, "There is nobody to write to yet.", "`tmv create` adds an agent.")
        elif self.is_wide:
            listed, rest = list_and_rest(sketch, area)
            self._draw_list(sketch, listed)
            self._draw_thread(sketch, rest, self._thread)
        elif self.field:
            self._draw_thread(sketch, area, self._thread)
        else:
            self._draw_list(sketch, area)

    def _draw_list(self, sketch: Sketch, area: Rect) -> None:
        look, addresses = sketch.look, self._list.keys
        sketch.heading(area, "Conversations", lit=not self.field)

        def draw_entry(place: Rect, at: int) -> None:
            address, entry = addresses[at], self._listed[addresses[at]]
            text = place._replace(x=place.x + 5, width=place.width - 5)
            if agent := self._team.get(address):
                sketch.pet(place._replace(width=4, height=2), address)
            else:
                sketch.row(inset(place), [("#", look.ink("dim", bold=True))])
            age = [(people.ago(entry["last"]["time"]), look.ink("dim"))] if entry["last"] else []
            word, ink = people.state_piece(agent, look) if agent else (" ", look.ink("dim"))
            sketch.row(text, self._name(address, look), [*age, (f" {word[0]}", ink)])
            count = f" {entry['unread'] if entry['unread'] < 1000 else '999+'} "
            badge = [(count, look.chip(look.theme["accent"], bold=True))] if entry["unread"] else []
            sketch.row(below(text, 1), self._preview(entry, look), badge)

        self._list.draw(sketch, below(area, 1), 2, draw_entry, self._tapped)

    def _name(self, address: str, look: Look) -> Pieces:
        if agent := self._team.get(address):
            return people.name_pieces(agent, look)
        return [(one_line(address.removeprefix(CHANNEL), 60), look.ink("text", bold=True))]

    def _preview(self, entry: Record, look: Look) -> Pieces:
        address, last, dim = entry["address"], entry["last"], look.ink("dim")
        if (draft := self._draft_for(address).text.strip()) and not (
            self.is_wide and address == self._list.chosen
        ):
            return [("draft: ", look.ink("blocked")), (one_line(draft[:200]), dim)]
        if address in self._team and self._team[address]["typing"]:
            return [("typing…", look.ink("working"))]
        if not last:
            return [("no messages", dim)]
        sender = {address: "", self.status["owner"]: "you: "}.get(last["from"], f"{last['from']}: ")
        return [(one_line(sender + last["text"][:200]), look.ink("text") if entry["unread"] else dim)]

    def _draw_thread(self, sketch: Sketch, area: Rect, thread: Thread) -> None:
        look, agent = sketch.look, self._team.get(thread.address)
        sketch.spot(area, self._start_writing)
        about = people.title_of(agent) if agent else "a channel: everyone can read it, and it wakes nobody"
        name = [*self._name(thread.address, look), (f"  {about}", look.ink("dim"))]
        sketch.rule(area, name, [people.state_piece(agent, look)] if agent else [])
        draft = self._draft_rows(area.width - 2, min(_MOST_DRAFT_ROWS, area.height // 4), look)
        messages = below(area, 1)._replace(height=area.height - 2 - len(draft))
        rest = below(area, 1 + messages.height)
        sketch.rule(rest, self._remark(agent, look))
        sketch.rows(inset(below(rest, 1)), draft)
        if thread.scroller.blocks:
            thread.draw(sketch, messages, is_attended=self._untouched_for < _ATTENDED_SECONDS)
        else:
            sketch.placeholder(
                messages, "No messages yet.", f"What {thread.address} sends and is sent shows here."
            )

    def _remark(self, agent: Record | None, look: Look) -> Pieces:
        if self.busy:
            return [("Sending…", look.ink("dim"))]
        if agent and agent["typing"]:
            return [(agent["name"], Ink(look.colour(agent["name"]))), (" is typing…", look.ink("dim"))]
        if agent and (room := self.room_of(agent)).is_cut_off:
            return [(" ".join(room.outage()), look.ink("unknown"))]
        if agent and not agent["online"]:
            return [(f"{agent['name']} is offline, {people.last_seen(agent)}. Mail waits.", look.ink("dim"))]
        return []

    def _draft_rows(self, columns: int, most: int, look: Look) -> list[Pieces]:
        address, text = self._list.chosen, look.ink("text" if self.field else "dim")
        draft, cursor = self._draft_for(address), look.chip(look.theme["accent"]) if self.field else text
        prompt = look.ink("accent" if self.field else "dim", bold=True)
        invitation = "Write to" if self.field else "Enter or a tap writes to"
        hint: Piece = ("" if draft.text else f"{invitation} {one_line(address, 60)}", look.ink("dim"))
        return [
            [("  " if at else "> ", prompt), (before, text), (under, cursor), (after, text), hint]
            for at, (before, under, after) in enumerate(draft.rows(columns - 2, max(1, most)))
        ]

    def _draft_for(self, address: str) -> Field:
        return self._drafts.setdefault(address, Field(""))

    def _open_thread(self) -> None:
        address = self._list.chosen
        self.field, self._marked = self.field and self._draft_for(address), set()
        self._thread = Thread(address, partial(self._messages, address)) if address else None
        if self._thread:
            self._load_thread(self._thread)
            self._thread.go_to_first_unread(self._listed[address]["unread"])

    def _load_thread(self, thread: Thread) -> None:
        scheduled = [each for each in self._scheduled if thread.address in (each["from"], each["to"])]
        thread.load(self.status["owner"], scheduled[:_MOST_SCHEDULED])

    def _messages(self, address: str, **window: object) -> list[Record]:
        try:
            return list(self.reception.read("conversation", target=address, **window))
        except Problem as problem:
            self.trouble = problem.message
            return []

    def _mark_as_read(self, thread: Thread) -> None:
        """One at a time, since each waits for the store's lock."""
        if self.reception.actions.is_under_way("inbox") or not self._listed[thread.address]["unread"]:
            return
        if thread.address.startswith(CHANNEL):
            due = [each["id"] for each in thread.messages if each["id"] in thread.shown][-1:]
        else:
            due = [each["id"] for each in thread.unread if each["id"] in thread.shown]
        if message := next((each for each in due if each not in self._marked), None):
            self._marked.add(message)
            self.reception.actions.start("inbox", self._was_marked, self.complain, id=message)

    def _was_marked(self, messages: list[Record]) -> None:
        """Reading a post leaves no event."""
        if messages[0]["state"] == "posted":
            self.reload()
            self.reception.redraw()

    def _tapped(self, address: str) -> None:
        if address == self._list.chosen or not self.is_wide:
            self.write_to(address)
        else:
            self._list.choose(address)

    def _start_writing(self) -> None:
        self.field = self._draft_for(self._list.chosen)

    def _stop_writing(self) -> None:
        self.field = None

    def _send(self) -> None:
        """The box is emptied at once, so that nothing is lost of what is typed meanwhile."""
        address = self._list.chosen
        self._sending = address, self._drafts.pop(address).text
        self._start_writing()
        self.carry_out("send", self._sent, target=address, text=self._sending[1])

    def _sent(self, _message: Record) -> None:
        if self._thread and self._thread.address == self._sending[0]:
            self._thread.go_to_end()

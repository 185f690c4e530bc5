"""Opens the dialogs, only ever at the owner's word, and is their way to the ville."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.base.errors import Problem
from tomville.staging.look import Record
from tomville.tui.keys import Key
from tomville.tui.needs_panel import identity
from tomville.tui.office import Office
from tomville.tui.sheets.approval import ApprovalSheet
from tomville.tui.sheets.browser_help import BrowserHelpSheet
from tomville.tui.sheets.calibration import CalibrationSheet
from tomville.tui.sheets.draft import DraftSheet
from tomville.tui.sheets.field import Field
from tomville.tui.sheets.frame import Button
from tomville.tui.sheets.ladder import LadderSheet
from tomville.tui.sheets.leaving import LeavingSheet
from tomville.tui.sheets.messages import MessageSheet, PromptSheet
from tomville.tui.sheets.questions import QuestionSheet
from tomville.tui.sheets.sheet import Sheet
from tomville.tui.sheets.stuck import StuckSheet
from tomville.tui.slow_actions import SlowActions


class Reception:
    def __init__(
        self,
        ctx: Context,
        office: Office,
        actions: SlowActions,
        *,
        open_pane: Callable[[str], None],
        start_agent: Callable[[str], None],
    ) -> None:
        self.actions = actions
        self.drafts: dict[str, Field] = {}
        self.ctx = ctx
        self._office = office
        self._open_pane = open_pane
        self._start_agent = start_agent
        self._need_shown: Record | None = None
        self._pages: dict[str, Sheet] = {}
        # The page that a dialog was opened from.
        self._page_behind: Sheet | None = None

    @property
    def status(self) -> Record:
        return self._office.feed.status

    @property
    def selected(self) -> str:
        return self._office.selected

    @property
    def keys(self) -> list[Key]:
        return self._office.keys

    @property
    def is_leaving(self) -> bool:
        return isinstance(self._office.sheet, LeavingSheet)

    def open_need(self, position: int) -> None:
        needs = self.status["needs_you"]
        if position < len(needs):
            self._office.enter_room_of(needs[position]["agent"])
            self._open(lambda: self._sheet_for(needs[position]), needs[position])
        else:
            self._office.tell("Nothing needs you.")

    def open_ladder(self, machine: str | None = None) -> None:
        self._open(lambda: LadderSheet(self, machine))

    def open_prompt(self) -> None:
        office = self._office
        team = [agent["name"] for agent in self.status["agents"]]
        likeliest = (office.selected, office.world.lead, *office.world.team, *team)
        if to := next((name for name in likeliest if name in team), None):
            self._open(lambda: PromptSheet(self, to, team))
        else:
            office.tell("There is no agent to write to. `tmv new` makes a team.")

    def open_leaving(self, quit_now: Callable[[], None]) -> None:
        self._open(lambda: LeavingSheet(self, quit_now))

    def open_calibration(self, use_ascii: Callable[[], None]) -> None:
        self._open(lambda: CalibrationSheet(self, use_ascii))

    def open_page(self, maker: str) -> Sheet | None:
        """`maker` is `module:name`, of its class. A page and its drafts last until the office closes."""

        def brought_up_to_date() -> Sheet:
            if maker not in self._pages:
                self._pages[maker] = resolve_name(maker)(self)
            return self._followed(self._pages[maker])

        self._open(brought_up_to_date)
        return self._office.sheet

    def next_button(self) -> list[Button]:
        """Empty when nothing else waits."""
        needs = [identity(need) for need in self.status["needs_you"]]
        shown = identity(self._need_shown) if self._need_shown else None
        if all(need == shown for need in needs):
            return []
        following = (needs.index(shown) + 1) % len(needs) if shown in needs else 0
        return [Button("n", "N", "Next", lambda: self.open_need(following))]

    def read(self, action: str, **values: object) -> Any:
        """For actions that wait for no host and no lock."""
        return perform(self.ctx, action, **values)

    def open_pane(self, name: str) -> None:
        self._office.show_sheet(None)
        self._open_pane(name)

    def restart(self, name: str) -> None:
        self._office.show_sheet(None)
        self._start_agent(name)

    def close(self, sheet: Sheet) -> None:
        if self._office.sheet is not sheet:
            return
        if not sheet.is_page and (page := self._page_behind):
            self._open(lambda: self._followed(page))
        else:
            self._office.show_sheet(None)

    def report(self, sheet: Sheet, trouble: str) -> None:
        """A dialog shows its own failure, unless it was closed meanwhile."""
        if self._office.sheet is sheet:
            self.redraw()
        else:
            self._office.feed.tell_once(trouble)
            self._office.tell(trouble)

    def redraw(self) -> None:
        self._office.draw_sheet()

    def _open(self, make: Callable[[], Sheet], need: Record | None = None) -> None:
        try:
            sheet = make()
        except Problem as problem:
            self._office.show_sheet(None)
            self._office.tell(problem.message)
        else:
            shown = self._office.sheet
            if not shown or shown.is_page:
                self._page_behind = shown
            self._need_shown = need
            self._office.show_sheet(sheet)

    def _followed(self, page: Sheet) -> Sheet:
        page.follow(self.status)
        return page

    def _sheet_for(self, need: Record) -> Sheet:
        if need["kind"] == "request":
            request = self.read("request show", id=need["id"])
            is_form = request["questions"] and (request["choices"] or request["queued"])
            return QuestionSheet(self, request) if is_form else ApprovalSheet(self, request)
        if need["kind"] == "message":
            sheet = MessageSheet(self, self.read("inbox", id=need["id"], peek=True)[0])
            self.actions.start("inbox", lambda _: None, sheet.failed, id=need["id"])
            return sheet
        if need["kind"] == "draft":
            return DraftSheet(self, need)
        if need["kind"] == "help":
            return BrowserHelpSheet(self, need)
        return StuckSheet(self, need)

"""Whose each tab is. Use it only while it is the caller's turn."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.browser.chromium import BLANK, Chromium, Page
from tomville.apps.browser.driver import end_sessions
from tomville.apps.browser.places import Places
from tomville.base import environment
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_record
from tomville.base.names import UNKNOWN

MOST_TABS = 64


class Tabs:
    def __init__(self, ctx: Context, browser: Chromium) -> None:
        self._ctx = ctx
        self._browser = browser
        self._places = Places(ctx.ville)
        self._pages = {page.id: page for page in browser.pages()}
        # In the order of their taking, so that a caller's last is its current one.
        held = read_record(self._places.tabs)
        self._holders: dict[str, str] = {tab: name for tab, name in held.items() if tab in self._pages}
        self._caller = ctx.caller
        if ctx.caller == UNKNOWN:
            # Two agents without a name are still two.
            self._caller += environment.surrounding_conversation()[-6:]

    def listed(self) -> list[dict[str, Any]]:
        """The first is one that the caller may act in, if there is any: scripts take that one."""
        pages = sorted(
            self._pages.values(),
            key=lambda page: (page != self._current(), not self.is_own(page), page.id in self._holders),
        )
        return list(map(self._described, pages))

    def is_own(self, page: Page) -> bool:
        return self._holders.get(page.id) == self._caller

    def other_holders(self) -> list[str]:
        return sorted(set(self._holders.values()) - {self._caller})

    def to_read(self, tab: str | None) -> Page:
        if page := self._named(tab) if tab else self._current():
            return page
        raise Problem("no_tab", "You have no tab open. Begin with: tmv browser navigate URL")

    def to_act_in(self, tab: str | None) -> Page:
        """A tab that is nobody's, such as one that a link opened, becomes the caller's."""
        page = self.to_read(tab)
        holder = self._holders.get(page.id, self._caller)
        if holder == self._caller:
            self._take(page)
        elif not self._ctx.by_owner:
            raise Problem(
                "not_allowed", f"The tab {page.id} is {holder}'s. `tmv browser tabs new` opens one for you."
            )
        return page

    def to_navigate(self, tab: str | None) -> Page:
        return self.to_act_in(tab) if tab or self._current() else self.new()

    def new(self) -> Page:
        if len(self._pages) >= MOST_TABS:
            raise Problem("too_large", f"{MOST_TABS} tabs are open. Close one with `tmv browser tabs close`.")
        # Only the tab that Chromium starts with: any other blank one may be a page's, and still loading.
        spare = [page for page in self._pages.values() if page.url == BLANK and page.id not in self._holders]
        page = spare[0] if spare and len(self._pages) == 1 else self._browser.open_page()
        self._pages[page.id] = page
        self._take(page)
        return page

    def close(self, page: Page) -> None:
        self._browser.close_page(page)
        del self._pages[page.id]
        self._holders.pop(page.id, None)
        end_sessions(self._places, sparing=self._pages)

    def _described(self, page: Page) -> dict[str, Any]:
        return {
            "tab": page.id,
            "agent": self._holders.get(page.id),
            "current": page == self._current(),
            "url": page.url,
            "title": page.title,
        }

    def _current(self) -> Page | None:
        own = [tab for tab, holder in self._holders.items() if holder == self._caller]
        return self._pages[own[-1]] if own else None

    def _named(self, tab: str) -> Page:
        if page := self._pages.get(tab.strip().lower()):
            return page
        raise Problem("no_tab", f"There is no tab `{tab}`. `tmv browser tabs list` shows them.")

    def _take(self, page: Page) -> None:
        if page != self._current():
            self._holders.pop(page.id, None)
            self._holders[page.id] = self._caller
            write_record(self._places.tabs, self._holders)

"""An owner at one of the full screens."""

from tests.tui.viewer import Viewer

MAKERS = {
    "chats": "tomville.tui.pages.conversations:Conversations",
    "org": "tomville.tui.pages.org_chart:OrgChart",
    "docs": "tomville.tui.pages.docs:Docs",
    "calendar": "tomville.tui.pages.calendar:Calendar",
}
WIDE, SMALL, PHONE = (200, 60), (80, 24), (50, 40)


class PageViewer(Viewer):
    """Whatever runs off the drawing thread has ended before it looks or goes on."""

    def __init__(self, ville, page, size=SMALL):
        super().__init__(ville, size)
        self.open(page)

    @property
    def screen(self):
        self._finish()
        return super().screen

    def open(self, page):
        self.office.tick(0)
        self.reception.open_page(MAKERS[page])
        self._finish()
        return self

    def wait(self, seconds):
        self.office.tick(seconds)
        return self

    def _finish(self):
        self.office.draw_sheet()
        self.office.tick(0)
        while self._actions._under_way:
            self.hear_outcome()
            self.office.tick(0)

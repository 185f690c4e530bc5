"""An owner at the office's dialogs, for whom time passes only when the test says so."""

import queue

from rich.cells import cell_len

from tests.support.waiting import PATIENCE_SECONDS
from tomville.tui.office import Office
from tomville.tui.sheets.reception import Reception
from tomville.tui.slow_actions import SlowActions


class Viewer:
    def __init__(self, ville, size=(80, 24)):
        self.office = Office(ville.ctx, *size)
        self.opened, self.started = [], []
        self._outcomes = queue.SimpleQueue()
        self._actions = SlowActions(ville.ctx, self._outcomes.put)
        self.reception = Reception(
            ville.ctx,
            self.office,
            self._actions,
            open_pane=self.opened.append,
            start_agent=self.started.append,
        )

    @property
    def screen(self):
        self.office.tick(0)
        self.office.changes()
        return "\n".join(self.office.canvas.lines())

    def open_next(self, *, pause=True):
        self.office.tick(0)
        self.reception.open_need(0)
        return self.pause() if pause else self

    def pause(self):
        for _ in range(8):
            self.office.tick(0.1)
        return self

    def press(self, *keys):
        """As quickly as a typist does. Keys that come after the dialog has closed are dropped."""
        for key in keys:
            if self.office.sheet:
                self.office.sheet.press("space" if key == " " else key, key if len(key) == 1 else None)
                self._finish()
                self.office.tick(0.15)
        return self

    def where(self, text):
        lines = list(enumerate(self.screen.splitlines()))
        return next((cell_len(line[: line.index(text)]), y) for y, line in lines if text in line)

    def tap(self, place):
        self.office.sheet.tap(*(self.where(place) if isinstance(place, str) else place))
        self._finish()
        return self

    def hear_outcome(self):
        self._outcomes.get(timeout=PATIENCE_SECONDS)()

    def _finish(self):
        self.office.draw_sheet()
        while self.office.sheet and self.office.sheet.busy:
            self.hear_outcome()

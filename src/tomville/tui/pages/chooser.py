"""A list with one item chosen. The choice stays on its item when the list changes around it."""

from collections.abc import Callable, Sequence
from functools import partial

from tomville.staging.stamps import Stamp
from tomville.tui.pages.sketch import Sketch, below
from tomville.world.geometry import Rect

_FAR = 10**9


class Chooser:
    def __init__(self, on_choice: Callable[[], None] = lambda: None) -> None:
        self.keys: Sequence[str] = ()
        self.chosen = ""
        self._on_choice = on_choice
        self._top, self._page = 0, 1

    @property
    def position(self) -> int:
        return self.keys.index(self.chosen) if self.chosen in self.keys else 0

    def offer(self, keys: Sequence[str]) -> None:
        """If the chosen item is gone, the one in its place is chosen."""
        position, self.keys = self.position, keys
        if self.chosen not in keys:
            self.chosen = keys[min(position, len(keys) - 1)] if keys else ""

    def choose(self, key: str) -> None:
        if key != self.chosen and key in self.keys:
            self.chosen = key
            self._on_choice()

    def step(self, items: int) -> None:
        if self.keys:
            self.choose(self.keys[max(0, min(self.position + items, len(self.keys) - 1))])

    def scroll(self, rows: int) -> None:
        """One item for each notch of the wheel, however many rows that is."""
        self.step(1 if rows > 0 else -1)

    def bring_to_top(self) -> None:
        self._top = self.position

    def cycle(self) -> None:
        if self.keys:
            self.choose(self.keys[(self.position + 1) % len(self.keys)])

    def press(self, key: str) -> None:
        if key == "tab":
            self.cycle()
        steps = {"shift+tab": -1, "up": -1, "down": 1, "pageup": -self._page, "pagedown": self._page}
        self.step((steps | {"home": -_FAR, "end": _FAR}).get(key, 0))

    def draw(
        self,
        sketch: Sketch,
        area: Rect,
        rows: int,
        draw_item: Callable[[Rect, int], None],
        on_tap: Callable[[str], None],
    ) -> None:
        """`draw_item` is given each item's place, and its position in the list."""
        count, position = len(self.keys), self.position
        # Items of several rows get one more between them, if all have room for that.
        pitch = rows + (rows > 1 and (rows + 1) * count <= area.height)
        self._page = page = max(1, area.height // pitch)
        self._top = top = max(0, min(max(self._top, position + 1 - page), position, count - page))
        for at in range(top, min(count, top + page)) if area.height >= pitch else ():
            place = below(area, (at - top) * pitch)._replace(width=area.width - (count > page), height=pitch)
            if self.keys[at] == self.chosen:
                sketch.fill(place._replace(height=rows), "selection")
                sketch.stamps.append(Stamp(place.x, place.y, "▸", sketch.look.ink("accent", bold=True)))
            sketch.spot(place, partial(on_tap, self.keys[at]))
            draw_item(Rect(place.x + 2, place.y, place.width - 3, pitch), at)
        if count > page:
            sketch.scroll_bar(area, top / count, (top + page) / count, lambda pages: self.step(pages * page))

"""The widget that shows a canvas."""

from functools import lru_cache

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tomville.art.colours import nearest_of_256
from tomville.tui.canvas import Canvas, Ink, Span


@lru_cache(maxsize=2048)
def _style(ink: Ink, colours: ColorSystem | None) -> Style:
    if colours is None:
        return Style(bold=ink.bold or None, reverse=ink.stands_out or None)
    colour, ground = ink.colour, ink.ground
    if colours is ColorSystem.EIGHT_BIT:
        colour, ground = f"color({nearest_of_256(colour)})", ground and f"color({nearest_of_256(ground)})"
    return Style(color=colour, bgcolor=ground, bold=ink.bold or None)


def _patch(canvas: Canvas, spans: list[Span], colours: ColorSystem | None) -> str:
    """What to send a terminal so that it shows these spans of the canvas."""
    parts = []
    for span in spans:
        parts.append(f"\x1b[{span.y + 1};{span.start + 1}H")
        for text, ink in canvas.runs(span):
            parts.append(Strip.render_style(_style(ink, colours), text, colours or ColorSystem.STANDARD))
    return "".join(parts)


class CanvasView(Widget):
    """Fills the screen. Textual asks it for whole rows whenever it paints."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "CanvasView { width: 100%; height: 100%; }"

    def __init__(self, canvas: Canvas, colours: ColorSystem | None) -> None:
        super().__init__()
        self._canvas = canvas
        self._colours = colours

    def render_line(self, y: int) -> Strip:
        if y >= self._canvas.height or not self._canvas.width:
            return Strip.blank(self.size.width)
        runs = self._canvas.runs(Span(y, 0, self._canvas.width))
        return Strip([Segment(text, _style(ink, self._colours)) for text, ink in runs], self._canvas.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Not through Textual's cache of rows, which `show` leaves out of date.
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]

    def show(self, canvas: Canvas, changed: list[Span]) -> None:
        """Textual repaints a changed row from its left edge, which for pixel art is many times the bytes and
        the work of the cells that changed. So while nothing of Textual's lies on top, those go out directly.
        """
        if canvas is not self._canvas:
            self._canvas = canvas
            self.refresh()
        elif changed:
            driver = self.app._driver
            if driver and not driver.is_headless and self.screen is self.app.screen:
                driver.write(_patch(canvas, changed, self._colours))
            else:
                self.refresh(*(Region(span.start, span.y, span.end - span.start, 1) for span in changed))

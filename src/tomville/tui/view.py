"""The widget that shows a canvas."""

from functools import lru_cache

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tomville.art.colours import nearest_of_256
from tomville.staging.stamps import Ink
from tomville.tui.canvas import Canvas, Span


@lru_cache(maxsize=2048)
def _style(ink: Ink, colours: ColorSystem | None) -> Style:
    if colours is None:
        return Style(bold=ink.bold or None, reverse=ink.stands_out or None)
    colour, ground = ink.colour, ink.ground
    if colours is ColorSystem.EIGHT_BIT:
        colour, ground = f"color({nearest_of_256(colour)})", ground and f"color({nearest_of_256(ground)})"
    return Style(color=colour, bgcolor=ground, bold=ink.bold or None)


@lru_cache(maxsize=1024)
def _colour_code(colour: str, colours: ColorSystem) -> str:
    if colours is ColorSystem.EIGHT_BIT:
        return f"8;5;{nearest_of_256(colour)}"
    return "8;2;" + ";".join(map(str, bytes.fromhex(colour[1:])))


@lru_cache(maxsize=4096)
def _change(pen: Ink | None, ink: Ink, colours: ColorSystem | None) -> str:
    """The escape code that says only what differs, which in pixel art is mostly one colour."""
    codes = [] if pen else ["0"]
    if ink.bold != bool(pen and pen.bold):
        codes.append("1" if ink.bold else "22")
    if colours is None:
        if ink.stands_out != bool(pen and pen.stands_out):
            codes.append("7" if ink.stands_out else "27")
    else:
        if not pen or ink.colour != pen.colour:
            codes.append("3" + _colour_code(ink.colour, colours))
        if ink.ground and (not pen or ink.ground != pen.ground):
            codes.append("4" + _colour_code(ink.ground, colours))
    return f"\x1b[{';'.join(codes)}m" if codes else ""


def _patch(canvas: Canvas, spans: list[Span], colours: ColorSystem | None) -> str:
    """What to send a terminal so that it shows these spans of the canvas."""
    parts, pen = [], None
    for span in spans:
        parts.append(f"\x1b[{span.y + 1};{span.start + 1}H")
        for text, ink in canvas.runs(span):
            # Spaces show no colour but their ground's.
            wanted = Ink(pen.colour, ink.ground, pen.bold, ink.stands_out) if pen and text.isspace() else ink
            parts += _change(pen, wanted, colours), text
            pen = wanted
    return "".join(parts) + "\x1b[0m"


class CanvasView(Widget):
    """Fills the screen. Textual asks it for whole rows whenever it paints."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "CanvasView { width: 100%; height: 100%; }"

    def __init__(self, canvas: Canvas, colours: ColorSystem | None) -> None:
        super().__init__()
        self._canvas = canvas
        self._colours = colours
        self._is_painted = False

    def render_line(self, y: int) -> Strip:
        if y >= self._canvas.height or not self._canvas.width:
            return Strip.blank(self.size.width)
        runs = self._canvas.runs(Span(y, 0, self._canvas.width))
        return Strip([Segment(text, _style(ink, self._colours)) for text, ink in runs], self._canvas.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._is_painted = True
        # Not through Textual's cache of rows, which `show` leaves out of date.
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]

    def show(self, canvas: Canvas, changed: list[Span]) -> None:
        """Textual repaints a changed row from its left edge, which for pixel art is many times the bytes and
        the work of the cells that changed. So while nothing of Textual's lies on top, those go out directly.
        """
        if canvas is not self._canvas:
            self._canvas, self._is_painted = canvas, False
            self.refresh()
        # Until the whole picture is out, cells would lie scattered on an empty screen, or on the old one.
        elif changed and self._is_painted:
            driver = self.app._driver
            if driver and not driver.is_headless and self.screen is self.app.screen:
                driver.write(_patch(canvas, changed, self._colours))
            else:
                self.refresh(*(Region(span.start, span.y, span.end - span.start, 1) for span in changed))

"""A full screen's keys, each of which can be tapped."""

from collections.abc import Sequence

from tomville.tui.pages.sketch import Sketch, below
from tomville.tui.sheets.frame import Button
from tomville.world.geometry import Rect


def key_rows(sketch: Sketch, area: Rect, buttons: Sequence[Button]) -> Rect:
    """Draws them at the bottom, on as many rows as they need, and gives the rest of the area."""
    look, places, x, row = sketch.look, [], 0, 0
    for button in buttons:
        if x and x + button.cells - 1 > area.width:
            x, row = 0, row + 1
        places.append((x, row))
        x += button.cells + 1
    bar = below(area, area.height - row - 1)
    sketch.fill(bar, "bar")
    for button, (x, row) in zip(buttons, places, strict=True):
        place = Rect(bar.x + x, bar.y + row, button.cells - 1, 1)
        key = look.chip(look.theme[button.tone], bold=True) if button.act else look.ink("dim")
        label = look.ink("text" if button.act else "dim")
        sketch.row(place, [(f" {button.shown} ", key), (f" {button.label}", label)])
        if button.act:
            sketch.spot(place, button.act)
    return area._replace(height=area.height - bar.height)

"""The furniture as the browser shows it, and what goes over it: small things, moving parts and screens."""

from tomville.art.props import Prop
from tomville.art.sheets import Colours, Drawing, Picture, blank, drawings

# In pixels.
TILE = 4
_SCROLLING = ("editing", "reading")
SCREENS = (*_SCROLLING, "running", "blocked", "done", "unknown")

_LINE_HEIGHT = 2


def furniture_drawing(prop: Prop) -> Drawing:
    """Widened and mirrored as the prop has been."""
    drawn = drawings("work") | drawings("decor")
    (drawing,) = drawn.get(prop.name) or drawn[f"{prop.name}-{prop.height}"]
    drawing = drawing.fitted(prop.width * TILE, drawing.height)
    return drawing.mirrored() if prop.is_mirrored else drawing


def sprite_names() -> list[str]:
    return list(drawings("sprites"))


def fine_prop(name: str, colours: Colours) -> list[Picture]:
    """Its frames, as rows of `#rrggbb`, or of `""` where the room shows."""
    return [_painted(frame, colours) for frame in drawings("sprites")[name]]


def fine_screen(shows: str, columns: int, rows: int, colours: Colours) -> list[Picture]:
    """The frames that fill a screen of so many cells."""
    width, height, screens = columns * TILE // 2, rows * TILE, drawings("screens")
    if shows in _SCROLLING:
        (text,) = screens[shows]
        tops = range(0, text.height, _LINE_HEIGHT)
        frames = [
            text._replace(rows=tuple(row[:width] for row in (text.rows * 2)[top : top + height]))
            for top in tops
        ]
    else:
        frames = [_centred(frame, width) for frame in screens[f"{shows}-{'large' if rows > 1 else 'small'}"]]
    return [_painted(frame, colours) for frame in frames]


def _centred(frame: Drawing, width: int) -> Drawing:
    margin = (frame.width - width) // 2
    return frame._replace(rows=tuple(row[margin : margin + width] for row in frame.rows))


def _painted(frame: Drawing, colours: Colours) -> Picture:
    picture = blank(frame.width, frame.height)
    frame.stamp(picture, 0, 0, colours)
    return picture

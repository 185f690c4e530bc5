"""What moves in the room besides the pets: the door, the fish, a belt and its parcels, and the displays."""

from functools import lru_cache

from tomville.art.props import Pixels
from tomville.art.themes import Theme
from tomville.art.widths import cut
from tomville.tui.arrangement import BAR
from tomville.tui.canvas import Ink, Stamp, fill
from tomville.tui.fittings import centred
from tomville.tui.look import Look
from tomville.tui.room import on_screen, shown
from tomville.world.geometry import Rect
from tomville.world.plan import Plan
from tomville.world.scene import Scene, Stretch

_RUNNING = "›     "
_STOPPED = "× × "


def machinery(plan: Plan, scene: Scene, look: Look) -> list[Stamp]:
    stamps = [stamp for stretch in scene.exhibits.belts for stamp in _belt(stretch, scene.beat, look)]
    if scene.door_open and (opening := shown(plan.door.part("opening"))):
        stamps += fill(opening, look.theme["gold"])
    for placed in () if look.colourless else plan.decor:
        if (motion := placed.prop.motion) and (area := shown(placed.part("motion"))):
            stamps += _patch(motion[scene.beat // 2 % len(motion)], area, look.theme)
    return stamps


def displays(plan: Plan, scene: Scene, look: Look) -> list[Stamp]:
    ink = look.ink("accent", bold=True)
    return [
        centred(area._replace(y=area.y + BAR), cut(line, area.width), ink, down)
        for area, lines in zip(plan.work.displays(), scene.exhibits.displays, strict=False)
        for down, line in enumerate(lines)
        if line
    ]


def parcels(plan: Plan, scene: Scene, look: Look) -> list[Stamp]:
    """In its holder's colour, with a lid where the belt is large."""
    stamps = []
    for x, y, label, agent in scene.exhibits.parcels:
        is_large = plan.belts[0].prop.height > 2
        text = f" {label} " if plan.belts[0].prop.height > 1 else label
        left = max(1, round(x * 2) - (len(text) // 2 if text != label else 0))
        stamps.append(Stamp(left, y + BAR, text, look.chip(look.colour(agent, "paper"), bold=True)))
        if is_large:
            stamps.append(Stamp(left, y + BAR - 1, "▄" * len(text), look.ink("wood_light")))
            stamps.append(Stamp(left + len(text) // 2 - 1, y + BAR - 1, "▄▄", look.ink("paper")))
    return stamps


def _belt(stretch: Stretch, beat: int, look: Look) -> list[Stamp]:
    x, y, columns, _ = on_screen(stretch.area)
    if stretch.runs:
        start = (x - 2 * beat) % len(_RUNNING)
        return [
            Stamp(x, y, (_RUNNING * columns)[start : start + columns], look.ink("metal_light", bold=True))
        ]
    return [Stamp(x, y, (_STOPPED * columns)[:columns], look.ink("blocked", bold=True))]


@lru_cache(maxsize=128)
def _patch(pixels: Pixels, area: Rect, theme: Theme) -> list[Stamp]:
    stamps = []
    for y in range(area.height):
        for x, (upper, lower) in enumerate(zip(pixels[2 * y], pixels[2 * y + 1], strict=True), area.x):
            if colour := upper or lower:
                ink = Ink(theme[colour], theme[lower] if upper and lower else None)
                stamps.append(Stamp(x, area.y + y, "▀" if upper else "▄", ink))
    return stamps

"""What moves in the room besides the pets: the door, the fish and a belt; and the branches' lines."""

from functools import lru_cache

from tomville.art.props import Pixels
from tomville.art.themes import Theme
from tomville.staging.look import Look
from tomville.staging.stamps import BAR, Ink, Stamp, cells_on_screen, on_screen
from tomville.staging.tracks import RIGHT, junctions
from tomville.tui.canvas import fill
from tomville.world.geometry import Rect
from tomville.world.plan import Plan
from tomville.world.scene import Scene, Stretch
from tomville.world.world import World

_RUNNING = "›     "
_STOPPED = "× × "
# By the sum of the ways that lead on.
_JUNCTIONS = " ●●┗●┃┏┣●┛━┻┓┫┳╋"


def machinery(plan: Plan, scene: Scene, look: Look) -> list[Stamp]:
    stamps = [stamp for stretch in scene.exhibits.belts for stamp in _belt(stretch, scene.beat, look)]
    if scene.door_open and (opening := cells_on_screen(plan.door.part("opening"))):
        stamps += fill(opening, look.theme["gold"])
    for placed in () if look.colourless else plan.decor:
        if (motion := placed.prop.motion) and (area := cells_on_screen(placed.part("motion"))):
            stamps += _patch(motion[scene.beat // 2 % len(motion)], area, look.theme)
    return stamps


def tracks(world: World, look: Look) -> list[Stamp]:
    return [
        Stamp(x * 2, y + BAR, _JUNCTIONS[ways] + "━" * bool(ways & RIGHT), Ink(colour))
        for x, y, ways, colour in junctions(world, look)
    ]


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

"""The parts of the room that never move: floor, walls, rugs and furniture."""

from itertools import groupby

from tomville.tui.arrangement import BAR
from tomville.tui.canvas import Ink, Stamp, box
from tomville.tui.look import Look
from tomville.world.geometry import Rect
from tomville.world.plan import Placed, Plan


def on_screen(tiles: Rect) -> Rect:
    return Rect(tiles.x * 2, tiles.y + BAR, tiles.width * 2, tiles.height)


def part_of(placed: Placed, part: str) -> Rect | None:
    """Where a named part of a prop is on the screen."""
    if part not in placed.prop.parts:
        return None
    x, y, width, height = placed.prop.parts[part]
    return Rect(placed.x * 2 + x, placed.y + BAR + y, width, height)


def room(plan: Plan, look: Look) -> list[Stamp]:
    return _in_lines(plan, look) if look.colourless else _in_pixels(plan, look)


def signs(plan: Plan, look: Look) -> list[Stamp]:
    stamps = []
    for name, zone in (("lounge", plan.lounge), ("review", plan.review)):
        area = on_screen(zone.area)
        label = f" {name.upper()} "
        ink = look.ink("text", f"{name}_edge")
        stamps.append(Stamp(area.right - len(label) - 1, area.bottom - 1, label, ink))
    return stamps


def _in_pixels(plan: Plan, look: Look) -> list[Stamp]:
    """Each cell shows two pixels, one above the other."""
    pixels = [[_bare(plan, x, y) for x in range(plan.width * 2)] for y in range(plan.height * 2)]
    for name, zone in (("lounge", plan.lounge), ("review", plan.review)):
        x, y, width, height = (2 * measure for measure in zone.area)
        for row in range(height):
            pixels[y + row][x : x + width] = [_woven(name, at, row, width, height) for at in range(width)]
    x, y, width, height = (2 * measure for measure in plan.board)
    for row in range(y, y + height):
        inside = "wood" if row == y else "wood_light" if row == y + height - 1 else "board"
        edge = "wood" if inside == "board" else inside
        pixels[row][x : x + width] = [edge, *[inside] * (width - 2), edge]
    for placed in plan.furniture():
        for y, line in enumerate(placed.prop.pixels, placed.y * 2):
            for x, colour in enumerate(line, placed.x * 2):
                pixels[y][x] = colour or pixels[y][x]
    stamps = []
    for y in range(plan.height):
        x = 0
        for (upper, lower), run in groupby(zip(pixels[2 * y], pixels[2 * y + 1], strict=True)):
            text = (" " if upper == lower else "▀") * len(list(run))
            stamps.append(Stamp(x, y + BAR, text, look.ink(upper, lower)))
            x += len(text)
    return stamps


def _woven(rug: str, x: int, y: int, width: int, height: int) -> str:
    """The colour of a pixel of a rug. Its pattern fills whole cells, so text looks right on it."""
    if x in (0, width - 1) or y in (0, height - 1):
        return f"{rug}_edge"
    return f"{rug}_pattern" if (x // 2 + y // 2) % 4 == 0 or (x // 2 - y // 2) % 4 == 0 else rug


def _bare(plan: Plan, x: int, y: int) -> str:
    """The colour of a pixel of the empty room."""
    above_floor = plan.wall_height * 2 - y
    if x in (0, plan.width * 2 - 1):
        return "wainscot"
    if above_floor > 4 or (above_floor > 2 and plan.wall_height < 9):
        return "wall_stripe" if x % 6 < 2 else "wall"
    if above_floor > 0:
        return "trim" if above_floor == (4 if plan.wall_height >= 9 else 2) else "wainscot"
    if above_floor == 0:
        return "shadow"
    return "floor_tile" if (x // 4 + -above_floor // 4) % 2 else "floor"


def _in_lines(plan: Plan, look: Look) -> list[Stamp]:
    ink = Ink(look.theme["text"])
    stamps = [Stamp(x, y + BAR, "║", ink) for y in range(plan.height) for x in (0, plan.width * 2 - 1)]
    stamps.append(Stamp(0, plan.wall_height - 1 + BAR, "╠" + "═" * (plan.width * 2 - 2) + "╣", ink))
    stamps += box(on_screen(plan.board), ink, "┌┐└┘")
    for zone in (plan.lounge, plan.review):
        stamps += box(on_screen(zone.area), ink, "····", "·", ":")
    for placed in plan.furniture():
        area = on_screen(placed.area)
        stamps += [Stamp(area.x, y, line, ink) for y, line in enumerate(placed.prop.lines, area.y)]
    return stamps

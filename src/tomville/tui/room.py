"""The parts of the room that never move: floor, walls, rugs and furniture."""

from itertools import groupby

from tomville.staging.look import Look
from tomville.staging.stamps import BAR, Ink, Stamp, on_screen
from tomville.tui.canvas import box
from tomville.world.backdrop import Picture, backdrop
from tomville.world.daylight import Phase
from tomville.world.plan import Plan

_IN_THE_SKY = {"night": ". )  .", "dawn": "  _o_", "day": "-O-  ~", "dusk": "  _o_"}


def empty_room(plan: Plan, look: Look, phase: Phase) -> list[Stamp]:
    if look.colourless:
        return _in_lines(plan, look, phase)
    return _in_half_blocks(backdrop(plan, look.theme.colours, phase))


def _in_half_blocks(pixels: Picture) -> list[Stamp]:
    """Each cell shows two pixels, one above the other."""
    stamps = []
    for y in range(len(pixels) // 2):
        x = 0
        for (upper, lower), run in groupby(zip(pixels[2 * y], pixels[2 * y + 1], strict=True)):
            text = (" " if upper == lower else "▀") * len(list(run))
            stamps.append(Stamp(x, y + BAR, text, Ink(upper, lower)))
            x += len(text)
    return stamps


def _in_lines(plan: Plan, look: Look, phase: Phase) -> list[Stamp]:
    ink = Ink(look.theme["text"])
    stamps = [Stamp(x, y + BAR, "║", ink) for y in range(plan.height) for x in (0, plan.width * 2 - 1)]
    stamps.append(Stamp(0, plan.wall_height - 1 + BAR, "╠" + "═" * (plan.width * 2 - 2) + "╣", ink))
    stamps += box(on_screen(plan.board), ink, "┌┐└┘")
    for zone in (plan.lounge, plan.review):
        stamps += box(on_screen(zone.rug.area), ink, "····", "·", ":")
    for placed in plan.furniture():
        area = on_screen(placed.area)
        stamps += [Stamp(area.x, y, line, ink) for y, line in enumerate(placed.prop.lines, area.y)]
        if placed.prop.name.startswith("window"):
            stamps.append(Stamp(area.x + (area.width - 6) // 2, area.y + 1, _IN_THE_SKY[phase], ink))
    return stamps

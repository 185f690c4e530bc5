"""What is written on the room, and changes only with the ville: names, signs and the clock."""

from tomville.art.widths import cut, cut_name
from tomville.base import clock
from tomville.staging.look import Look
from tomville.staging.rooms import local_name
from tomville.staging.stamps import BAR, Ink, Stamp, cells_on_screen, centred
from tomville.world.daylight import Phase, phase_at
from tomville.world.geometry import Rect
from tomville.world.plan import Plan
from tomville.world.world import World


def plates(world: World, look: Look) -> list[Stamp]:
    stamps = []
    for name, desk in world.desks.items():
        member = world.team[name]
        if area := cells_on_screen(desk.plate):
            text = cut_name(local_name(name), area.width)
            if member.role == "lead" and len(text) + 2 <= area.width:
                text = f"★ {text}"
            if len(text) + 2 <= area.width:
                text = f" {text} "
            ink = look.chip(look.colour(name), bold=True)
            if not member.present:
                ink = look.ink("dim", "panel")
            elif desk.is_cramped:
                # So many bright plates would drown the one that matters.
                quiet = Ink(look.colour(name), look.theme["panel"], bold=True)
                ink = look.chip(look.theme["blocked"], bold=True) if member.status == "blocked" else quiet
            stamps.append(centred(area, text, ink, kind="plate"))
        if (area := cells_on_screen(desk.caption)) and (caption := world.shape.caption(member)):
            # The end of a branch's name is what tells it from the others.
            text = caption if len(caption) <= area.width else "…" + caption[1 - area.width :]
            text = f" {text} " if len(text) + 2 <= area.width else text
            stamps.append(centred(area, text, Ink(look.colour(name), look.theme["panel"])))
    return stamps


def signs(plan: Plan, look: Look) -> list[Stamp]:
    stamps = []
    for rug in plan.rugs():
        if rug.sign and (area := cells_on_screen(rug.sign_area)):
            edge = look.theme[f"{rug.name}_edge"]
            stamps.append(
                Stamp(area.x, area.y, f" {rug.sign} ", Ink(look.theme.ink_on(edge), edge, bold=True))
            )
    for placed in plan.decor:
        if area := cells_on_screen(placed.part("sign")):
            stamps.append(centred(area, "DOCS", Ink(look.theme.ink_on(look.theme["wood"]), bold=True)))
    return stamps


def wall_clock(plan: Plan, look: Look) -> list[Stamp]:
    """Over the door, where the wall is high enough."""
    door = plan.door.area
    area = Rect(door.x * 2, door.y - 2 + BAR, door.width * 2, 1)
    return [centred(area, cut(f" {_time_of_day()} ", 7), look.ink("gold", "metal"))] if door.y >= 3 else []


def phase_now() -> Phase:
    return phase_at(int(_time_of_day()[:2]))


def _time_of_day() -> str:
    return clock.time_of_day(clock.stamp())

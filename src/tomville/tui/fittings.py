"""What is written on the room, and changes only with the ville: names, signs, the clock and the branches."""

from collections import defaultdict

from tomville.art.colours import mix
from tomville.art.widths import cut, cut_name
from tomville.tui.arrangement import BAR
from tomville.tui.canvas import Ink, Stamp
from tomville.tui.look import Look
from tomville.tui.room import shown
from tomville.world.geometry import Rect, Tile
from tomville.world.plan import Plan
from tomville.world.world import World

# By the ways that lead on: 1 up, 2 right, 4 down, 8 left.
_JUNCTIONS = " ●●┗●┃┏┣●┛━┻┓┫┳╋"
_WAYS = {(0, -1): 1, (1, 0): 2, (0, 1): 4, (-1, 0): 8}


def centred(area: Rect, text: str, ink: Ink, down: int = 0) -> Stamp:
    return Stamp(area.x + (area.width - len(text) + 1) // 2, area.y + down, text, ink)


def plates(world: World, look: Look) -> list[Stamp]:
    stamps = []
    for name, desk in world.desks.items():
        member = world.team[name]
        if area := shown(desk.plate):
            text = cut_name(name, area.width)
            if member.role == "lead" and len(text) + 2 <= area.width:
                text = f"★ {text}"
            if len(text) + 2 <= area.width:
                text = f" {text} "
            ink = look.chip(look.colour(name), bold=True)
            if not member.present:
                ink = look.ink("dim", "panel")
            elif desk.is_cramped:
                # So many bright plates would drown the one that matters.
                plain = Ink(look.colour(name), look.theme["panel"], bold=True)
                ink = look.chip(look.theme["blocked"], bold=True) if member.status == "blocked" else plain
            stamps.append(centred(area, text, ink))
        if (area := shown(desk.caption)) and (caption := world.shape.caption(member)):
            # The end of a branch's name is what tells it from the others.
            text = caption if len(caption) <= area.width else "…" + caption[1 - area.width :]
            text = f" {text} " if len(text) + 2 <= area.width else text
            stamps.append(centred(area, text, Ink(look.colour(name), look.theme["panel"])))
    return stamps


def signs(plan: Plan, look: Look) -> list[Stamp]:
    stamps = []
    for rug in plan.rugs():
        if rug.sign and (area := shown(rug.sign_area)):
            edge = look.theme[f"{rug.name}_edge"]
            stamps.append(
                Stamp(area.x, area.y, f" {rug.sign} ", Ink(look.theme.ink_on(edge), edge, bold=True))
            )
    for placed in plan.decor:
        if area := shown(placed.part("sign")):
            stamps.append(centred(area, "DOCS", Ink(look.theme.ink_on(look.theme["wood"]), bold=True)))
    return stamps


def wall_clock(plan: Plan, time_of_day: str, look: Look) -> list[Stamp]:
    """Over the door, where the wall is high enough."""
    door = plan.door.area
    area = Rect(door.x * 2, door.y - 2 + BAR, door.width * 2, 1)
    return [centred(area, cut(f" {time_of_day} ", 7), look.ink("gold", "metal"))] if door.y >= 3 else []


def tracks(world: World, look: Look) -> list[Stamp]:
    """Each line has its agent's colour until it joins another."""
    sitters = {desk.seat: name for name, desk in world.desks.items()}
    ways: dict[Tile, int] = defaultdict(int)
    users: dict[Tile, list[str]] = defaultdict(list)
    for desk, track in zip(world.plan.desks, world.plan.work.tracks, strict=False):
        for at, (x, y) in enumerate(track if desk.seat in sitters else ()):
            users[x, y].append(sitters[desk.seat])
            for near_x, near_y in track[max(0, at - 1) : at + 2]:
                ways[x, y] |= _WAYS.get((near_x - x, near_y - y), 0)
    stamps = []
    for (x, y), names in users.items():
        colour = (
            look.colour(names[0]) if len(names) == 1 else mix(look.theme["text"], look.theme["floor"], 0.3)
        )
        text = _JUNCTIONS[ways[x, y]] + "━" * bool(ways[x, y] & _WAYS[1, 0])
        stamps.append(Stamp(x * 2, y + BAR, text, Ink(colour)))
    return stamps

"""What is sent seldom: the empty room with its props, and what is written on it."""

from tomville.art.fine_props import SCREENS, TILE, fine_prop, fine_screen, sprite_names
from tomville.art.themes import Theme
from tomville.staging.look import Look
from tomville.staging.rooms import Room
from tomville.staging.stamps import Stamp, centred, on_screen
from tomville.staging.tracks import junctions
from tomville.web.picture import pixels
from tomville.web.picture.backdrop import FRONT_WALL, fine_backdrop
from tomville.web.picture.notes import unfolded
from tomville.web.picture.sheets import Json, png, sheet
from tomville.world.activities import activity
from tomville.world.daylight import Phase
from tomville.world.geometry import Rect
from tomville.world.pet import Member
from tomville.world.plan import Plan
from tomville.world.scene import BEAT
from tomville.world.world import World

_COLOURS = ("accent", "ink", "paper", "shadow")
_IN_WORDS = {"blocked": "needs you", "unknown": "has no known status"}


def room(plan: Plan, theme: Theme, phase: Phase, *, still: bool) -> Json:
    colours = theme.colours
    props = {name: fine_prop(name, colours) for name in sprite_names()}
    screens = {(area.width, area.height) for desk in plan.desks if (area := desk.part("screen"))}
    props |= {
        screen_sprite(shows, Rect(0, 0, *size)): fine_screen(shows, *size, colours)
        for size in sorted(screens)
        for shows in SCREENS
    }
    return {
        "width": plan.width * TILE,
        "height": plan.height * TILE + FRONT_WALL,
        "backdrop": png(fine_backdrop(plan, colours, phase)),
        "props": sheet(props),
        "loops": [
            {"sprite": f"{placed.prop.name}-motion", **pixels.of_cells(area)}
            for placed in plan.furniture()
            if (area := placed.part("motion"))
        ],
        "door": {"sprite": f"{plan.door.prop.name}-open", **pixels.of_tiles(plan.door.area)},
        "board": pixels.of_tiles(plan.board),
        "roomy": plan.pet.rows > 2,
        "parcel": plan.belts[0].prop.name.replace("belt", "parcel") if plan.belts else "",
        "colours": {name: colours[name] for name in _COLOURS},
        "beat": BEAT,
        "still": still,
    }


def screen_sprite(shows: str, cells: Rect) -> str:
    return f"{shows} {cells.width}x{cells.height}"


def fittings(world: World, written: list[Stamp], look: Look) -> Json:
    desks = ((name, desk.furniture) for name, desk in world.desks.items())
    return {
        "labels": list(map(pixels.label, unfolded(written, world))),
        "tracks": [
            {"x": x * TILE, "y": y * TILE, "ways": ways, "colour": colour}
            for x, y, ways, colour in junctions(world, look)
        ],
        "desks": [{"name": name, **pixels.of_tiles(each.area)} for name, each in desks if each],
        "description": _description(world),
    }


def notice(world: World, room: Room, look: Look) -> list[Stamp]:
    """Along the foot of the room, on who is not to be seen in it."""
    present = [name for name, member in world.team.items() if member.present]
    left_out = sum(name not in world.desks for name in present)
    if room.is_cut_off or (present and not left_out):
        return []
    advice = f"`tmv up --machine {room.machine}`" if room.machine else "`tmv up` starts the team."
    text = f" +{left_out} more under Team " if left_out else f" Nobody is in. {advice} "
    foot = on_screen(Rect(0, world.plan.height - 1, world.plan.width, 1))
    return [centred(foot, text, look.chip(look.theme["accent"], bold=True))]


def _description(world: World) -> str:
    """For those who cannot see the picture."""
    people = [f"{name} {_state(member)}." for name, member in world.team.items() if member.present]
    return " ".join(["The office.", *(people or ["Nobody is in."])])


def _state(member: Member) -> str:
    if member.status != "working":
        return _IN_WORDS.get(member.status, f"is {member.status}")
    return f"is {activity(member.tool) or 'working'}" + f" for {member.task}" * bool(member.task)

"""What changes on the furniture: name plates, monitors, mail and the door."""

from tomville.art.widths import cut_name
from tomville.tui.canvas import Ink, Stamp, fill
from tomville.tui.look import Look
from tomville.tui.room import part_of
from tomville.world.geometry import Rect
from tomville.world.plan import Desk
from tomville.world.scene import Figure, Scene
from tomville.world.world import World

# Lines of code, as they look from across a room.
_CODE = ("━━ ━━━", " ━━━━ ", " ━ ━━ ", "  ━━━━", " ━━   ", "━━━ ━ ", "━     ")
_ON_THE_MONITOR = {"blocked": "!", "done": "✓", "unknown": "?"}


def plates(world: World, look: Look) -> list[Stamp]:
    stamps = []
    for name, desk in world.desks.items():
        if area := part_of(desk.furniture, "plate"):
            member = world.team[name]
            text = cut_name(name, area.width)
            if member.is_lead and len(text) + 2 <= area.width:
                text = f"★ {text}"
            if len(text) + 3 <= area.width:
                text = f" {text} "
            ink = look.chip(look.colour(name), bold=True) if member.present else look.ink("dim", "wood_dark")
            stamps.append(Stamp(area.x + (area.width - len(text)) // 2, area.y, text, ink))
    return stamps


def furniture(world: World, scene: Scene, look: Look) -> list[Stamp]:
    stamps = []
    if scene.door_open and (opening := part_of(world.plan.door, "opening")):
        stamps += fill(opening, look.theme["gold"])
    for figure in scene.figures:
        stamps += _workstation(world.desks[figure.name], figure, look)
    return stamps


def mail(world: World, scene: Scene, look: Look) -> list[Stamp]:
    stamps = []
    for name, count in scene.mail.items():
        if tray := part_of(world.desks[name].furniture, "mail"):
            stamps.append(Stamp(tray.x, tray.y, *look.envelope()))
            if count > 1:
                stamps.append(Stamp(tray.right, tray.y, str(count) if count < 10 else "+", look.ink("paper")))
    return stamps


def _workstation(desk: Desk, figure: Figure, look: Look) -> list[Stamp]:
    stamps = []
    if screen := part_of(desk.furniture, "screen"):
        stamps += _monitor(screen, figure, look)
    if keys := part_of(desk.furniture, "keys"):
        stamps.append(Stamp(keys.x, keys.y, "▄" * keys.width, look.ink("metal_light")))
        if figure.pose == "typing":
            paw = keys.x if figure.frame % 2 else keys.right - 1
            stamps.append(Stamp(paw, keys.y, "▀", Ink(look.colour(figure.name), look.theme["paper"])))
    return stamps


def _monitor(screen: Rect, figure: Figure, look: Look) -> list[Stamp]:
    if figure.status == "working":
        ink = look.ink("working", "screen_lit")
        # Offset by the desk's place, so that neighbours do not scroll in step.
        top = screen.x + (figure.frame // 2 if figure.pose == "typing" else 0)
        lines = (_CODE[(top + row) % len(_CODE)][: screen.width] for row in range(screen.height))
        return [Stamp(screen.x, y, line, ink) for y, line in enumerate(lines, screen.y)]
    if figure.status not in _ON_THE_MONITOR:
        return []
    colour = look.theme[figure.status]
    mark = _ON_THE_MONITOR[figure.status] * (2 if figure.status == "blocked" else 1)
    ink = Ink(look.theme.ink_on(colour), colour, bold=True)
    return [*fill(screen, colour), Stamp(screen.x + screen.width // 2 - 1, screen.y, mark, ink)]

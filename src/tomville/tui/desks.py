"""What changes on a desk: its monitor and its keys."""

from functools import lru_cache

from tomville.art.themes import Theme
from tomville.staging.look import Look
from tomville.staging.stamps import Ink, Stamp, cells_on_screen
from tomville.tui.canvas import fill
from tomville.world.activities import AT_WORK
from tomville.world.geometry import Rect
from tomville.world.plan import Desk
from tomville.world.scene import Figure, Scene
from tomville.world.world import World

# Lines of code and of prose, as they look from across a room.
_CODE = (("━━ ", "━━━━"), (" ━ ", "━━━"), (" ━━━ ", "━━"), ("  ━ ", "━━━━"), (" ━━ ", "━"), ("━━━ ", "━━"))
_PROSE = ("≡≡≡ ≡≡≡≡", "≡≡≡≡≡ ≡ ", "≡≡ ≡≡≡≡≡", "≡≡≡≡ ≡≡ ")
_ON_THE_MONITOR = {"blocked": "!!", "done": "✓", "unknown": "?"}


def workstations(world: World, scene: Scene, look: Look) -> list[Stamp]:
    stamps: list[Stamp] = []
    for figure in scene.figures:
        stamps += _workstation(world.desks[figure.name], figure, look)
    return stamps


def _workstation(desk: Desk, figure: Figure, look: Look) -> list[Stamp]:
    stamps: list[Stamp] = []
    at_work = figure.pose in AT_WORK
    if screen := cells_on_screen(desk.part("screen")):
        shows = figure.pose if at_work else figure.status
        stamps += _monitor(screen, shows, figure.frame % 24 if at_work else 0, look.theme)
    if keys := cells_on_screen(desk.part("keys")):
        stamps.append(Stamp(keys.x, keys.y, "▄" * keys.width, look.ink("metal_light")))
        if figure.pose == "typing":
            stamps.append(
                Stamp(keys.x + figure.frame * 5 % 7 % keys.width, keys.y, "▄", look.ink("metal_mid"))
            )
    return stamps


@lru_cache(maxsize=1024)
def _monitor(screen: Rect, shows: str, frame: int, theme: Theme) -> list[Stamp]:
    """Offset by the desk's place, so that neighbours do not scroll in step."""
    x, top, columns, rows = screen
    first = x + frame // 2
    if shows in _ON_THE_MONITOR:
        colour, mark = theme[shows], _ON_THE_MONITOR[shows]
        ink = Ink(theme.ink_on(colour), colour, bold=True)
        return [*fill(screen, colour), Stamp(x + (columns - len(mark)) // 2, top, mark, ink)]
    if shows == "reading":
        ink = Ink(theme["metal_mid"], theme["paper"])
        return [Stamp(x, top + y, _PROSE[(first // 2 + y) % len(_PROSE)][:columns], ink) for y in range(rows)]
    if shows == "running":
        ink = Ink(theme["working"], theme["board"], bold=True)
        done = frame % columns + 1
        lines = ["$ run" + "." * (frame % 4), "▪" * done] if rows > 1 else ["$" + "▪" * (done - 1)]
        return [Stamp(x, top + y, line.ljust(columns)[:columns], ink) for y, line in enumerate(lines)]
    if shows not in ("typing", "working"):
        return []
    stamps = fill(screen, theme["screen_lit"])
    for y in range(rows):
        keyword, rest = _CODE[(first + y) % len(_CODE)]
        stamps.append(
            Stamp(x, top + y, (keyword + rest)[:columns], Ink(theme["done" if y % 2 else "working"]))
        )
        stamps.append(Stamp(x, top + y, keyword[:columns], Ink(theme["accent"])))
    return stamps

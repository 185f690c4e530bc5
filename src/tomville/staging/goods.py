"""What lies about the room to be read: mail on the desks, parcels on the belt, and the displays."""

from tomville.art.widths import cut
from tomville.staging.look import Look
from tomville.staging.stamps import BAR, Stamp, cells_on_screen, centred
from tomville.world.plan import Plan
from tomville.world.scene import Scene
from tomville.world.world import World


def mail(world: World, scene: Scene, look: Look) -> list[Stamp]:
    stamps = []
    for name, count in scene.mail.items():
        if tray := cells_on_screen(world.desks[name].part("mail")):
            stamps.append(Stamp(tray.x, tray.y, *look.envelope(), "mail" if count == 1 else "pile"))
            if count > 1:
                stamps.append(
                    Stamp(tray.right, tray.y, str(count) if count < 10 else "+", look.ink("paper", "ink"))
                )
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
        ink = look.chip(look.colour(agent, "paper"), bold=True)
        stamps.append(Stamp(left, y + BAR, text, ink, "parcel"))
        if is_large:
            stamps.append(Stamp(left, y + BAR - 1, "▄" * len(text), look.ink("wood_light"), "flourish"))
            stamps.append(Stamp(left + len(text) // 2 - 1, y + BAR - 1, "▄▄", look.ink("paper"), "flourish"))
    return stamps

"""Lead and workers: the boss's desk under the board, the workers' in rows, and the handover between them."""

import re
from math import ceil
from typing import NamedTuple

from tomville.art.props import props
from tomville.world import owner
from tomville.world.furnishing import back_wall, in_a_row, lounge, rug
from tomville.world.geometry import Rect
from tomville.world.pet import Errand
from tomville.world.plan import Desk, Placed, Plan
from tomville.world.world import Event, Shape, World


class _Scale(NamedTuple):
    boss: str
    desk: str
    # Free tiles beside and above each desk.
    gap_x: int
    gap_y: int
    # Rows for a lounge below the desks. With none it goes beside the boss.
    lounge: int
    lowest_wall: int


# The first that seats everyone is used.
_SCALES = (
    _Scale("boss-large", "desk-large", 2, 2, 7, 9),
    _Scale("boss-large", "desk-large", 2, 2, 0, 9),
    _Scale("boss-large", "desk-medium", 1, 1, 7, 9),
    _Scale("boss-medium", "desk-medium", 1, 1, 4, 7),
    _Scale("boss-medium", "desk-medium", 1, 1, 0, 7),
    _Scale("boss-medium", "desk-small", 1, 1, 4, 6),
    _Scale("boss-medium", "desk-small", 1, 1, 0, 5),
)


def lay_out(width: int, height: int, desks: int) -> Plan:
    workers = max(1, desks - 1)
    wide_enough = [scale for scale in _SCALES if width >= props()[scale.boss].width * 3 - 1]
    scale = next((each for each in wide_enough if _capacity(each, width, height) >= workers), _SCALES[-1])
    desk, boss = props()[scale.desk], props()[scale.boss]
    pitch = desk.height + scale.gap_y
    columns, most_rows = _grid(scale, width, height)
    rows = min(most_rows, max(ceil(workers / columns), (most_rows + 1) // 2))

    # Rows that are left over go to the board first, then to the lounge, then to the aisles.
    spare = _desk_space(scale, height) - rows * pitch
    wall_height = scale.lowest_wall + min(spare, max(0, min(15, height * 3 // 10) - scale.lowest_wall))
    spare -= wall_height - scale.lowest_wall
    lounge_height = scale.lounge and scale.lounge + min(spare, 1 + spare // 6)
    spare -= lounge_height - scale.lounge
    aisle = spare // (rows + 2)

    wall = back_wall(width, wall_height)
    front = Placed(boss, (width - boss.width) // 2, wall_height + scale.gap_y - 1 + (aisle + 1) // 2)
    top = front.area.bottom + 1 + scale.gap_y + aisle + (spare - aisle * (rows + 2)) // 2
    seats = [Desk(front, (front.x - 1, front.y + boss.seats[0][1]))]
    for row in range(rows):
        for placed in in_a_row([scale.desk] * columns, 0, width, top + row * (pitch + aisle) + desk.height):
            seat_x, seat_y = placed.seats()[0]
            # A visitor stands on the side where the two will not touch.
            seats.append(
                Desk(placed, (placed.area.right if placed.area.right - seat_x > 1 else placed.x, seat_y))
            )

    review_width = min(20, front.x - 3 - (front.x > 14))
    review_area = Rect(front.x - 2 - review_width, front.y + 1, review_width, boss.height)
    easel = (
        [Placed(props()["easel"], review_area.x + 1, review_area.y)]
        if review_width >= 15 and boss.height >= 6
        else []
    )
    review = rug(review_area, easel)
    beside = Rect(front.area.right + 1, front.y + 1, width - front.area.right - 2, boss.height)
    if scale.lounge:
        margin = int(scale.lounge > 4)
        rest, decor = lounge(
            Rect(1 + margin, height - lounge_height, width - 2 - margin, lounge_height - margin)
        )
        decor += in_a_row(["plant", "shelf", "cooler", "shelf"], beside.x, beside.right, wall_height + 4)
    else:
        rest, decor = lounge(beside)
    return Plan(
        width, height, wall_height, wall.board, wall.door, seats, rest, review, wall.decor + decor + easel
    )


def _desk_space(scale: _Scale, height: int) -> int:
    front = props()[scale.boss].height + scale.gap_y
    return height - scale.lowest_wall - front - scale.lounge - bool(scale.lounge)


def _grid(scale: _Scale, width: int, height: int) -> tuple[int, int]:
    desk = props()[scale.desk]
    return (width - 3) // (desk.width + scale.gap_x), _desk_space(scale, height) // (
        desk.height + scale.gap_y
    )


def _capacity(scale: _Scale, width: int, height: int) -> int:
    columns, rows = _grid(scale, width, height)
    return columns * rows


def react(world: World, event: Event) -> None:
    if owner.acts_out(world, event):
        return
    if event["type"] == "message.sent":
        _pass_message(world, event)
    elif event["type"] in ("task.created", "task.taken", "task.moved"):
        _pass_card(world, event)


def _pass_card(world: World, event: Event) -> None:
    card, agent, by = event["task"], event["agent"], event["by"]
    column = event.get("column", "doing")
    if column == "todo":
        world.assigned[card] = agent or ""
    else:
        world.assigned.pop(card, None)
    if event["type"] == "task.created" and column == "todo":
        world.say(by, f"new card: {card}")
    elif column == "doing" and agent and by == world.lead != agent:
        back = event.get("previous") == "review"
        world.send_on(
            by, Errand(agent, f"{card} needs another go" if back else f"{card} is yours", card=card)
        )
    elif column == "doing":
        world.say(agent, f"on it: {card}")
    elif column == "review":
        world.send_on(agent or by, Errand(world.lead, f"{card} ready for review", card=card))
    elif column == "done":
        world.say(by if by in world.pets else world.lead, f"{card} merged ✓")


def _pass_message(world: World, event: Event) -> None:
    sender, to = event["from"], event["to"]
    quoted = owner.quoted(event)
    if to.startswith("channel:"):
        world.say(sender, f"#{to.removeprefix('channel:')} {quoted}")
    elif to not in world.team:
        world.send_on(sender, Errand(None, f"{to}: {quoted}", letter=str(event["id"])))
    elif sender == world.lead and (card := _card_handed_over(world, to, event["text"])):
        world.send_letter(str(event["id"]), sender, to, f"{card} is yours", "checking the board…")
    else:
        answer = "" if sender in world.pets else f"{sender}: {quoted}"
        world.send_letter(str(event["id"]), sender, to, quoted, answer)


def _card_handed_over(world: World, worker: str, text: str) -> str | None:
    """The first card in the message that waits in Todo for this worker, or for anyone."""
    named = re.findall(r"(?:\bT|#)\d+\b", text[:2000])
    return next((card for card in named if world.assigned.get(card) in (worker, "")), None)


SHAPE = Shape(lay_out, react)

"""The rugs where pets wait: the lounge and the review zone."""

from tomville.art.props import props
from tomville.world.geometry import PetSize, Rect, Tile, tiles_under
from tomville.world.plan import Placed, Rug, Work, Zone

_WIDEST_LOUNGE = 40
_WIDEST_REVIEW = 22
_NARROWEST_REVIEW = 6
_TILES_FOR_A_NAME = 4
_ROOMY_BAND = 9


def along_the_bottom(band: Rect, pet: PetSize, work: Work) -> tuple[Zone, Zone]:
    """The lounge and the review zone, wherever the shape has not placed them itself."""
    if work.lounge and work.review:
        return work.lounge, work.review
    margin = int(band.width >= 40)
    roomy = band.height >= max(_ROOMY_BAND, pet.rows + 4)
    band = Rect(band.x + margin, band.y, band.width - 2 * margin, band.height - roomy)
    if work.review:
        width = band.width if band.width < 24 else min(_WIDEST_LOUNGE, band.width * 5 // 8)
        return lounge(band._replace(width=width), pet), work.review
    review_width = max(_NARROWEST_REVIEW, min(_WIDEST_REVIEW, band.width // 3))
    width = min(_WIDEST_LOUNGE, band.width - review_width - 1)
    if width >= 28:
        width = max(23, min(width, band.width // 2 - 1))
    beside = band._replace(x=band.right - review_width, width=review_width)
    return lounge(band._replace(width=width), pet), review(beside, pet)


def lounge(area: Rect, pet: PetSize) -> Zone:
    large, table = props()["sofa-large"], props()["table"]
    sofa = large if area.height > large.height and area.width >= large.width + 6 else props()["sofa-small"]
    furniture = []
    if sofa.width + 2 <= area.width and sofa.height < area.height:
        furniture.append(Placed(sofa, area.x + 1, area.y + (area.height > sofa.height + 1)))
    if sofa is large and area.width >= sofa.width + table.width + 2 * pet.reach + 4:
        furniture.append(Placed(table, area.x + sofa.width + 2, area.y + 2))
    return _zone(Rug("lounge", area, "LOUNGE"), furniture, pet)


def review(area: Rect, pet: PetSize, sign: str = "REVIEW", stand: str = "easel") -> Zone:
    prop = props()[stand]
    fits = area.width >= prop.width + max(9, 4 * pet.reach + 3) and area.height > prop.height
    return _zone(Rug("review", area, sign), [Placed(prop, area.x + 1, area.y + 1)] if fits else [], pet)


def _zone(rug: Rug, furniture: list[Placed], pet: PetSize) -> Zone:
    """Its spots are the seats, then places on the rug, each with room for a pet and its name."""
    area = rug.area
    taken = [tiles_under(rug.sign_area)]
    spots: list[Tile] = []

    def offer(spot: Tile, obstacles: list[Rect]) -> None:
        body = pet.at(spot)
        width = max(body.width, _TILES_FOR_A_NAME)
        needed = Rect(body.x, body.y, width, body.height + 1)
        if area.grown(0, 1).contains(needed) and not any(map(needed.overlaps, taken + obstacles)):
            taken.append(needed)
            spots.append(spot)

    for placed in furniture:
        for seat in placed.seats():
            offer(seat, [])
    obstacles = [placed.area for placed in furniture]
    for y in range(area.bottom - 2, area.y, -1):
        for x in range(area.x + (area.width >= 20 + pet.reach), area.right):
            offer((x, y), obstacles)
    return Zone(rug, spots, furniture)

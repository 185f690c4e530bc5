"""An avatar as an SVG image."""

from itertools import groupby

from tomville.art.avatars import STEPS_A_SECOND, Avatar
from tomville.art.frames import Pixels

_SCALE = 16


def avatar_svg(dna: str, *, walking: bool = False) -> str:
    """Still, or walking on the spot. The background is transparent."""
    frames = Avatar(dna).portrait(walking=walking)
    side = len(frames[0])
    shapes = "".join(_timed(frames, at) for at in range(len(frames))) if walking else _paths(frames[0])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" width="{side * _SCALE}" '
        f'height="{side * _SCALE}" shape-rendering="crispEdges" role="img">\n'
        f"<title>Avatar {dna.lower()}</title>\n{shapes}</svg>\n"
    )


def _timed(frames: list[Pixels], at: int) -> str:
    """A viewer that cannot animate shows the first frame alone."""
    values = ["visible" if turn == at else "hidden" for turn in range(len(frames))]
    return (
        f'<g visibility="{values[0]}">\n<animate attributeName="visibility" values="{";".join(values)}" '
        f'dur="{len(frames) / STEPS_A_SECOND:.2f}s" calcMode="discrete" repeatCount="indefinite"/>\n'
        f"{_paths(frames[at])}</g>\n"
    )


def _paths(pixels: Pixels) -> str:
    outlines: dict[str, str] = {}
    for y, row in enumerate(pixels):
        for colour, group in groupby(range(len(row)), key=row.__getitem__):
            xs = list(group)
            if colour:
                outlines[colour] = outlines.get(colour, "") + f"M{xs[0]} {y}h{len(xs)}v1h-{len(xs)}z"
    return "".join(f'<path fill="{colour}" d="{outline}"/>\n' for colour, outline in outlines.items())

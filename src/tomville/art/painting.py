"""Gives a frame the colours that it has on one agent, in one theme."""

from functools import lru_cache
from statistics import median

from tomville.art.colours import brightness
from tomville.art.frames import AGENT, BLOCKS, Frame, Run
from tomville.art.themes import Theme

# Without colour, a pixel this much darker than most of the pet is left out, which keeps its eyes.
_HOLE = 0.6


@lru_cache(maxsize=2048)
def paint(frame: Frame, theme: Theme, agent_colour: str, colourless: bool = False) -> Frame:
    def colour(name: str) -> str:
        return agent_colour if name == AGENT else theme.tint(name)

    runs = []
    for run in silhouette(frame) if colourless else frame:
        # Thin letters would be lost against the furniture.
        backing = theme["panel"] if run.text.isascii() and not colourless else None
        runs.append(
            run._replace(colour=colour(run.colour), ground=colour(run.ground) if run.ground else backing)
        )
    return tuple(runs)


def silhouette(frame: Frame) -> Frame:
    """The frame for a terminal with no colours, and so no grounds."""
    levels = [
        _level(half) for run in frame if run.ground for half in (run.colour, run.ground) * len(run.text)
    ]
    darkest = _HOLE * median(levels or [0])
    runs = []
    for run in frame:
        if not run.ground:
            runs.append(run)
            continue
        for x, block in enumerate(run.text, run.x):
            inked, whole = BLOCKS.index(block), len(BLOCKS) - 1
            lit = inked * (_level(run.colour) >= darkest) + (whole - inked) * (_level(run.ground) >= darkest)
            runs.append(Run(x, run.y, BLOCKS[lit], AGENT))
    return tuple(runs)


def _level(colour: str) -> float:
    return 0.7 if colour == AGENT else brightness(colour)

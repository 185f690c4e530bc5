"""A pet as the editor holds it: one palette, and for each resolution its poses as rows of letters."""

import json
import string
from collections.abc import Mapping
from typing import Any

from tomville.art.colours import is_colour
from tomville.art.frames import AGENT, POSES
from tomville.art.mistakes import Mistake, Mistakes
from tomville.art.rasters import Raster
from tomville.art.sprite_files import LIMIT, MOST_CELLS, MOST_FRAMES, TRANSPARENT, pixel_file

LETTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits

# `palette`, and the poses under `blocks` and `fine`. The second may be None.
Drawing = dict[str, Any]

_RESOLUTIONS = ("blocks", "fine")


def drawing_of(rasters: Mapping[str, Raster | None], *palettes: Mapping[str, str]) -> Drawing:
    """A colour keeps the letter that it has in one of the palettes, where that is free. Raises Mistakes."""
    loops = [loop for raster in rasters.values() if raster for loop in raster.values()]
    used = dict.fromkeys(each for loop in loops for frame in loop for row in frame for each in row if each)
    if len(used) > len(LETTERS):
        raise Mistakes(Mistake(f"it has {len(used)} colours, and the editor holds {len(LETTERS)}"))
    wishes = [entry for palette in palettes for entry in palette.items() if entry[0] in LETTERS]
    letters: dict[str | None, str] = {}
    for letter, colour in [*wishes, *((letter, colour) for colour in used for letter in LETTERS)]:
        if colour in used and colour not in letters and letter not in letters.values():
            letters[colour] = letter

    def lettered(raster: Raster) -> dict[str, list[list[str]]]:
        return {
            pose: [
                ["".join(letters.get(each, TRANSPARENT) for each in row) for row in frame] for frame in loop
            ]
            for pose, loop in raster.items()
        }

    palette = {letter: colour for colour, letter in letters.items()}
    return {"palette": palette} | {name: raster and lettered(raster) for name, raster in rasters.items()}


def files_of(drawing: Drawing) -> dict[str, str]:
    """The text of each file, by its name."""
    files = {}
    for name in filter(drawing.get, _RESOLUTIONS):
        poses = {pose: drawing[name][pose] for pose in POSES if pose in drawing[name]}
        used = {letter for loop in poses.values() for frame in loop for row in frame for letter in row}
        palette = {letter: colour.lower() for letter, colour in drawing["palette"].items() if letter in used}
        files[f"{name}.txt"] = pixel_file(poses, palette)
    return files


def parse_drawing(text: str) -> Drawing:
    """From JSON. Raises Mistakes."""
    try:
        drawing = json.loads(text)
    except (ValueError, RecursionError):
        drawing = None
    _need(isinstance(drawing, dict), "it must be a JSON object with `palette`, `blocks` and perhaps `fine`")
    palette = drawing.get("palette")
    _need(
        isinstance(palette, dict)
        and set(palette) <= set(LETTERS)
        and all(colour == AGENT or is_colour(colour) for colour in palette.values()),
        f'`palette` must give single letters or digits a colour like "#ff8800", or "{AGENT}"',
    )
    _check_poses("blocks", drawing.get("blocks"), {TRANSPARENT, *palette})
    if drawing.get("fine") is not None:
        _check_poses("fine", drawing["fine"], {TRANSPARENT, *palette})
    return dict(drawing)


def _check_poses(name: str, poses: Any, letters: set[str]) -> None:
    _need(
        isinstance(poses, dict) and "standing" in poses and set(poses) <= set(POSES),
        f"`{name}` must have `standing`, and may have {', '.join(POSES[1:])}",
    )
    shape = f"each pose of `{name}` must be a list of frames, and each frame a list of rows of letters"
    _need(all(_is_list_of(list, loop) for loop in poses.values()), shape)
    frames = [frame for loop in poses.values() for frame in loop]
    _need(all(_is_list_of(str, frame) for frame in frames), shape)
    (width, height), *others = {(len(row), len(frame)) for frame in frames for row in frame}
    _need(not others, f"the frames of `{name}` must all have one size")
    _need(width <= MOST_CELLS and height <= 2 * MOST_CELLS and len(frames) <= MOST_FRAMES, LIMIT)
    drawn = {letter for frame in frames for row in frame for letter in row}
    _need(drawn <= letters, f"`{name}` has a letter that is not in `palette`")
    _need(bool(drawn - {TRANSPARENT}), f"nothing is painted in `{name}`")


def _is_list_of(kind: type, items: object) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, kind) for item in items)


def _need(holds: bool, rule: str) -> None:
    if not holds:
        raise Mistakes(Mistake(rule))

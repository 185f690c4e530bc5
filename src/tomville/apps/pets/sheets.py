"""Turns a PNG sprite sheet into a pet's file."""

import string
import warnings
from pathlib import Path

from PIL import Image, ImageChops

from tomville.art.frames import POSES
from tomville.art.sprite_files import LIMIT, MOST_CELLS, MOST_FRAMES, TRANSPARENT, pixel_file
from tomville.base.errors import Problem, WrongUsage

_LONGEST_SIDE = 4096
_LETTERS = string.ascii_uppercase + string.ascii_lowercase
_OPAQUE_FROM = 128

Size = tuple[int, int]


def pet_from(path: Path, poses: list[str], across: int | None, size: Size | None) -> str:
    """The sheet has a row for each pose, of `across` frames. They are square if that is not given."""
    if not set(poses) <= set(POSES) or len(set(poses)) < len(poses):
        raise WrongUsage(f"--poses names each row once, with commas between. Choose from {', '.join(POSES)}.")
    rows = _cut(_without_background(_opened(path)), len(poses), across, size)
    frames = [frame for row in rows for frame in row]
    if not all(rows):
        raise Problem("bad_sheet", f"{path} has a row with nothing drawn in it.")
    if size:
        frames = _fitted(frames, size)
    elif frames[0].width > MOST_CELLS or frames[0].height > 2 * MOST_CELLS:
        raise Problem(
            "too_large",
            f"Its frames are {frames[0].width} × {frames[0].height} pixels, and {LIMIT}. Add --size 16x16.",
        )
    drawn, palette = _lettered(frames)
    each = iter(drawn)
    return pixel_file(
        {pose: [next(each) for _ in row] for pose, row in zip(poses, rows, strict=True)}, palette
    )


def _opened(path: Path) -> Image.Image:
    too_large = Problem("too_large", f"{path} is over the limit of {_LONGEST_SIDE} pixels a side.")
    if not path.is_file():
        raise Problem("bad_sheet", f"There is no file {path}.")
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(path, formats=["PNG"]) as image,
        ):
            if max(image.size) > _LONGEST_SIDE:
                raise too_large
            return image.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except PermissionError:
        raise
    except (OSError, SyntaxError, ValueError):
        raise Problem("bad_sheet", f"{path} is not a PNG image, or is damaged.") from None


def _without_background(sheet: Image.Image) -> Image.Image:
    """In a sheet with no transparency, a colour that fills all four corners is the background."""
    corners = {sheet.getpixel((x, y)) for x in (0, sheet.width - 1) for y in (0, sheet.height - 1)}
    if sheet.getchannel("A").getextrema() == (255, 255) and len(corners) == 1:
        red, green, blue, _ = ImageChops.difference(
            sheet, Image.new("RGBA", sheet.size, corners.pop())
        ).split()
        differs = ImageChops.lighter(red, ImageChops.lighter(green, blue))
        sheet.putalpha(differs.point(lambda level: 255 * bool(level)))
    return sheet


def _cut(sheet: Image.Image, down: int, across: int | None, size: Size | None) -> list[list[Image.Image]]:
    """Each row's frames, without the empty ones."""
    height = sheet.height // down or 1
    if across is None:
        shape = size or (1, 1)
        across = max(1, sheet.width * shape[1] // (height * shape[0]))
    if across * down > MOST_FRAMES:
        raise Problem("too_large", f"That would be {across * down} frames, and {LIMIT}.")
    if not across or sheet.width % across or sheet.height % down:
        raise Problem(
            "bad_sheet",
            f"A sheet of {sheet.width} × {sheet.height} pixels does not part into {across} × {down} equal "
            "frames. Give --frames for the number across, and --poses for the rows.",
        )
    width = sheet.width // across
    rows = [
        [sheet.crop((x, y, x + width, y + height)) for x in range(0, sheet.width, width)]
        for y in range(0, sheet.height, height)
    ]
    return [[frame for frame in row if frame.getbbox()] for row in rows]


def _fitted(frames: list[Image.Image], size: Size) -> list[Image.Image]:
    """Pixel art that was enlarged comes back exactly. Other art loses its margins and stands on the floor."""
    width, height = frames[0].size
    if width % size[0] == 0 and width * size[1] == height * size[0]:
        return [frame.resize(size, Image.Resampling.BOX) for frame in frames]
    lefts, tops, rights, bottoms = zip(*filter(None, (frame.getbbox() for frame in frames)), strict=True)
    fitted = []
    for frame in frames:
        drawn = frame.crop((min(lefts), min(tops), max(rights), max(bottoms)))
        drawn.thumbnail(size, Image.Resampling.BOX)
        fitted.append(Image.new("RGBA", size))
        fitted[-1].paste(drawn, ((size[0] - drawn.width) // 2, size[1] - drawn.height))
    return fitted


def _lettered(frames: list[Image.Image]) -> tuple[list[list[str]], dict[str, str]]:
    """Each frame's rows as letters, and their colours, which are merged if there are more than letters."""
    width, height = frames[0].size
    data = b"".join(frame.tobytes() for frame in frames)
    opaque = [at for at in range(0, len(data), 4) if data[at + 3] >= _OPAQUE_FROM]
    if not opaque:
        raise Problem("bad_sheet", "Nothing of the drawing is left at this size. Give a larger --size.")
    strip = Image.frombytes("RGB", (len(opaque), 1), b"".join(data[at : at + 3] for at in opaque))
    merged = strip.quantize(len(_LETTERS)).convert("RGB").tobytes()
    colours = ["#" + merged[at : at + 3].hex() for at in range(0, len(merged), 3)]
    letter_of = dict(zip(dict.fromkeys(colours), _LETTERS, strict=False))
    letters = dict(zip(opaque, map(letter_of.__getitem__, colours), strict=True))
    text = "".join(letters.get(at, TRANSPARENT) for at in range(0, len(data), 4))
    rows = [text[at : at + width] for at in range(0, len(text), width)]
    palette = {letter: colour for colour, letter in letter_of.items()}
    return [rows[at : at + height] for at in range(0, len(rows), height)], palette

"""The files that a new pet starts from."""

import re

from tomville.apps.pets import shelf
from tomville.art.frames import AGENT
from tomville.art.mistakes import Mistakes, read_text
from tomville.art.sprite_files import MOST_CELLS, pixel_file
from tomville.base.errors import Problem, WrongUsage

_NOTE = """\
# One letter is one pixel, and a dot is none. The frames of a pose stand side by side.
# More poses: standing, typing, reading, running, jumping and sleeping.
"""
_PALETTE = {"F": "#ffb86b", "K": "#20182e", "A": AGENT}


def size_of(text: str, meaning: str, most: tuple[int, int]) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,3})\s*[xX×]\s*([0-9]{1,3})\s*", text)
    if not match or not (1 <= int(match[1]) <= most[0] and 1 <= int(match[2]) <= most[1]):
        raise WrongUsage(f"--size is {meaning}, from 1x1 to {most[0]}x{most[1]}.")
    return int(match[1]), int(match[2])


def copy_of(pet: str) -> dict[str, str]:
    shelf.check_known(pet)
    files = {}
    for path in shelf.wardrobe().files(pet):
        try:
            files[path.name] = read_text(path)
        except Mistakes as mistakes:
            raise Problem("pet_broken", f"{path}: {mistakes}.") from None
    return files


def blank(size: str) -> dict[str, str]:
    """A blob with eyes, a shirt and two steps."""
    tiles, rows = size_of(size, "tiles × rows", (MOST_CELLS // 2, MOST_CELLS))
    width, height = 2 * tiles, 2 * rows

    def row(letter: str, *columns: int, on: str) -> str:
        return "".join(letter if x in columns else on for x in range(width))

    side = width // 4
    body = [row(".", 0, width - 1, on="F") if width > 2 else "FF", *["F" * width] * (height - 2)]
    body[len(body) // 2 - (height > 2)] = row("K", side, width - 1 - side, on="F")
    if height > 2:
        body[-1] = "A" * width
    steps = [[*body, row("F", foot, width - 1 - side, on=".")] for foot in (side, side + 1)]
    return {"blocks.txt": _NOTE + pixel_file({"walking": steps}, _PALETTE)}

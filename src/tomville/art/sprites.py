"""Finds a pet's sprite: the user's own first, then the built-in one, then a stand-in."""

import re
from pathlib import Path

from tomville.art.pets import default_pet
from tomville.art.sprite_files import Sprite, parse_sprite
from tomville.art.widths import COVERED, cells

STYLES = ("emoji", "ascii")

_BUILT_IN = Path(__file__).parent / "data" / "sprites"
_LARGEST_FILE = 512 * 1024


class Wardrobe:
    """Always gives a sprite. What was wrong with the one asked for is added to `complaints`, once."""

    def __init__(self, user_folder: Path) -> None:
        self.complaints: list[str] = []
        self._folders = (user_folder, _BUILT_IN)
        self._found: dict[tuple[str, str], Sprite] = {}

    def sprite(self, pet: str, style: str) -> Sprite:
        if (pet, style) not in self._found:
            self._found[pet, style] = self._find(pet, style)
        return self._found[pet, style]

    def _find(self, pet: str, style: str) -> Sprite:
        # The name comes from a settings file, and must not lead out of the sprite folders.
        styles = (
            dict.fromkeys((style, "ascii", "blocks", "emoji")) if re.fullmatch(r"[\w-]{1,64}", pet) else {}
        )
        for tried in styles:
            for folder in self._folders:
                if sprite := self._read(folder / pet / f"{tried}.txt"):
                    return sprite
        self._complain(f"No pet `{pet}` can be drawn, so the {default_pet(0)} stands in.")
        return self.sprite(default_pet(0), style)

    def _read(self, path: Path) -> Sprite | None:
        try:
            if not path.is_file():
                return None
            if path.stat().st_size > _LARGEST_FILE:
                raise ValueError(f"it is over {_LARGEST_FILE // 1024} KiB")
            text = path.read_text("utf-8")
            sprite = parse_sprite(text)
            if path.stem == "emoji" and COVERED not in cells(text):
                raise ValueError("it has no emoji that is two cells wide")
        except (OSError, ValueError) as error:
            self._complain(f"Skipped {path.parent.name}/{path.name}: {error}.")
            return None
        return sprite

    def _complain(self, text: str) -> None:
        if text not in self.complaints:
            self.complaints.append(text)

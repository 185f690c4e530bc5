"""Finds a pet's sprite: the user's own first, then a built-in one or an avatar, then a stand-in."""

import re
from collections import Counter
from pathlib import Path

from tomville.art.avatars import Avatar
from tomville.art.colours import brightness
from tomville.art.frames import AGENT, Frame, Run, Sprite, sprite_of
from tomville.art.mistakes import Mistake, Mistakes, read_text
from tomville.art.pets import AVATAR, PETS, default_pet, is_dna, portrait
from tomville.art.rasters import exactly, halved
from tomville.art.shrinking import shrunk
from tomville.art.sprite_files import parse_sprite
from tomville.art.widths import COVERED, cells, width
from tomville.base.files import version_of
from tomville.base.paths import config_dir

STYLES = ("emoji", "ascii", "blocks")
# What the browser draws, in pixels half as large.
FINE = "fine"
FILE_NAMES = tuple(f"{style}{size}.txt" for style in (*STYLES, FINE) for size in ("", "-small"))
BUILT_IN = Path(__file__).parent / "data" / "sprites"


def own_pets_folder() -> Path:
    return config_dir() / "sprites"


def is_pet_name(name: str) -> bool:
    """A name may come from a cloned settings file, and must not lead out of the sprite folders."""
    return re.fullmatch(r"\w[\w-]{0,63}", name) is not None and name != AVATAR and len(name.encode()) < 256


def style_of(file_name: str) -> str:
    return file_name.removesuffix(".txt").removesuffix("-small")


def read_sprite(path: Path) -> Sprite:
    return sprite_from(path.name, read_text(path))


def sprite_from(file_name: str, text: str) -> Sprite:
    """Raises Mistakes."""
    sprite = parse_sprite(text)
    is_emoji = style_of(file_name) == "emoji"
    if is_emoji and COVERED not in cells("".join(run.text for run in sprite.frame("standing"))):
        raise Mistakes(Mistake("its first frame has no emoji that is two cells wide"))
    if style_of(file_name) == FINE and not exactly(sprite):
        raise Mistakes(Mistake("fine art is one letter a pixel; start with [pixels]"))
    return sprite


def mistakes_in(path: Path) -> list[Mistake]:
    try:
        read_sprite(path)
    except Mistakes as mistakes:
        return mistakes.found
    return []


class Wardrobe:
    """Always gives a sprite. What was wrong with the one asked for is added to `complaints`, once."""

    def __init__(self, user_folder: Path) -> None:
        self.complaints: list[str] = []
        self.folder = user_folder
        self._found: dict[tuple[str, str, bool], Sprite] = {}
        self._versions: dict[str, list[str]] = {}

    def refresh(self) -> bool:
        """Whether the files of a pet that was asked for have changed. If so, all are read anew."""
        has_changed = any(self._versions_of(pet) != seen for pet, seen in self._versions.items())
        if has_changed:
            self._found, self._versions = {}, {}
        return has_changed

    def own(self) -> list[str]:
        """The user's pets."""
        return sorted(filter(is_pet_name, {path.parent.name for path in self.folder.glob("*/*.txt")}))

    def names(self) -> list[str]:
        return list(dict.fromkeys([*PETS, *self.own()]))

    def files(self, pet: str) -> list[Path]:
        """Those that draw it. The user's file for a style hides both built-in sizes of that style."""
        found: list[Path] = []
        for style in STYLES if is_pet_name(pet) else ():
            found += _files(self.folder / pet, style) or _files(BUILT_IN / pet, style)
        if is_pet_name(pet):
            # Built-in fine art is a drawing of the built-in blocks, and not of the user's.
            source = self.folder if _files(self.folder / pet, "blocks") else BUILT_IN
            found += _files(self.folder / pet, FINE) or _files(source / pet, FINE)
        return found

    def own_sprite(self, pet: str, *file_names: str) -> Sprite | None:
        """From the first of these files of the user's that can be drawn."""
        self._watch(pet)
        paths = (self.folder / pet / name for name in file_names if is_pet_name(pet))
        return next(filter(None, (self._read(path) for path in paths if path.exists())), None)

    def miss(self, pet: str) -> None:
        self._complain(f"No pet `{pet}` can be drawn, so the {default_pet(0)} stands in.")

    def sprite(self, pet: str, style: str, *, small: bool = False) -> Sprite:
        if (pet, style, small) not in self._found:
            self._watch(pet)
            self._found[pet, style, small] = self._find(pet, style, small)
        return self._found[pet, style, small]

    def tiny(self, pet: str, style: str) -> Frame:
        """Two cells that stand for the pet where there is no room for more."""
        frame = self.sprite(pet, style, small=True).frame("standing")
        if style == "emoji":
            face = next((cell for run in frame for cell in run.text if width(cell) == 2), portrait(pet))
            return (Run(0, 0, face, AGENT),)
        face = "".join(run.text for run in frame if run.y == 0).replace(" ", "")
        if style == "ascii":
            return (Run(0, 0, face[0] + face[-1] if face and face.isascii() else "oo", AGENT),)
        # White would vanish in a light theme, and black in a dark one.
        inks = (ink for run in frame for ink in (run.colour, run.ground) * len(run.text))
        colours = Counter(ink for ink in inks if ink and ink != AGENT and 0.2 < brightness(ink) < 0.9)
        return (Run(0, 0, "▙▟", max(colours, key=colours.__getitem__, default=AGENT)),)

    def _find(self, pet: str, style: str, small: bool) -> Sprite:
        for tried in dict.fromkeys((style, "ascii", "blocks", "emoji")) if is_pet_name(pet) else ():
            for folder in (self.folder, BUILT_IN):
                for path in sorted(_files(folder / pet, tried), reverse=not small):
                    if sprite := self._read(path):
                        return (shrunk(sprite) or _built_in(pet, style, small)) if small else sprite
        if fine := self.own_sprite(pet, f"{FINE}.txt", f"{FINE}-small.txt"):
            coarse = sprite_of(halved(exactly(fine) or {}), fine.palette)
            return (shrunk(coarse) or coarse) if small else coarse
        if is_dna(pet):
            avatar = Avatar(pet)
            return _built_in(avatar.like, style, small) if style == "ascii" else avatar.sprite(small=small)
        self.miss(pet)
        return _built_in(pet, style, small)

    def _watch(self, pet: str) -> None:
        if pet not in self._versions and is_pet_name(pet):
            self._versions[pet] = self._versions_of(pet)

    def _versions_of(self, pet: str) -> list[str]:
        folder = self.folder / pet
        return [version_of(folder / name) for name in FILE_NAMES] if folder.is_dir() else []

    def _read(self, path: Path) -> Sprite | None:
        try:
            return read_sprite(path)
        except Mistakes as mistakes:
            self._complain(f"Skipped {path.parent.name}/{path.name}: {mistakes}.")
            return None

    def _complain(self, text: str) -> None:
        if text not in self.complaints:
            self.complaints.append(text)


def _files(folder: Path, style: str) -> list[Path]:
    return [folder / name for name in FILE_NAMES if style_of(name) == style and (folder / name).exists()]


def _built_in(pet: str, style: str, small: bool) -> Sprite:
    files = _files(BUILT_IN / (pet if pet in PETS else default_pet(0)), style)
    return read_sprite(files[-1 if small else 0])

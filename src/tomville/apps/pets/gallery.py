"""How `pets list` and `pets show` look: in colour and moving in a terminal, and plain anywhere else."""

from collections.abc import Iterator
from typing import Any

from tomville.apps.pets import playing, shelf
from tomville.art.frames import AGENT, POSES, Run, Sprite
from tomville.art.previews import Model, model_lines, pet_preview
from tomville.art.terminal import Card, Depth, lines_of, terminal_depth
from tomville.art.themes import theme_or_default
from tomville.art.widths import width

Shown = dict[str, Any]

PLAIN_COLUMNS = 80

_BEATS_A_POSE = 4
_SECONDS = 4


def list_text(listed: Shown) -> str:
    sprites = _sprites_of(listed)
    return "\n".join(pet_preview(sprites, theme_or_default(listed["theme"]), "none", PLAIN_COLUMNS))


def list_art(listed: Shown) -> Iterator[str]:
    sprites = _sprites_of(listed)
    theme, depth, columns = theme_or_default(listed["theme"]), terminal_depth(), playing.columns()
    return playing.played(
        lambda beat: pet_preview(sprites, theme, depth, columns, POSES[beat // _BEATS_A_POSE], beat),
        _BEATS_A_POSE * len(POSES),
        listed["fps"],
    )


def pet_text(pet: Shown) -> str:
    return "\n".join(_frames_and_palette(pet, "none", PLAIN_COLUMNS))


def pet_art(pet: Shown) -> Iterator[str]:
    theme, depth, columns = theme_or_default(pet["theme"]), terminal_depth(), playing.columns()
    yield playing.still(_frames_and_palette(pet, depth, columns))
    if fps := pet["fps"]:
        sprite = _sprite_of(pet)

        def picture(beat: int) -> list[str]:
            models = [Model(pose, sprite, pose, beat) for pose in sprite.poses]
            return ["", *model_lines(models, theme, depth, columns)]

        yield from playing.played(picture, _SECONDS * fps, fps)


def swatches(colours: dict[str, str], depth: Depth, columns: int) -> list[str]:
    """Each name with its colour, as a patch and in words."""
    room = max(map(width, colours), default=0)
    cards = []
    for name, colour in colours.items():
        patch = "  " if colour == AGENT or depth == "none" else "██"
        words = Run(3, 0, f"{name:<{room}} {colour}", "")
        cards.append(Card(room + 13, 1, (Run(0, 0, patch, colour if patch.strip() else ""), words)))
    return lines_of(cards, depth, columns)


def _sprites_of(listed: Shown) -> dict[str, Sprite]:
    wardrobe = shelf.wardrobe()
    return {pet["name"]: wardrobe.sprite(pet["name"], listed["style"]) for pet in listed["pets"]}


def _sprite_of(pet: Shown) -> Sprite:
    return shelf.wardrobe().sprite(pet["name"], pet["style"], small=pet["small"])


def _frames_and_palette(pet: Shown, depth: Depth, columns: int) -> list[str]:
    sprite = _sprite_of(pet)
    models = [
        Model(f"{pose} {beat + 1}".center(10), sprite, pose, beat)
        for pose, loop in sprite.poses.items()
        for beat, frame in enumerate(loop)
        if frame not in loop[:beat]
    ]
    title = f"{pet['name']} in {pet['style']}, {sprite.width} × {sprite.height} cells"
    palette = swatches(pet["palette"], depth, columns)
    return [
        title,
        *model_lines(models, theme_or_default(pet["theme"]), depth, columns),
        *[""] * bool(palette),
        *palette,
    ]

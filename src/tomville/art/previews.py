"""Pets and themes as lines for a terminal. All that they hold besides colours is plain text."""

from collections.abc import Mapping
from typing import NamedTuple

from tomville.art.avatars import Avatar
from tomville.art.colours import brightness
from tomville.art.frames import AGENT, Run, Sprite, frame_of
from tomville.art.painting import paint, silhouette
from tomville.art.pets import default_pet
from tomville.art.sprites import Wardrobe
from tomville.art.terminal import Card, Depth, lines_of, moved
from tomville.art.themes import Theme
from tomville.art.widths import cut, width

_LONGEST_LABEL = 20
_LINE_BRIGHTNESS = 0.27
_THEME_WIDTH, _THEME_HEIGHT, _WALL_ROWS = 38, 6, 2
_STATUSES = {"working": "● working", "blocked": "! blocked", "done": "✓ done", "idle": "○ idle"}


class Model(NamedTuple):
    """One frame of one sprite, posing with a label under it."""

    label: str
    sprite: Sprite
    pose: str = "standing"
    beat: int = 0
    # The place in a team whose colour it wears.
    position: int = 0


def model_lines(models: list[Model], theme: Theme, depth: Depth, columns: int) -> list[str]:
    return lines_of([_model_card(model, theme, depth) for model in models], depth, columns)


def pet_preview(
    sprites: Mapping[str, Sprite],
    theme: Theme,
    depth: Depth,
    columns: int,
    pose: str = "standing",
    beat: int = 0,
) -> list[str]:
    """The pets side by side, each over its name."""
    models = [Model(name, sprite, pose, beat, at) for at, (name, sprite) in enumerate(sprites.items())]
    return model_lines(models, theme, depth, columns)


def theme_preview(
    themes: list[Theme], wardrobe: Wardrobe, style: str, depth: Depth, columns: int
) -> list[str]:
    """A corner of the office in each theme, under its name."""
    return lines_of([_theme_card(theme, wardrobe, style, depth) for theme in themes], depth, columns, gap=2)


def avatar_preview(dna: str, depth: Depth, *, walking: bool = False, beat: int = 0) -> list[str]:
    frames = Avatar(dna).portrait(walking=walking)
    pixels = frames[beat % len(frames)]
    if depth == "none":
        # As a line drawing: its outline, eyes and mouth.
        pixels = [
            [AGENT if each and brightness(each) < _LINE_BRIGHTNESS else None for each in row]
            for row in pixels
        ]
    frame = frame_of(pixels)
    side = len(pixels)
    return lines_of([Card(side, side // 2, silhouette(frame) if depth == "none" else frame)], depth, side)


def _model_card(model: Model, theme: Theme, depth: Depth) -> Card:
    sprite, label = model.sprite, cut(model.label, _LONGEST_LABEL)
    room = max(sprite.width, width(label)) + 2
    frame = paint(
        sprite.frame(model.pose, model.beat), theme, theme.agent_colour(model.position), depth == "none"
    )
    caption = Run((room - width(label)) // 2, sprite.height + 1, label, theme["text"])
    return Card(
        room, sprite.height + 2, (*moved(frame, (room - sprite.width) // 2, 1), caption), theme["panel"]
    )


def _theme_card(theme: Theme, wardrobe: Wardrobe, style: str, depth: Depth) -> Card:
    room = _THEME_WIDTH - 12
    runs = [Run(0, 0, " " * _THEME_WIDTH, theme["text"], theme["bar"])]
    runs.append(Run(1, 0, cut(theme.name, _THEME_WIDTH - 2), theme["accent"]))
    for y in range(1, _THEME_HEIGHT):
        runs.append(Run(0, y, " " * room, theme["text"], theme["wall" if y <= _WALL_ROWS else "floor"]))
    for y, (status, label) in enumerate(_STATUSES.items(), 2):
        runs.append(Run(room + 1, y, label, theme[status]))
    for at in range(3):
        sprite = wardrobe.sprite(default_pet(at), style)
        if sprite.width > 8 or sprite.height >= _THEME_HEIGHT:
            sprite = wardrobe.sprite(default_pet(at), style, small=True)
        frame = paint(sprite.frame("standing"), theme, theme.agent_colour(at), depth == "none")
        runs += moved(frame, 4 + 8 * at - sprite.width // 2, _THEME_HEIGHT - sprite.height)
    return Card(_THEME_WIDTH, _THEME_HEIGHT, tuple(runs), theme["panel"])

"""Grows a pet from seven hex digits: kind, fur, eyes, mouth, markings, clothes and their colour."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from tomville.art.colours import mix
from tomville.art.frames import Pixels, Sprite, sprite_of
from tomville.art.rasters import Raster

STEPS_A_SECOND = 6

_PORTRAIT = 16
# The eyes, mouths, markings and clothes have this many shapes. The upper digits add a second trait.
_SHAPES = 8
_FRAMES_TO_A_BLINK = 6
# For each frame of a walk: the left and right limbs, and how far the head bobs.
_STEPS = (((0, 1), 0), ((0, 0), 1), ((1, 0), 0), ((0, 0), 1))

# Palette letters by (x, y).
_Drawing = dict[tuple[int, int], str]


class Avatar:
    def __init__(self, dna: str) -> None:
        kind, fur, eyes, mouth, markings, clothes, outfit = (int(digit, 16) for digit in dna)
        self._kind = _parts()["kinds"][kind]
        self.kind: str = self._kind["name"]
        self.like: str = self._kind["like"]
        self._blushes, self._eyes = divmod(eyes, _SHAPES)
        self._has_muzzle, self._mouth = divmod(mouth, _SHAPES)
        lightly_marked, self._markings = divmod(markings, _SHAPES)
        golden, self._clothes = divmod(clothes, _SHAPES)
        coat, cloth = _parts()["furs"][fur], _parts()["outfits"][outfit]
        dark, light = mix(_deepened(coat), "#3a1c50", 0.2), mix(coat, "#fffbf0", 0.62)
        self._outline = mix(coat, "#1c1030", 0.8)
        self.backdrop = mix(cloth, "#ffffff", 0.72)
        self._colours: dict[str, str] = _parts()["colours"] | {
            "F": coat,
            "D": dark,
            "L": light,
            "M": light if lightly_marked else dark,
            "A": cloth,
            "a": mix(cloth, "#1c1030", 0.25),
            "T": "#ffe98a" if golden else "#ffffff",
        }

    def portrait(self, *, walking: bool = False) -> list[Pixels]:
        """A loop of frames of 18 × 18 pixels. The first one is the still picture."""
        if walking:
            figures = [self._figure(limbs, bob) for limbs, bob in _STEPS]
        else:
            figures = [self._figure((0, 0), beat // 3 % 2, shut=beat == 8) for beat in range(12)]
        return [self._outlined(figure, 1) for figure in figures]

    def sprite(self, *, small: bool = False) -> Sprite:
        """As the office shows it."""
        if small:
            return sprite_of(self._loops("small", self._small), {}, across=2)
        return sprite_of(self._loops("office", self._office), {})

    def raster(self, *, small: bool = False) -> Raster:
        """As the browser's office shows it."""
        if small:
            return self._loops("office", self._office)
        held = _parts()["portrait"]["held"]
        still, awake = (0, 0), self._figure((0, 0), 0)
        figures = {
            "standing": [*[awake] * (_FRAMES_TO_A_BLINK - 1), self._figure(still, 0, shut=True)],
            "walking": [self._figure(limbs, bob) for limbs, bob in _STEPS],
            "jumping": [self._figure(still, 1), self._figure((1, 1), 0)],
        }
        for pose, things in held.items():
            figure = self._figure(still, 2, shut=True) if pose == "sleeping" else awake
            figures[pose] = [figure | _drawn(thing) for thing in things]
        return {pose: [self._outlined(each, 0) for each in loop] for pose, loop in figures.items()}

    def _loops(self, size: str, draw: Callable[..., Pixels]) -> Raster:
        bodies = _parts()[size]["bodies"]
        poses = {
            pose: [draw(_drawn(body), asleep=pose == "sleeping") for body in loop]
            for pose, loop in bodies.items()
        }
        blink = draw(_drawn(bodies["standing"][0]), blinking=True)
        return poses | {"standing": [*poses["standing"] * (_FRAMES_TO_A_BLINK - 1), blink]}

    def _figure(self, limbs: tuple[int, int], bob: int, *, shut: bool = False) -> _Drawing:
        parts = _parts()["portrait"]
        eyes = parts["shut"] if shut else parts["eyes"][self._eyes]
        trunk = _both_halves(_drawn(parts["trunk"], parts["clothes"][self._clothes]), _PORTRAIT)
        left, right = (_drawn(parts["limbs"][step]) for step in limbs)
        head = _moved(self._head("portrait", eyes, _PORTRAIT), 0, bob)
        return trunk | head | left | _flipped(right, _PORTRAIT)

    def _outlined(self, figure: _Drawing, margin: int) -> Pixels:
        figure = _moved(figure, margin, margin)
        rim = {(x + dx, y + dy) for x, y in figure for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))}
        side = _PORTRAIT + 2 * margin
        return self._pixels(dict.fromkeys(rim, "#") | figure, side, side)

    def _office(self, body: _Drawing, *, asleep: bool = False, blinking: bool = False) -> Pixels:
        parts = _parts()["office"]
        head = self._head("office", parts["shut" if asleep or blinking else "eyes"], 7)
        return self._pixels(_moved(_moved(head, 0, 2 * asleep) | body, 1, 0), 8, 8)

    def _small(self, body: _Drawing, *, asleep: bool = False, blinking: bool = False) -> Pixels:
        parts = _parts()["small"]
        head = _drawn(parts["head"], self._kind["small"], parts["shut" if asleep or blinking else "eyes"])
        return self._pixels(_both_halves(head, 8) | body, 8, 4)

    def _head(self, size: str, eyes: str, width: int) -> _Drawing:
        parts = _parts()[size]
        layers = [parts["head"], parts["markings"][self._markings], self._kind[size]]
        layers += [parts["muzzle"]] * self._has_muzzle + [parts["blush"]] * self._blushes
        return _both_halves(_drawn(*layers, eyes, parts["mouths"][self._mouth]), width)

    def _pixels(self, drawing: _Drawing, width: int, height: int) -> Pixels:
        colours = self._colours | {"#": self._outline}
        return [[colours.get(drawing.get((x, y), "")) for x in range(width)] for y in range(height)]


@cache
def _parts() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / "avatars.toml").read_text("utf-8"))


def _deepened(colour: str) -> str:
    """Darker and richer. Mixing with black alone would turn it muddy."""
    return "#" + bytes(part * part // 255 for part in bytes.fromhex(colour[1:])).hex()


def _drawn(*layers: str) -> _Drawing:
    drawing: _Drawing = {}
    for top, *rows in map(str.split, layers):
        for y, row in enumerate(rows, int(top)):
            drawing |= {(x, y): letter for x, letter in enumerate(row) if letter != "."}
    return drawing


def _moved(drawing: _Drawing, right: int, down: int) -> _Drawing:
    return {(x + right, y + down): letter for (x, y), letter in drawing.items()}


def _flipped(drawing: _Drawing, width: int) -> _Drawing:
    return {(width - 1 - x, y): letter for (x, y), letter in drawing.items()}


def _both_halves(drawing: _Drawing, width: int) -> _Drawing:
    return drawing | _flipped(drawing, width)

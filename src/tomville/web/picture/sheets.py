"""Pictures on their way to a browser: one as a PNG, or many on a sheet."""

import base64
import io
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from PIL import Image

# Rows of "#rrggbb", or of "" where nothing is drawn.
Picture = Sequence[Sequence[str]]
Json = dict[str, Any]


def png(picture: Picture) -> str:
    """In base64."""
    return _encoded(_image(picture))


def sheet(sprites: Mapping[str, Sequence[Picture]]) -> Json:
    """Each sprite has a row, with its frames side by side."""
    strips, top = {}, 0
    for name, frames in sprites.items():
        strips[name] = {
            "top": top,
            "width": len(frames[0][0]),
            "height": len(frames[0]),
            "frames": len(frames),
        }
        top += len(frames[0])
    image = Image.new("RGBA", (max(strip["width"] * strip["frames"] for strip in strips.values()), top))
    for name, strip in strips.items():
        for at, frame in enumerate(sprites[name]):
            image.paste(_image(frame), (at * strip["width"], strip["top"]))
    return {"png": _encoded(image), "strips": strips}


def _image(picture: Picture) -> Image.Image:
    pixels = b"".join(map(_rgba, chain.from_iterable(picture)))
    return Image.frombytes("RGBA", (len(picture[0]), len(picture)), pixels)


@lru_cache(maxsize=4096)
def _rgba(colour: str) -> bytes:
    return bytes.fromhex(f"{colour[1:]}ff") if colour else bytes(4)


def _encoded(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()

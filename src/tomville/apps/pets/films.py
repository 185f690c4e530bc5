"""An avatar as a GIF or an MP4."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image

from tomville.art.avatars import STEPS_A_SECOND, Avatar
from tomville.art.frames import Pixels
from tomville.base import programs
from tomville.base.errors import Problem

_SCALE = 16
_MARGIN = 3
_MP4_SECONDS = 4
_CLEAR_BETWEEN_FRAMES = 2


def gif(dna: str, *, walking: bool) -> bytes:
    """It loops, on a transparent background."""
    first, *rest = (_image(pixels, "#00000000", 0) for pixels in Avatar(dna).portrait(walking=walking))
    file = io.BytesIO()
    duration = 1000 // STEPS_A_SECOND
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=duration,
        loop=0,
        disposal=_CLEAR_BETWEEN_FRAMES,
    )
    return file.getvalue()


def mp4(dna: str, *, walking: bool) -> bytes:
    if not shutil.which("ffmpeg"):
        raise Problem("not_installed", "An MP4 needs ffmpeg, which is not on PATH. Install it, or use --gif.")
    avatar = Avatar(dna)
    with tempfile.TemporaryDirectory() as folder:
        for number, pixels in enumerate(avatar.portrait(walking=walking)):
            _image(pixels, avatar.backdrop, _MARGIN).save(Path(folder, f"{number}.png"))
        film = Path(folder, "avatar.mp4")
        frames = [
            "-loop",
            "1",
            "-framerate",
            str(STEPS_A_SECOND),
            "-i",
            f"{folder.replace('%', '%%')}/%d.png",
        ]
        # Phones and browsers play only this pixel format.
        encoding = ["-t", str(_MP4_SECONDS), "-r", "30", "-pix_fmt", "yuv420p", "-movflags", "+faststart"]
        programs.run(["ffmpeg", "-nostdin", "-loglevel", "error", *frames, *encoding, str(film)], timeout=120)
        return film.read_bytes()


def _image(pixels: Pixels, ground: str, margin: int) -> Image.Image:
    side = len(pixels) + 2 * margin
    image = Image.new("RGBA", (side, side), ground)
    for y, row in enumerate(pixels, margin):
        for x, colour in enumerate(row, margin):
            if colour:
                image.paste(colour, (x, y, x + 1, y + 1))
    return image.resize((side * _SCALE, side * _SCALE), Image.Resampling.NEAREST)

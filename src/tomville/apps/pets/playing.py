"""Shows a short animation in place, and leaves a still picture in the scrollback."""

import shutil
import time
from collections.abc import Callable, Iterator

from tomville.actions.context import Context
from tomville.base.errors import WrongUsage

_MOST_FPS = 30
# A line that wrapped would upset the count of lines to go back up.
_NO_WRAPPING, _WRAPPING = "\x1b[?7l", "\x1b[?7h"


def chosen_fps(ctx: Context, fps: int | None, usual: int) -> int:
    """0 for a still picture."""
    if fps is None:
        return 0 if ctx.settings["still"] else usual
    if fps > _MOST_FPS:
        raise WrongUsage(f"--fps is at most {_MOST_FPS}.")
    return fps


def columns() -> int:
    return shutil.get_terminal_size().columns


def still(lines: list[str]) -> str:
    return _NO_WRAPPING + "".join(f"{line}\x1b[K\n" for line in lines) + _WRAPPING


def played(picture: Callable[[int], list[str]], beats: int, fps: int) -> Iterator[str]:
    """It ends by itself, since an agent's shell may be a terminal too. Ctrl-C ends it sooner."""
    first = picture(0)
    yield still(first)
    size = shutil.get_terminal_size()
    if not fps or len(first) >= size.lines:
        return
    for beat in [*range(1, beats), 0]:
        time.sleep(1 / fps)
        if shutil.get_terminal_size() != size:
            return
        yield f"\x1b[{len(first)}F" + still(picture(beat))

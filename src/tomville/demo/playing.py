"""A temporary ville in which the demo plays."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tomville.actions.context import Context, scratch
from tomville.apps.system.config import LOOKS
from tomville.base.files import write_atomically
from tomville.config.values import shown
from tomville.demo import script


@contextmanager
def playing(user: Context, shape: str) -> Iterator[Context]:
    """It takes its looks from the user's own settings. The rest of its ville is the script's."""
    # The demo's cards must never reach a real board, and only an option outranks the environment.
    own_options = {key: value for key, value in user.options.items() if not key.startswith("board.")}
    own_options["board.source"] = "local"
    with (
        tempfile.TemporaryDirectory(prefix="tomville-demo-") as folder,
        closing(scratch(Path(folder), script.ville_toml(shape))) as ctx,
    ):
        # As its own settings and not as options, so that they can be changed while it plays.
        # Not through `config.writing`, whose imports would delay the first frame.
        looks = "".join(f"{key} = {shown(user.settings[key])}\n" for key in LOOKS)
        write_atomically(ctx.settings_file, looks.encode())
        ctx.options = own_options
        ctx.refresh_settings()
        ctx.require_store()
        stop = threading.Event()
        player = threading.Thread(target=script.play, args=(ctx.reopened(), stop), daemon=True)
        player.start()
        try:
            yield ctx
        finally:
            stop.set()
            player.join()

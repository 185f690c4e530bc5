"""What the doctor says of the settings, and of the themes and pets that they name."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.art.sprites import Wardrobe
from tomville.art.themes import DEFAULT_THEME, load_theme
from tomville.base.errors import Problem
from tomville.base.paths import config_dir
from tomville.base.text import counted

_SECTION = "Settings"


def check_files(ctx: Context) -> Iterator[Finding]:
    settings = ctx.settings
    if not ctx.settings_file.exists():
        yield Finding(_SECTION, "ok", f"{ctx.settings_file} (none yet, so the defaults apply)")
    for path, file in ((ctx.settings_file, settings.user), (ctx.ville.settings_file, settings.project)):
        if file.unknown_keys:
            text = f"{path} has settings that this version does not use: {', '.join(file.unknown_keys)}"
            yield Finding(_SECTION, "warning", text, "compare them with `tmv config show`")
        elif path.exists():
            yield Finding(_SECTION, "ok", str(path))
    for key in settings.unconfirmed:
        text = f"{key} in ville.toml is ignored until you confirm it"
        yield Finding(_SECTION, "warning", text, "tmv config confirm")


def check_art(ctx: Context) -> Iterator[Finding]:
    try:
        load_theme(ctx.settings["theme"])
    except Problem as problem:
        yield Finding(_SECTION, "warning", problem.message, f"tmv config set theme {DEFAULT_THEME}")
    folder = config_dir() / "sprites"
    own = sorted({path.parent.name for path in folder.glob("*/*.txt")})
    yield Finding(_SECTION, "ok", f"sprites in {folder} ({counted(len(own), 'pet')} of your own)")
    wardrobe = Wardrobe(folder)
    for path in sorted(folder.glob("*/*.txt")):
        known = len(wardrobe.complaints)
        wardrobe.sprite(path.parent.name, path.stem)
        if len(wardrobe.complaints) > known:
            yield Finding(_SECTION, "warning", wardrobe.complaints[known], f"correct or delete {path}")

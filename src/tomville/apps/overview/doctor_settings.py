"""What the doctor says of the settings, and of the themes and pets that they name."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.pets import shelf
from tomville.art.sprites import mistakes_in
from tomville.art.themes import DEFAULT_THEME, fault_of, own_themes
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
    if buried := [
        key
        for key, value in settings.user.values.items()
        if settings.source(key) == "ville.toml" and settings[key] != value
    ]:
        yield Finding(_SECTION, "ok", f"here ville.toml overrides your own {', '.join(buried)}")
    for key in settings.unconfirmed:
        text = f"{key} in ville.toml is ignored until you confirm it"
        yield Finding(_SECTION, "warning", text, "tmv config confirm")


def check_art(ctx: Context) -> Iterator[Finding]:
    own = own_themes()
    for name in dict.fromkeys([ctx.settings["theme"], *own]):
        if fault := fault_of(name):
            fix = f"correct or delete {own[name]}" if name in own else f"tmv config set theme {DEFAULT_THEME}"
            yield Finding(_SECTION, "warning", fault, fix)
    wardrobe = shelf.wardrobe()
    pets = wardrobe.own()
    yield Finding(_SECTION, "ok", f"sprites in {wardrobe.folder} ({counted(len(pets), 'pet')} of your own)")
    for pet in pets:
        for path in wardrobe.files(pet):
            for mistake in mistakes_in(path)[:1]:
                yield Finding(_SECTION, "warning", f"{path} is skipped: {mistake}", f"tmv pets check {pet}")

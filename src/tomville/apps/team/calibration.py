"""Whether this terminal's font draws an emoji two cells wide. Only the person's own eyes can tell."""

from pathlib import Path

from tomville.actions.context import Context
from tomville.art.font_check import remember_that_emoji_fit
from tomville.art.pets import PETS


def ask_whether_emoji_fit(ctx: Context) -> bool:
    ctx.dialogue.tell("  |" + "..|" * len(PETS) + "\n  |" + "".join(f"{emoji}|" for emoji in PETS.values()))
    lines_up = ctx.dialogue.confirm("Do the bars line up?", default=ctx.settings["style"] != "ascii")
    if lines_up and ctx.dialogue.can_ask and not ctx.dry_run:
        remember_that_emoji_fit()
    return lines_up


def ask_style(ctx: Context) -> str:
    """The pets' style that suits the font. Enter keeps the present one."""
    style: str = ctx.settings["style"]
    lines_up = ask_whether_emoji_fit(ctx)
    if style not in ("emoji", "ascii"):
        return style
    return "emoji" if lines_up else "ascii"


def files_with_style(ctx: Context) -> list[Path]:
    """A font counts as checked once a style is saved."""
    files = ((ctx.ville.settings_file, ctx.settings.project), (ctx.settings_file, ctx.settings.user))
    return [path for path, file in files if "style" in file.values]


def file_for(ctx: Context, key: str) -> Path:
    """The font is this machine's, so the user's own file, unless ville.toml would overrule it."""
    return ctx.ville.settings_file if key in ctx.settings.project.values else ctx.settings_file

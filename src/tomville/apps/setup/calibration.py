"""The pets' style that suits this terminal's font, and the theme."""

from functools import partial

from tomville.actions.context import Context
from tomville.apps.setup.changes import Change, Wishes
from tomville.apps.team import calibration
from tomville.art.themes import theme_names
from tomville.base.errors import WrongUsage
from tomville.config import writing
from tomville.config.settings import typed_value


def install(ctx: Context, wishes: Wishes) -> list[Change]:
    if wishes.theme and wishes.theme not in theme_names():
        raise WrongUsage(f"There is no theme `{wishes.theme}`. Choose from {', '.join(theme_names())}.")
    if wishes.style:
        style = _saving(ctx, "style", typed_value("style", wishes.style))
    elif ctx.dialogue.can_ask and not (wishes.yes or ctx.dry_run):
        style = _saving(ctx, "style", calibration.ask_style(ctx))
    else:
        style = Change("skipped", "the emoji check needs your answer, or --style")
    return [style, *([_saving(ctx, "theme", wishes.theme)] if wishes.theme else [])]


def remove(ctx: Context, _: Wishes) -> list[Change]:
    return [
        Change("removed", f"style from {file}", partial(writing.save, ctx.ville, file, {"style": None}))
        for file in calibration.files_with_style(ctx)
    ] or [Change("unchanged", "no style is saved")]


def _saving(ctx: Context, key: str, value: str) -> Change:
    file = calibration.file_for(ctx, key)
    detail = f'{key} = "{value}" in {file}'
    if (ctx.settings.user.values | ctx.settings.project.values).get(key) == value:
        return Change("unchanged", detail)
    return Change("written", detail, partial(writing.save, ctx.ville, file, {key: value}))

"""The questions of `tmv new` about the board."""

from typing import Any

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.tasks import choosing, mirroring, source
from tomville.apps.team.interview import ask_until_right
from tomville.apps.team.plan import own_choice
from tomville.base.errors import Problem
from tomville.config.settings import typed_value


def settings_of_board(ctx: Context, given: str | None, *, asks: bool) -> dict[str, Any]:
    """A ville that exists keeps its board, unless another is named."""
    if ctx.ville.exists() and not given:
        return {}
    chosen = given or own_choice(ctx, "board.source") or choosing.suggested_source(ctx)
    if asks and not given:
        chosen = _ask(ctx, "board.source", "The board (github, tasks-md, local, or a .md file):", chosen)
    values = {"board.source": typed_value("board.source", chosen)}
    if asks and chosen.lower() == source.GITHUB:
        usual = f"{ctx.settings['board.check_seconds']:g}"
        seconds = _ask(ctx, "board.check_seconds", "  Check GitHub every how many seconds?", usual)
        values["board.check_seconds"] = typed_value("board.check_seconds", seconds)
        values["board.watch"] = ctx.dialogue.confirm(
            "  Have the lead watch it for changes?", default=ctx.settings["board.watch"]
        )
    return values


def prepare_board(ctx: Context, *, asks: bool) -> None:
    """Makes TASKS.md, or on a yes GitHub's labels. The ville stands whether or not that works."""
    try:
        mirroring.catch_up(ctx)
        is_on_github = asks and ctx.by_owner and source.kind(ctx) == source.GITHUB
        if is_on_github and ctx.dialogue.confirm("Make the board's labels on GitHub now?", default=True):
            perform(ctx, "board labels")
    except Problem as problem:
        ctx.dialogue.tell(problem.message)


def _ask(ctx: Context, key: str, question: str, default: str) -> str:
    return ask_until_right(ctx, question, default, lambda answer: typed_value(key, answer))

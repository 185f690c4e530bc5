"""What the doctor says of the board."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.board import checking, labels, summary
from tomville.apps.tasks import mirroring, source
from tomville.base.errors import Problem
from tomville.base.text import counted
from tomville.boards.github.api import GitHub, Limited, Unreachable

_SECTION = "Board"


def check(ctx: Context) -> Iterator[Finding]:
    if (kind := source.kind(ctx)) == source.LOCAL:
        yield Finding(_SECTION, "ok", "Local board, with no mirror")
    elif kind == source.FILE:
        mirroring.catch_up(ctx)
        state = summary.state_of(ctx)
        yield Finding(_SECTION, "ok", summary.headline(state))
        for error in state["errors"]:
            yield Finding(_SECTION, "warning", error, "mend that, then: tmv board check")
    else:
        yield from _on_github(ctx)
    if ctx.settings["board.watch"]:
        every = f", every {source.setting(ctx, 'board.check_seconds'):g} s" if kind == source.GITHUB else ""
        yield Finding(_SECTION, "ok", f"The lead watches the board{every}")


def _on_github(ctx: Context) -> Iterator[Finding]:
    try:
        repo = checking.repo_of(ctx)
        lacking = labels.missing(ctx, GitHub(repo))
    except (Unreachable, Limited) as failure:
        yield Finding(_SECTION, "warning", failure.message, "changes are queued; later: tmv board check")
        return
    except Problem as problem:
        fix = "check `gh auth status` and `board.repo`, or: tmv config set board.source local"
        yield Finding(_SECTION, "problem", f"GitHub Issues: {problem.message}", fix)
        return
    state: summary.State = summary.state_of(ctx) | {"mirror": repo}
    yield Finding(_SECTION, "ok", f"{summary.headline(state)}, checked every {state['check_seconds']:g} s")
    if lacking:
        yield Finding(_SECTION, "warning", f"labels are missing: {', '.join(lacking)}", "tmv board labels")
    if state["unpublished"]:
        text = f"{counted(state['unpublished'], 'open task')} from before, not on GitHub"
        yield Finding(_SECTION, "warning", text, "tmv board publish")
    for error in state["errors"]:
        yield Finding(_SECTION, "warning", error, "tmv board check")

"""Look at the board's mirror, and steer it."""

from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.board import branches, checking, labels, sending
from tomville.apps.board.summary import State, state_of, state_text
from tomville.apps.tasks import board, mirroring, source
from tomville.base.errors import Problem
from tomville.base.text import counted
from tomville.boards.github.api import GitHub


def _github(ctx: Context) -> GitHub:
    ctx.require_ville()
    if source.kind(ctx) != source.GITHUB:
        raise Problem(
            "not_github", "The board is not on GitHub. To put it there: tmv config set board.source github"
        )
    return GitHub(checking.repo_of(ctx))


@action("board status", remote=True, text=state_text, examples=("tmv board status",))
def status(ctx: Context) -> State:
    """Show where the board is mirrored, and how that is going."""
    mirroring.catch_up(ctx)
    return state_of(ctx)


@action(
    "board check",
    remote=True,
    who="lead",
    writes="outside",
    text=state_text,
    failed=lambda state: bool(state["offline_since"] or state["errors"]),
    examples=("tmv board check",),
)
def check(ctx: Context) -> State:
    """Bring the board and its mirror in step now.

    It also tries again what GitHub refused. Exits 1 if the mirror is offline or has a problem.
    """
    if source.kind(ctx) == source.GITHUB and not ctx.dry_run:
        refused = "SELECT task FROM task_links WHERE problem IS NOT NULL"
        ctx.store.run(f"UPDATE tasks SET unsent = unsent + 1 WHERE number IN ({refused})")
        checking.check(ctx)
    mirroring.catch_up(ctx)
    return state_of(ctx)


@action(
    "board publish",
    who="owner",
    writes="outside",
    text=lambda result: f"Going to GitHub: {', '.join(result['tasks']) or 'nothing'}",
    examples=("tmv board publish", "tmv board publish --task T7 --yes"),
)
def publish(
    ctx: Context,
    *,
    task: Annotated[list[str] | None, "Only this task; repeat it for more"] = None,
    yes: Annotated[bool, "Do it without asking"] = False,
) -> dict[str, list[str]]:
    """Make issues of the open tasks from before the board was on GitHub.

    Their notes become comments. Until then they stay on this machine.
    """
    repo = _github(ctx).repo
    numbers = sending.unpublished(ctx.store, checking.mirror_of(repo))
    if task:
        named = {board.find(ctx.store, each)["number"] for each in task}
        numbers = [number for number in numbers if number in named]
    ids = [board.numbered(ctx.store, number)["id"] for number in numbers]
    if not numbers or ctx.dry_run:
        return {"tasks": ids}
    question = f"{counted(len(numbers), 'task')} would become issues in {repo}, with their notes."
    if not yes and not ctx.dialogue.can_ask:
        raise Problem("needs_yes", f"{question} If you want that, add --yes.")
    if not yes and not ctx.dialogue.confirm(f"{question} Go on?", default=False):
        return {"tasks": []}
    with ctx.store.transaction():
        for number in numbers:
            ctx.store.run("UPDATE tasks SET publish = 1, unsent = unsent + 1 WHERE number = ?", number)
    mirroring.ask_for_check(ctx)
    ctx.start_keeper()
    return {"tasks": ids}


@action(
    "board labels",
    who="owner",
    writes="outside",
    text=lambda result: (
        f"Labels made in {result['repo']}: {', '.join(result['made']) or 'none were missing'}"
    ),
    examples=("tmv board labels",),
)
def make_labels(ctx: Context) -> dict[str, Any]:
    """Make the labels that the board uses on GitHub.

    Those that exist are left as they are.
    """
    github = _github(ctx)
    return {"repo": github.repo, "made": labels.make_missing(ctx, github)}


def _branches_text(found: list[branches.Branch]) -> str:
    return "\n".join(
        "\n  ".join([f"{each['branch']}  {branches.size_text(each)}", *branches.shared_lines(each)])
        for each in found
    )


@action("board branches", remote=True, text=_branches_text, examples=("tmv board branches",))
def list_branches(ctx: Context) -> list[branches.Branch]:
    """Show the size of each agent's unmerged work, and the files that two of them have changed.

    Sizes are of what is committed. A file counts as changed even if it is not committed yet.
    """
    ctx.require_ville()
    found = branches.of_team(ctx)
    if not found and not ctx.dialogue.as_json:
        ctx.dialogue.tell("No agent has a branch of its own.")
    return found

"""Look at the board's mirror, and steer it."""

from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.board import branches, checking, labels, sending
from tomville.apps.tasks import board, mirroring, source, villes
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.text import counted
from tomville.boards.github.api import GitHub

State = dict[str, Any]

_UNPUBLISHED = """SELECT number FROM tasks WHERE "column" != 'done' AND NOT publish
    AND NOT EXISTS (SELECT 1 FROM task_links WHERE mirror = ? AND task = number AND key IS NOT NULL)"""


def state_of(ctx: Context) -> State:
    mirror, kind, health = mirroring.current(ctx), source.kind(ctx), mirroring.health(ctx)
    name, on_github = mirror["name"] if mirror else "", kind == source.GITHUB
    return {
        "source": kind,
        "mirror": name.partition(":")[2],
        "tag": mirror["tag"] if mirror else None,
        "others": villes.others(ctx.store) if on_github else [],
        "columns": board.column_sizes(ctx.store),
        "check_seconds": source.setting(ctx, "board.check_seconds"),
        "checked": clock.stamp(mirror["checked"]) if mirror and mirror["checked"] else None,
        "queued": len(sending.queued(ctx.store, name)) if on_github else 0,
        "unpublished": len(ctx.store.rows(_UNPUBLISHED, name)) if on_github else 0,
    } | health._asdict()


def headline(state: State) -> str:
    place = {source.LOCAL: "Local board", source.GITHUB: "GitHub Issues", source.FILE: "Markdown board"}
    still_open = sum(size for column, size in state["columns"].items() if column != "done")
    return f"{place[state['source']]}{': ' if state['mirror'] else ''}{state['mirror']} ({still_open:,} open)"


def _state_text(state: State) -> str:
    checked = (
        state["checked"]
        and f"Checked every {state['check_seconds']:g} s, last at {clock.local(state['checked'])}"
    )
    lines = [
        headline(state),
        f"Offline since {clock.local(state['offline_since'])}" if state["offline_since"] else checked,
        state["others"] and f"Shared with {', '.join(state['others'])}; this ville is {state['tag']}",
        state["queued"] and f"Waiting to be sent: {counted(state['queued'], 'task')}",
        state["unpublished"]
        and f"Only here: {counted(state['unpublished'], 'task')}. See `tmv board publish`.",
        *state["errors"],
    ]
    return "\n".join(filter(None, lines))


def _github(ctx: Context) -> GitHub:
    ctx.require_ville()
    if source.kind(ctx) != source.GITHUB:
        raise Problem(
            "not_github", "The board is not on GitHub. To put it there: tmv config set board.source github"
        )
    return GitHub(checking.repo_of(ctx))


@action("board status", remote=True, text=_state_text, examples=("tmv board status",))
def status(ctx: Context) -> State:
    """Show where the board is mirrored, and how that is going."""
    mirroring.catch_up(ctx)
    return state_of(ctx)


@action(
    "board check",
    remote=True,
    who="lead",
    writes="outside",
    text=_state_text,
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
    numbers = [row["number"] for row in ctx.store.rows(_UNPUBLISHED, checking.mirror_of(repo))]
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

"""Where the board is mirrored and how that is going, for `tmv board status` and the doctor."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.board import sending
from tomville.apps.tasks import board, mirroring, source, villes
from tomville.base import clock
from tomville.base.text import counted

State = dict[str, Any]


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
        "unpublished": len(sending.unpublished(ctx.store, name)) if on_github else 0,
    } | health._asdict()


def headline(state: State) -> str:
    place = {source.LOCAL: "Local board", source.GITHUB: "GitHub Issues", source.FILE: "Markdown board"}
    still_open = sum(size for column, size in state["columns"].items() if column != "done")
    return f"{place[state['source']]}{': ' if state['mirror'] else ''}{state['mirror']} ({still_open:,} open)"


def state_text(state: State) -> str:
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

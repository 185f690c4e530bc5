"""Who reports to whom, and who is here."""

from collections.abc import Iterator
from typing import Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import elsewhere, identities, presence, roster
from tomville.base import clock
from tomville.base.text import aligned, one_line

Chart = dict[str, Any]

_FAR_FACTS = (
    *("name", "kind", "role", "status", "machine"),
    *("display_name", "dna", "job_title", "short_title", "duties"),
)


def branches(chart: Chart, manager: str = "", indent: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Each agent below the owner, top down, with the lines that lead to it."""
    reports = [agent for agent in chart["agents"] if agent["reports_to"] == (manager or chart["owner"])]
    for agent in reports:
        is_last = agent is reports[-1]
        yield indent + ("└─ " if is_last else "├─ "), agent
        yield from branches(chart, agent["name"], indent + ("   " if is_last else "│  "))


def _chart_text(chart: Chart) -> str:
    rows = [[chart["owner"], "owner", "", "", "", "(you)" * (chart["you"] == chart["owner"])]]
    for lines, agent in branches(chart):
        called = (
            agent["display_name"] if agent["display_name"].lower() != agent["name"].partition("@")[0] else ""
        )
        seen = f"last seen {clock.age(agent['last_seen'])} ago" if agent["last_seen"] else "never seen"
        state = "typing" if agent["typing"] else agent["status"] if agent["online"] else "offline"
        rows.append(
            [
                lines + agent["name"],
                one_line(", ".join(filter(None, (called, agent["job_title"] or agent["role"]))), 40),
                f"[{agent['dna']}]",
                agent["session"],
                state,
                seen + " (you)" * (agent["name"] == chart["you"]),
            ]
        )
    return "\n".join(aligned(rows))


@action("org-chart", remote=True, text=_chart_text, examples=("tmv org-chart", "tmv org-chart --json"))
def org_chart(ctx: Context) -> Chart:
    """Show who reports to whom, and who is online."""
    team = {agent["name"]: agent for agent in roster.team(ctx)}
    known, errors = identities.of_team(ctx, list(team))
    for error in errors:
        ctx.dialogue.tell(error)
    reported = {agent["name"]: agent["reported"] for agent in presence.everyone_present(ctx)}
    agents = []
    for name, identity in known.items():
        agent, is_online = team[name], name in reported
        here = {
            "online": is_online,
            "typing": agent["status"] == "working",
            "session": agent["session"] if is_online else "",
            "last_seen": _last_seen(agent, reported.get(name)),
        }
        agents.append(
            {key: agent[key] for key in ("name", "kind", "role", "status")}
            | identity
            | here
            | {"machine": None}
        )
    agents += [entry for link in elsewhere.links(ctx) for entry in _far_entries(link, ctx.owner)]
    return {"owner": ctx.owner, "you": ctx.caller, "agents": agents}


def _far_entries(link: elsewhere.Link, owner: str) -> Iterator[dict[str, Any]]:
    for agent in elsewhere.team_of(link):
        is_online = link["state"] == "linked" and agent["presence"] in presence.PRESENT
        yield {key: agent[key] for key in _FAR_FACTS} | {
            "reports_to": agent["reports_to"] if "@" in agent["reports_to"] else owner,
            "online": is_online,
            "typing": agent["status"] == "working",
            "session": agent["session"] if is_online else "",
            "last_seen": _last_seen(agent, None),
        }


def _last_seen(agent: dict[str, Any], reported: float | None) -> str | None:
    if agent["status"] == "working":
        return clock.stamp()
    return clock.stamp(reported) if reported else agent["since"]

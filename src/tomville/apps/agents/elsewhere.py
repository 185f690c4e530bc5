"""The other machines: those that this ville follows, as they were last seen, and those that follow it.

It is all kept in the private folder, so that an agent in a sandbox can read it and cannot forge it.
"""

from pathlib import Path
from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents.roster import Agent
from tomville.base import background, clock, locks
from tomville.base.files import last_written, read_record
from tomville.base.paths import Ville

Link = dict[str, Any]

NO_KEEPER = "the keeper is not running here (`tmv keeper start`)"

_NEVER_SEEN = {
    "name": "",
    "owner": "",
    "shape": "lead",
    "lead": "",
    "stages": [],
    "mode": "notify",
    "agents": [],
    "cards": [],
    "columns": {"todo": 0, "doing": 0, "review": 0, "done": 0},
    "needs_you": [],
    "errors": [],
}
_UNSEEN = {"status": "unknown", "detail": "", "tool": "", "subagents": 0, "shells": 0, "focused": False}


def folder_of(ville: Ville) -> Path:
    return ville.private / "machines"


def record_file(ville: Ville, machine: str) -> Path:
    return folder_of(ville) / f"{machine}.json"


def lock_file(ville: Ville, machine: str) -> Path:
    """Held for as long as the keeper tends the link, and so vouches for the state in its record."""
    return folder_of(ville) / f"{machine}.lock"


def requests_folder(ville: Ville, machine: str) -> Path:
    return folder_of(ville) / f"{machine}.requests"


def requests_file(ville: Ville, machine: str) -> Path:
    """Its requests by id, each with the owner's `decision` for as long as that is on its way."""
    return requests_folder(ville, machine) / "index.json"


def visitors_file(ville: Ville) -> Path:
    return ville.private / "visitors.json"


def link(ctx: Context, machine: str) -> Link:
    """Its `state`, `since` and `reason`, and as `seen` that ville's last status, with its own plain names."""
    file = record_file(ctx.ville, machine)
    # Asked first, since the keeper writes a state and then takes the lock.
    is_tended = locks.is_held(lock_file(ctx.ville, machine))
    record = read_record(file)
    if not is_tended or "state" not in record:
        is_starting = background.keeper_runs(ctx.ville)
        record |= {
            "state": "connecting" if is_starting else "lost",
            "since": clock.stamp(last_written(file)),
            "reason": "" if is_starting else NO_KEEPER,
            "socket": "",
        }
    return record | {"machine": machine, "seen": _NEVER_SEEN | record.get("seen", {})}


def links(ctx: Context) -> list[Link]:
    return [link(ctx, machine) for machine in ctx.settings.machines]


def team_of(link: Link) -> list[Agent]:
    """As `status` lists them, with every agent's name ending in @MACHINE."""
    machine, is_linked = link["machine"], link["state"] == "linked"
    unseen = {} if is_linked else _UNSEEN | {"since": link["since"], "source": "link"}
    team = {agent["name"] for agent in link["seen"]["agents"]}
    return [
        agent
        | {key: f"{agent[key]}@{machine}" for key in ("name", "partner", "reports_to") if agent[key] in team}
        | {"machine": machine}
        | unseen
        for agent in link["seen"]["agents"]
    ]


def agent(ctx: Context, address: str) -> Agent | None:
    """NAME@MACHINE, as `status` lists it."""
    machine = address.partition("@")[2]
    team = team_of(link(ctx, machine)) if machine in ctx.settings.machines else []
    return next((each for each in team if each["name"] == address), None)


def queued_decisions(ctx: Context, machine: str) -> list[str]:
    """The requests that the owner has decided, and that machine has yet to confirm."""
    requests = read_record(requests_file(ctx.ville, machine))
    return [f"{plain}@{machine}" for plain, request in requests.items() if request["decision"]]


def visitors(ctx: Context) -> dict[str, dict[str, str]]:
    """The villes that follow this one, by the name that they have here: each one's `key` and `owner`."""
    return read_record(visitors_file(ctx.ville))


def is_cut_off(ctx: Context, machine: str) -> bool:
    """Whether the keeper is trying to reach it, and failing."""
    now = link(ctx, machine)
    return bool(now["state"] == "lost" and now["reason"] != NO_KEEPER)


def outage(link: Link) -> str:
    """Why nothing crosses; empty if the link is up."""
    if link["state"] == "lost":
        return f"no link to {link['machine']} since {clock.local(link['since'])}: {link['reason']}"
    return f"connecting to {link['machine']}" if link["state"] == "connecting" else ""

"""An agent, as the pages name and describe it."""

from collections.abc import Mapping

from tomville.base import clock
from tomville.base.text import one_line
from tomville.staging.look import Look, Record
from tomville.staging.rooms import local_name
from tomville.staging.stamps import Ink, Piece, Pieces
from tomville.tui.team_panel import STATES, state_of

_LONGEST_WORDS = 200


def team_of(status: Record, chart: Record) -> dict[str, Record]:
    """By name, with what the status and the org chart each say."""
    charted = {agent["name"]: agent for agent in chart["agents"]}
    return {
        each["name"]: {**each, **charted[each["name"]]}
        for each in status["agents"]
        if each["name"] in charted
    }


def reports_of(manager: str, team: Mapping[str, Record]) -> list[str]:
    return [name for name, agent in team.items() if agent["reports_to"] == manager]


def owner_pieces(owner: str, look: Look) -> Pieces:
    return [(owner, look.ink("accent", bold=True)), (" · you" * (owner != "you"), look.ink("dim"))]


def name_pieces(agent: Record, look: Look) -> Pieces:
    name, called = agent["name"], one_line(agent["display_name"], _LONGEST_WORDS)
    is_its_name = called.lower() == local_name(name)
    return [
        (called, Ink(look.colour(name), bold=True)),
        (name.removeprefix(local_name(name)) * is_its_name, look.ink("dim")),
        (" ★" * (agent["role"] == "lead"), look.ink("accent")),
        ("" if is_its_name else f" {name}", look.ink("dim")),
    ]


def title_of(agent: Record, room: int = _LONGEST_WORDS) -> str:
    title = agent["job_title"] or agent["role"]
    return one_line(title if len(title) <= room else agent["short_title"] or title, _LONGEST_WORDS)


def state_piece(agent: Record, look: Look) -> Piece:
    word, colour = STATES[state_of(agent)]
    return word, look.ink(colour, bold=colour == "blocked")


def pose_of(agent: Record) -> str:
    return "typing" if agent["typing"] else "standing" if agent["online"] else "sleeping"


def ago(stamp: str) -> str:
    """A page is drawn again only now and then, so seconds would be out of date."""
    return clock.age(stamp, under_a_minute="now")


def last_seen(agent: Record) -> str:
    if not agent["last_seen"]:
        return "never seen"
    return "seen just now" if (age := ago(agent["last_seen"])) == "now" else f"seen {age} ago"

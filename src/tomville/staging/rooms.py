"""Each machine's share of the ville's status: the team and the board that its room shows."""

from collections.abc import Iterable
from typing import NamedTuple

from tomville.apps.machines.listing import queued_text
from tomville.base import clock
from tomville.base.text import one_line
from tomville.staging.look import Record
from tomville.world.pet import Board, Card, Member

# In the place of a machine's name, this ville's own room.
HERE = ""

_LONGEST_TITLE = 80


class Room(NamedTuple):
    machine: str
    # Its `shape`, `stages`, `cards` and `columns`; for another machine also the state of the link.
    facts: Record
    agents: list[Record]
    # Cards that were closed lately, newest first. The status has only the open ones.
    finished: list[Record]
    needs: int

    @property
    def label(self) -> str:
        return f"@{self.machine}" if self.machine else "here"

    @property
    def link(self) -> str:
        """`linked`, `connecting` or `lost`."""
        return str(self.facts["state"]) if self.machine else "linked"

    @property
    def is_cut_off(self) -> bool:
        return self.link != "linked"

    @property
    def queued(self) -> int:
        return int(self.facts["queued"] + self.facts["queued_decisions"]) if self.machine else 0

    @property
    def working(self) -> int:
        return sum((agent["presence"], agent["status"]) == ("running", "working") for agent in self.agents)

    def outage(self) -> tuple[str, str]:
        """Since when nothing crosses; then how much waits, and the cause."""
        waiting = queued_text(self.facts) or "Nothing queued"
        if self.link == "connecting":
            return f"Connecting to {self.machine}…", waiting
        since, cause = clock.local(self.facts["since"]), one_line(self.facts["reason"], 200)
        return f"No link to {self.machine} since {since}.", " · ".join(filter(None, (waiting, cause)))

    def cards(self) -> list[Record]:
        """The open ones, then those closed lately."""
        cards = [*self.facts["cards"], *self.finished]
        return [{**card, "agent": self._holder(card)} for card in cards] if self.machine else cards

    def title_of(self, task: str) -> str:
        return next((card["title"] for card in self.facts["cards"] if card["id"] == task), "")

    def team(self) -> list[Member]:
        stages = {name: number for number, name in enumerate(self.facts["stages"], 1)}
        return [
            Member(
                agent["name"],
                role=agent["role"],
                present=agent["presence"] in ("starting", "running"),
                status=agent["status"],
                seconds=max(0, clock.now() - clock.seconds_of(agent["since"])) if agent["since"] else 0,
                task=agent["task"],
                tool=one_line(agent["tool"][:_LONGEST_TITLE]),
                unread=agent["unread"],
                helpers=agent["subagents"],
                partner=agent["partner"],
                stage=stages.get(agent["name"], 0),
                branch=agent["branch"],
            )
            for agent in self.agents
        ]

    def board(self) -> Board:
        cards = tuple(
            Card(
                card["id"],
                one_line(card["title"][:_LONGEST_TITLE]),
                card["column"],
                self._holder(card),
                card["rounds"],
            )
            for card in self.facts["cards"]
        )
        return Board(cards, self.facts["columns"]["done"])

    def _holder(self, card: Record) -> str | None:
        """By the name that it has in this ville."""
        holder: str | None = card["agent"]
        if not (holder and self.machine):
            return holder
        name, _, place = holder.partition("@")
        if not place:
            return f"{name}@{self.machine}"
        return name if place == self.facts["known_as"] else holder


def rooms_of(status: Record, finished: dict[str, list[Record]] | None = None) -> dict[str, Room]:
    """By machine, with this ville's own first."""
    places = {HERE: status, **{machine["name"]: machine for machine in status["machines"]}}
    waiting = [machine_of(need["agent"], places) for need in status["needs_you"] if "queued" not in need]
    return {
        machine: Room(
            machine,
            facts,
            [agent for agent in status["agents"] if (agent["machine"] or HERE) == machine],
            (finished or {}).get(machine, []),
            needs=waiting.count(machine),
        )
        for machine, facts in places.items()
    }


def machine_of(address: str, machines: Iterable[str]) -> str:
    """Somebody on a machine that has no room, such as one that follows this ville, counts as here."""
    place = address.partition("@")[2]
    return place if place in machines else HERE


def local_name(address: str) -> str:
    """What an agent is called in its own room."""
    return address.partition("@")[0]

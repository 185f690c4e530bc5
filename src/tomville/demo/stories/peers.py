"""Equals take cards from the board, and each reviews its neighbour's."""

from itertools import cycle

from tomville.demo.cast import Actor, Strand
from tomville.demo.projects import PROJECTS
from tomville.demo.scenes import asking, briefing, resting, together

TEAM = {"claude": "claude", "claude2": "claude", "codex1": "codex", "codex2": "codex"}


def rounds(owner: Actor, team: list[Actor]) -> Strand:
    for project in cycle(PROJECTS):
        yield from briefing(owner, team[0], project.request)
        for title in project.tasks:
            team[0].do("task new", title=title)
            yield 0.6
        team[0].do("send", target="channel:team", text="Four new cards. Take one each")
        yield 2
        work = [
            team[0].work(7, "Read", "Edit"),
            asking(team[1], team[0], project.asked),
            team[2].delegate(12, helpers=2),
            team[3].work(15, "Read", "Write", "Bash"),
        ]
        neighbours = [*team[1:], team[0]]
        busy = {peer.name for peer in team}
        yield from together([_card(*job, busy) for job in zip(team, neighbours, work, strict=True)])
        team[0].reply_to_phone("Four branches, all reviewed")
        yield from resting(owner, team)


def _card(peer: Actor, reviewer: Actor, work: Strand, busy: set[str]) -> Strand:
    peer.read_mail()
    card = peer.do("task next")["id"]
    yield from work
    peer.do("task move", id=card, column="review")
    peer.tell(reviewer, f"Could you look at {card}?")
    peer.become("done")
    busy.discard(peer.name)
    yield 3
    while reviewer.name in busy:
        yield 0.5
    reviewer.read_mail()
    yield from reviewer.work(3, "Read")
    reviewer.do("task move", id=card, column="done")
    reviewer.become("idle")

"""One job goes out over four branches at once, and they come back to be merged one by one."""

from itertools import cycle

from tomville.demo.cast import Actor, Strand
from tomville.demo.projects import PROJECTS
from tomville.demo.scenes import asking, briefing, handing_in, resting, together

TEAM = {"claude": "claude", "api": "claude", "ui": "codex", "tests": "codex", "docs": "codex"}


def rounds(owner: Actor, team: list[Actor]) -> Strand:
    lead, *workers = team
    for project in cycle(PROJECTS):
        yield from briefing(owner, lead, project.request)
        cards = []
        for worker, title in zip(workers, project.tasks, strict=True):
            cards.append(lead.do("task new", title=title, agent=worker.name)["id"])
            yield 0.5
        work = [
            asking(workers[0], lead, project.asked),
            workers[1].work(6, "Read", "Edit"),
            workers[2].delegate(11, helpers=3),
            workers[3].work(9, "Read", "Write"),
        ]
        branches = [_branch(lead, *job) for job in zip(workers, cards, work, strict=True)]
        yield from together([_after(at * 1.5, branch) for at, branch in enumerate(branches)])
        lead.reply_to_phone(f"All {len(cards)} branches merged")
        yield from resting(owner, team)


def _after(seconds: float, strand: Strand) -> Strand:
    yield seconds
    yield from strand


def _branch(lead: Actor, worker: Actor, card: str, work: Strand) -> Strand:
    lead.tell(worker, f"{card} is yours")
    yield 3
    worker.read_mail()
    yield 1
    worker.do("task take", id=card)
    yield from work
    yield from handing_in(worker, card)
    lead.do("task move", id=card, column="done")
    yield 1
    worker.become("idle")

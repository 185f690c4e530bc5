"""The parts that several of the demo's stories have."""

from collections.abc import Iterator
from heapq import heappop, heappush

from tomville.demo.cast import Actor, Strand
from tomville.runtimes.asking import Asked


def arriving(team: list[Actor]) -> Strand:
    for at, actor in enumerate(team):
        actor.arrive("idle" if at else "working")
        yield 0.4
    yield 1.6


def briefing(owner: Actor, agent: Actor, request: str, *, by_phone: bool = True) -> Strand:
    (owner.phone if by_phone else owner.tell)(agent, request)
    yield 4 if by_phone else 2.5
    agent.read_mail()
    yield from agent.work(1.5, "Read")


def resting(owner: Actor, team: list[Actor]) -> Strand:
    yield 1
    for actor in team:
        actor.become("idle")
    yield 14
    owner.do("inbox")


def handing_in(worker: Actor, card: str) -> Strand:
    worker.do("task move", id=card, column="review")
    worker.become("done")
    yield 5


def asking(worker: Actor, lead: Actor, asked: Asked) -> Strand:
    """`lead` is whoever the worker would tell of a refusal."""
    yield from worker.work(2, "Read")
    state = yield from worker.ask(asked)
    worker.become("working")
    if state in ("denied", "timed_out"):
        yield 2
        worker.tell(lead, "That was a no. I'll find another way")
        yield from worker.work(6, "Read", "Edit")
        lead.read_mail()
    else:
        yield from worker.work(2, asked.tool if asked.kind == "permission" else "Write")


def together(strands: list[Strand]) -> Iterator[float]:
    now = 0.0
    due = [(now, at) for at in range(len(strands))]
    while due:
        time, at = heappop(due)
        if time > now:
            yield time - now
            now = time
        if (pause := next(strands[at], None)) is not None:
            heappush(due, (now + pause, at))

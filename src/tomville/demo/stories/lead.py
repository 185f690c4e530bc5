"""A lead hands cards to its workers. Each later round adds a twist."""

from itertools import count

from tomville.demo.cast import Actor, Strand
from tomville.demo.projects import PROJECTS, Project
from tomville.demo.scenes import asking, briefing, handing_in, resting, together

TEAM = {"claude": "claude", "claude2": "claude", "codex1": "codex", "codex2": "codex"}

_TWISTS = ("none", "guest", "rework", "crash")
# Long enough for the boss to carry one card to a desk before it picks up the next.
_BETWEEN_HANDOVERS = 4.5


def rounds(owner: Actor, team: list[Actor]) -> Strand:
    lead, *workers = team
    for number in count():
        twist = _TWISTS[number % len(_TWISTS)]
        guests = [owner.newcomer("gemini")] if twist == "guest" else []
        yield from _round(owner, lead, workers + guests, PROJECTS[number % len(PROJECTS)], twist)
        for guest in guests:
            guest.leave()
        yield from resting(owner, [lead])


def _round(owner: Actor, lead: Actor, workers: list[Actor], project: Project, twist: str) -> Strand:
    by_phone = twist in ("none", "rework")
    yield from briefing(owner, lead, project.request, by_phone=by_phone)
    cards = []
    for worker, title in zip(workers, project.tasks, strict=False):
        cards.append(lead.do("task new", title=title, agent=worker.name)["id"])
        yield 0.8
    middles = [
        asking(workers[0], lead, project.asked),
        _crashing(workers[1]) if twist == "crash" else workers[1].delegate(7, helpers=2),
        _interrupted(workers[2], lead, project.afterthought),
        workers[-1].work(8, "Read", "Write"),
    ]
    jobs = [
        _job(
            lead, worker, card, middle, delay=at * _BETWEEN_HANDOVERS, reworked=twist == "rework" and at == 1
        )
        for at, (worker, card, middle) in enumerate(zip(workers, cards, middles, strict=False))
    ]
    yield from together(jobs)
    report = f"All {len(cards)} merged, tests pass"
    if by_phone:
        lead.reply_to_phone(report)
    else:
        lead.tell(owner, report)


def _job(lead: Actor, worker: Actor, card: str, middle: Strand, *, delay: float, reworked: bool) -> Strand:
    """The handover, from the lead's message to the merge."""
    yield delay
    lead.tell(worker, f"{card} is yours. Take it from the board")
    yield 3.5
    worker.read_mail()
    yield 2.5
    worker.do("task take", id=card)
    yield from middle
    yield from handing_in(worker, card)
    if reworked:
        lead.do("task move", id=card, column="doing", note="One test still fails")
        worker.become("working")
        yield from worker.work(8, "Read", "Edit", "Bash")
        yield from handing_in(worker, card)
    lead.do("task move", id=card, column="done")
    yield 1
    worker.become("idle")


def _interrupted(worker: Actor, lead: Actor, afterthought: str) -> Strand:
    """The message lies on the desk until the worker's turn ends."""
    yield from worker.work(1, "Read")
    lead.tell(worker, afterthought)
    yield from worker.work(9, "Write", "Bash", "Edit")
    worker.read_mail()
    yield from worker.work(3, "Bash")


def _crashing(worker: Actor) -> Strand:
    yield from worker.work(3, "Bash")
    worker.leave(crashed=True)
    yield 7
    worker.arrive("working")
    yield from worker.work(6, "Read", "Edit")

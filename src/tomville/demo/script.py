"""The demo's story. The first round shows everything within a minute; later ones add a twist each."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from heapq import heappop, heappush
from itertools import count

from tomville.actions.context import Context
from tomville.demo.asking import PATIENCE_SECONDS
from tomville.demo.cast import Actor, Strand
from tomville.demo.projects import PROJECTS, Project
from tomville.runtimes.asking import Asked

VILLE_TOML = f"""\
name = "demo"
owner = "you"
idle_sleep_seconds = 7

[approvals]
timeout_seconds = {PATIENCE_SECONDS + 2}

[agents.claude]
kind = "claude"

[agents.claude2]
kind = "claude"

[agents.codex1]
kind = "codex"

[agents.codex2]
kind = "codex"
"""

_TWISTS = ("none", "guest", "rework", "crash")
# Long enough for the boss to carry one card to a desk before it picks up the next.
_BETWEEN_HANDOVERS = 4.5


def play(ctx: Context, stop: threading.Event) -> None:
    """Runs until `stop` is set, then closes the context."""
    with closing(ctx), closing(story(ctx)) as pauses:
        for pause in pauses:
            if stop.wait(pause):
                return


def story(ctx: Context) -> Generator[float]:
    """Never ends, and never looks at a clock, so it can be played at any speed."""
    owner, lead = Actor(ctx, ctx.owner), Actor(ctx, "claude", "claude")
    workers = [Actor(ctx, "claude2", "claude"), Actor(ctx, "codex1", "codex"), Actor(ctx, "codex2", "codex")]
    owner.do("mode", mode="full")
    lead.arrive("working")
    for worker in workers:
        yield 0.4
        worker.arrive("idle")
    yield 2
    for number in count():
        twist = _TWISTS[number % len(_TWISTS)]
        guests = [Actor(ctx, "gemini", "gemini")] if twist == "guest" else []
        for guest in guests:
            owner.do("config set", key=f"agents.{guest.name}.kind", value=guest.name)
            guest.arrive("idle")
        yield from _round(owner, lead, workers + guests, PROJECTS[number % len(PROJECTS)], twist)
        for guest in guests:
            guest.leave()
        yield 14
        owner.do("inbox")


def _round(owner: Actor, lead: Actor, workers: list[Actor], project: Project, twist: str) -> Strand:
    by_phone = twist in ("none", "rework")
    (owner.phone if by_phone else owner.tell)(lead, project.request)
    yield 4 if by_phone else 2.5
    lead.read_mail()
    yield from lead.work(1.5, "Read")
    cards = []
    for worker, title in zip(workers, project.tasks, strict=False):
        cards.append(lead.do("task new", title=title, agent=worker.name)["id"])
        yield 0.8
    middles = [
        _asking(workers[0], lead, project.asked),
        _crashing(workers[1]) if twist == "crash" else workers[1].work(7, "Read", "Edit", "Bash"),
        _interrupted(workers[2], lead, project.afterthought),
        workers[-1].work(8, "Read", "Write"),
    ]
    jobs = [
        _job(
            lead, worker, card, middle, delay=at * _BETWEEN_HANDOVERS, reworked=twist == "rework" and at == 1
        )
        for at, (worker, card, middle) in enumerate(zip(workers, cards, middles, strict=False))
    ]
    yield from _together(jobs)
    report = f"All {len(cards)} merged, tests pass"
    if by_phone:
        lead.reply_to_phone(report)
    else:
        lead.tell(owner, report)
    yield 1
    lead.become("idle")


def _job(lead: Actor, worker: Actor, card: str, middle: Strand, *, delay: float, reworked: bool) -> Strand:
    """The handover, from the lead's message to the merge."""
    yield delay
    lead.tell(worker, f"{card} is yours. Take it from the board")
    yield 3.5
    worker.read_mail()
    yield 2.5
    worker.do("task take", id=card)
    yield from middle
    yield from _handing_in(worker, card)
    if reworked:
        lead.do("task move", id=card, column="doing", note="One test still fails")
        worker.become("working")
        yield from worker.work(8, "Read", "Edit", "Bash")
        yield from _handing_in(worker, card)
    lead.do("task move", id=card, column="done")
    yield 1
    worker.become("idle")


def _handing_in(worker: Actor, card: str) -> Strand:
    worker.do("task move", id=card, column="review")
    worker.become("done")
    yield 5


def _asking(worker: Actor, lead: Actor, asked: Asked) -> Strand:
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


def _together(strands: list[Strand]) -> Iterator[float]:
    now = 0.0
    due = [(now, at) for at in range(len(strands))]
    while due:
        time, at = heappop(due)
        if time > now:
            yield time - now
            now = time
        if (pause := next(strands[at], None)) is not None:
            heappush(due, (now + pause, at))

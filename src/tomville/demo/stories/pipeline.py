"""Cards ride from stage to stage, and pile up behind the one that has to ask."""

from itertools import cycle

from tomville.demo.cast import Actor, Strand
from tomville.demo.projects import PROJECTS
from tomville.demo.scenes import asking, briefing, resting, together

TEAM = {"planner": "claude", "coder": "claude", "tester": "codex"}

_RIDE_SECONDS = 3


def rounds(owner: Actor, team: list[Actor]) -> Strand:
    planner, coder, tester = team
    for project in cycle(PROJECTS):
        yield from briefing(owner, planner, project.request)
        cards = [planner.do("task new", title=title)["id"] for title in project.tasks[:3]]
        planning = [planner.work(3, "Read", "Write") for _ in cards]
        coding = [coder.work(4, "Edit"), asking(coder, planner, project.asked), coder.work(3, "Read", "Edit")]
        testing = [tester.work(3, "Bash") for _ in cards]
        planned: list[str] = []
        coded: list[str] = []
        yield from together(
            [
                _stage(planner, list(cards), planning, (coder, planned)),
                _stage(coder, planned, coding, (tester, coded)),
                _stage(tester, coded, testing, None),
            ]
        )
        tester.reply_to_phone(f"All {len(cards)} pass")
        yield from resting(owner, team)


def _stage(
    actor: Actor, waiting: list[str], steps: list[Strand], onward: tuple[Actor, list[str]] | None
) -> Strand:
    """Does each step on the next card that comes. `onward` is the next stage, with its waiting cards."""
    for step in steps:
        if not waiting:
            while not waiting:
                yield 0.5
            yield _RIDE_SECONDS
        card = waiting.pop(0)
        actor.read_mail()
        actor.do("task take", id=card)
        yield from step
        if onward:
            actor.do("task give", id=card, agent=onward[0].name)
            onward[1].append(card)
        else:
            actor.do("task move", id=card, column="done")
        actor.become("done")
        yield 0.5
    actor.become("idle")

"""One writes and the other reviews, round after round."""

from itertools import cycle

from tomville.demo.cast import Actor, Strand
from tomville.demo.projects import PROJECTS
from tomville.demo.scenes import asking, briefing, resting

TEAM = {"author": "claude", "reviewer": "codex"}


def rounds(owner: Actor, team: list[Actor]) -> Strand:
    author, reviewer = team
    for project in cycle(PROJECTS):
        yield from briefing(owner, author, project.request)
        card = author.do("task new", title=project.tasks[0])["id"]
        yield 1
        author.do("task take", id=card)
        yield from asking(author, reviewer, project.asked)
        for objection in (project.afterthought, "One test still fails"):
            yield from _review(author, reviewer, card)
            reviewer.do("task move", id=card, column="doing", note=objection)
            reviewer.become("idle")
            author.read_mail()
            yield from author.work(3.5, "Edit", "Bash")
        yield from _review(author, reviewer, card)
        reviewer.do("task move", id=card, column="done")
        yield 2
        author.reply_to_phone("Merged after three rounds")
        yield from resting(owner, team)


def _review(author: Actor, reviewer: Actor, card: str) -> Strand:
    author.do("task move", id=card, column="review")
    author.become("done")
    yield 1.5
    reviewer.read_mail()
    yield from reviewer.work(3.5, "Read", "Bash")

"""What differs from one team shape to the next, and what all of them do unless they say otherwise."""

import re
from abc import ABC, abstractmethod

from tomville.world import owner
from tomville.world.geometry import Rect
from tomville.world.kit import Kit
from tomville.world.pet import Errand, Member
from tomville.world.plan import Work
from tomville.world.scene import Exhibits
from tomville.world.world import Event, World


class Shape(ABC):
    # How many agents sit together.
    party_size = 1

    def __init__(self) -> None:
        self._just_given: str | None = None

    @abstractmethod
    def arrange(self, kit: Kit, area: Rect, parties: int) -> Work | None:
        """None if they do not fit."""

    def parties(self, team: list[Member]) -> list[tuple[str, ...]]:
        """Who gets the desks, in order. Anyone else waits in the lounge."""
        return [(member.name,) for member in team]

    def caption(self, member: Member) -> str:
        """What is written under its name."""
        return ""

    def follow(self, world: World) -> None:  # noqa: B027
        """Called when the team, the board or the plan may have changed."""

    def exhibits(self, world: World) -> Exhibits:
        return Exhibits()

    def is_moving(self, world: World) -> bool:
        return False

    def react(self, world: World, event: Event) -> None:
        given, self._just_given = self._just_given, None
        # A card that changes hands and column at once makes two events, and one walk tells both.
        is_told = event["type"] == "task.moved" and event["task"] == given
        if event["type"] == "message.sent" and event.get("crosses"):
            _pass_through_the_door(world, event)
        elif is_told or owner.acts_out(world, event):
            return
        elif event["type"] == "message.sent":
            self.pass_message(world, event)
        elif event["type"] == "task.renamed" and event["previous"] in world.assigned:
            world.assigned[event["task"]] = world.assigned.pop(event["previous"])
        elif event["type"] == "task.given" and event["column"] != "done":
            giver = event["by"] if event["by"] in world.team else event["from"]
            if giver and giver != event["to"]:
                self._just_given = event["id"]
                self.hand_over(world, event["id"], giver, event["to"], event["column"])
        elif event["type"] in ("task.created", "task.taken", "task.moved"):
            self._pass_card(world, event)

    def pass_message(self, world: World, event: Event) -> None:
        sender, to = event["from"], event["to"]
        quoted = owner.quoted(event)
        meant = (card for card in cards_named(event) if world.assigned.get(card) in (to, ""))
        if to.startswith("channel:"):
            world.say(sender, f"#{to.removeprefix('channel:')} {quoted}")
        elif to not in world.team:
            world.send_on(sender, Errand(None, f"{to}: {quoted}", letter=str(event["id"])))
        elif sender == world.lead and (card := next(meant, None)):
            world.send_letter(str(event["id"]), sender, to, f"{card} is yours", "checking the board…")
        else:
            answer = "" if sender in world.pets else f"{sender}: {quoted}"
            world.send_letter(str(event["id"]), sender, to, quoted, answer)

    def hand_over(self, world: World, card: str, giver: str, to: str, column: str) -> None:
        words = f"please review {card}" if column == "review" else f"{card} is yours"
        world.send_on(giver, Errand(to, words, card=card))

    def hand_in(self, world: World, card: str, author: str) -> None:
        world.send_on(author, Errand(world.lead or author, f"{card} ready for review", card=card))

    def finish(self, world: World, card: str, by: str | None) -> None:
        world.say(by, f"{card} done ✓")

    def _pass_card(self, world: World, event: Event) -> None:
        card, agent, by = event["task"], event["agent"], event["by"]
        column = event.get("column", "doing")
        if column == "todo":
            world.assigned[card] = agent or ""
        else:
            world.assigned.pop(card, None)
        if event["type"] == "task.created" and column == "todo":
            world.say(by, f"new card: {card}")
        elif column == "doing" and agent and by in world.pets and by != agent:
            back = event.get("previous") == "review"
            world.send_on(
                by, Errand(agent, f"{card} needs another go" if back else f"{card} is yours", card=card)
            )
        elif column == "doing":
            world.say(agent, f"on it: {card}")
        elif column == "review":
            self.hand_in(world, card, agent or by)
        elif column == "done":
            self.finish(world, card, by if by in world.pets else world.lead or agent)


def _pass_through_the_door(world: World, message: Event) -> None:
    letter, sender, to, quoted = str(message["id"]), message["from"], message["to"], owner.quoted(message)
    if to in world.team:
        world.await_letter(letter, to, f"{sender}: {quoted}")
    else:
        world.send_letter_out(letter, sender, f"{to}: {quoted}")


def cards_named(message: Event) -> list[str]:
    return re.findall(r"(?:\bT|#)\d+\b", message["text"][:2000])

"""The world: a team and events go in, time passes, and the pets move."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tomville.world.geometry import Tile
from tomville.world.habits import WALKING, Surroundings, intent
from tomville.world.paths import Paths
from tomville.world.pet import Errand, Member, Pet, Sign, Walk
from tomville.world.plan import MOST_DESKS, SMALLEST_ROOM, Desk, Plan
from tomville.world.post import Letter, Post

Event = Mapping[str, Any]

_FLYING = 24.0
_VISIT_SECONDS = 1.8
_CALL_SECONDS = 2.5
_DOORWAY_SECONDS = 0.5
_MOST_LETTERS = 100


class Shape(NamedTuple):
    """What differs from one team shape to the next."""

    # The room's width and height, and how many desks are wanted. The first desk is the lead's.
    lay_out: Callable[[int, int, int], Plan]
    react: Callable[["World", Event], None]


class World:
    def __init__(
        self,
        shape: Shape,
        size: tuple[int, int],
        team: list[Member],
        *,
        sleep_after: float,
        still: bool = False,
    ) -> None:
        self.now = 0.0
        self.still = still
        self.pets: dict[str, Pet] = {}
        self.desks: dict[str, Desk] = {}
        self.post = Post()
        self.team = {member.name: member for member in team}
        # The agent that each open card is meant for, as far as events have told.
        self.assigned: dict[str, str] = {}
        self._shape = shape
        self._sleep_after = sleep_after
        self._door_free = 0.0
        self._furnish(self._plan_for(size))

    @property
    def lead(self) -> str | None:
        return next((name for name, member in self.team.items() if member.is_lead), None)

    @property
    def all_asleep(self) -> bool:
        return all(pet.asleep for pet in self.pets.values())

    def resize(self, size: tuple[int, int]) -> None:
        if (plan := self._plan_for(size)) != self.plan:
            self._furnish(plan)

    def update(self, team: list[Member]) -> None:
        """Takes the team as it is now. Call it before `hear` with the events that led there."""
        grew_or_shrank = len(team) != len(self.team)
        self.team = {member.name: member for member in team}
        plan = self._plan_for((self.plan.width, self.plan.height)) if grew_or_shrank else self.plan
        seating = self._seating(plan)
        if plan != self.plan or any(seating.get(name) != self.desks[name] for name in self.pets):
            newcomers = {name for name in seating if name not in self.pets}
            self._furnish(plan, leave_out=newcomers)
        self.desks = seating
        for name in seating:
            self._follow(self.team[name])
        self.advance(0)

    def hear(self, event: Event) -> None:
        if event["type"] == "message.state" and event["state"] == "delivered":
            self.post.deliver(str(event["id"]), self.now)
        self._shape.react(self, event)
        if event["type"] == "message.sent" and event.get("state") == "logged":
            self.post.hand_over(str(event["id"]), self.now)
        self.advance(0)

    def advance(self, seconds: float) -> None:
        """Everything happens at its own exact time, in order, however the time is sliced."""
        end = self.now + seconds
        while True:
            pet = min(self.pets.values(), key=lambda pet: pet.next_decision, default=None)
            decides = pet.next_decision if pet else math.inf
            opens, letter_id = self.post.next_to_open()
            if min(decides, opens) > end:
                break
            self.now = max(self.now, min(decides, opens))
            if pet and decides <= opens:
                self._decide(pet)
            else:
                letter = self.post.letters.pop(letter_id)
                self.say(letter.to, letter.answer)
        self.now = end

    def say(self, name: str | None, words: str, sign: Sign = "") -> None:
        if words and name in self.pets:
            self.pets[name].say(words, self.now, sign)

    def send_on(self, name: str | None, errand: Errand) -> bool:
        """Whether the pet could go. One that cannot says its words where it is."""
        pet = self.pets.get(name or "")
        has_a_goal = errand.host is None or (errand.host in self.desks and errand.host != name)
        if not (pet and has_a_goal and pet.is_free):
            self.say(name, errand.words)
            return False
        pet.interrupt(self.now)
        pet.errands.append(errand)
        return True

    def send_letter(self, letter_id: str, sender: str, to: str, words: str, answer: str = "") -> None:
        """The sender carries it. Mail from someone with no pet comes in at the door."""
        letter = Letter(to, answer)
        if not self.send_on(sender, Errand(to, words, letter=letter_id)):
            if to not in self.desks:
                return
            start = self.desks[sender].seat if sender in self.desks else self.plan.doormat
            letter.flight = self._walk(start, self.desks[to].seat, _FLYING)
            letter.lands = letter.flight.end
        self._post(letter_id, letter)

    def send_phone(self, letter_id: str, to: str, words: str) -> None:
        """It walks from the door to the desk, stays to be read, and leaves an envelope."""
        walk = self._walk(self.plan.doormat, self.desks[to].visit, WALKING)
        self._post(letter_id, Letter(to, "", walk, lands=walk.end + _CALL_SECONDS, call=words))

    def _post(self, letter_id: str, letter: Letter) -> None:
        if len(self.post.letters) >= _MOST_LETTERS:
            del self.post.letters[next(iter(self.post.letters))]
        self.post.letters[letter_id] = letter

    def _plan_for(self, size: tuple[int, int]) -> Plan:
        width, height = map(max, size, SMALLEST_ROOM)
        return self._shape.lay_out(width, height, min(len(self.team), MOST_DESKS))

    def _seating(self, plan: Plan) -> dict[str, Desk]:
        """Desks go out in the team's order. When there are too few, running agents come first."""
        desks = plan.desks[:MOST_DESKS]
        workers = [member for member in self.team.values() if member.name != self.lead]
        if len(workers) >= len(desks):
            workers.sort(key=lambda member: not member.present)
        seating = {self.lead: desks[0]} if self.lead else {}
        return seating | {member.name: desk for member, desk in zip(workers, desks[1:], strict=False)}

    def _furnish(self, plan: Plan, leave_out: set[str] | None = None) -> None:
        """Moves into a new room, with every pet already in its place."""
        self.plan, self._paths, self.desks = plan, Paths(plan), self._seating(plan)
        for letter_id in self.post.letters:
            self.post.land(letter_id, self.now)
        before, self.pets = self.pets, {}
        for name, desk in self.desks.items():
            if self.team[name].present and name not in (leave_out or ()):
                pet = self.pets[name] = Pet(self.team[name], desk.seat, self.now)
                if name in before and before[name].member.status == pet.member.status:
                    pet.status_since = before[name].status_since
                pet.place = intent(pet, self._surroundings(pet)).place
                pet.walk = Walk([pet.place], self.now, math.inf)
        self.advance(0)

    def _follow(self, member: Member) -> None:
        pet = self.pets.get(member.name)
        if pet is None:
            if member.present:
                self._let_in(member)
            return
        before, pet.member = pet.member, member
        if (before.status, before.present) == (member.status, member.present):
            return
        pet.status_since = self.now - member.seconds
        if not member.present:
            self._drop_errands(pet)
        if member.status in ("blocked", "unknown") and member.present:
            # It ends the walk that it is on, so as not to stop on top of another.
            pet.next_decision = max(self.now, pet.walk.end, pet.busy_until)
        else:
            pet.interrupt(self.now)

    def _let_in(self, member: Member) -> None:
        pet = self.pets[member.name] = Pet(member, self.plan.doormat, self.now)
        pet.place = self.desks[member.name].seat
        if not self.still:
            self._door_free = max(self._door_free, self.now) + _DOORWAY_SECONDS
            pet.busy_until = pet.next_decision = self._door_free

    def _drop_errands(self, pet: Pet) -> None:
        while pet.errands:
            self.post.land(pet.errands.popleft().letter, self.now)

    def _decide(self, pet: Pet) -> None:
        pet.asleep = False
        if not pet.member.present:
            if not self._go(pet, self.plan.doormat):
                del self.pets[pet.member.name]
        elif pet.errands:
            self._run_errand(pet, pet.errands[0])
        else:
            wanted = intent(pet, self._surroundings(pet))
            pet.place = wanted.place
            if not self._go(pet, wanted.place, wanted.speed):
                pet.asleep, pet.next_decision = wanted.sleeps, wanted.until

    def _run_errand(self, pet: Pet, errand: Errand) -> None:
        desk = self.desks.get(errand.host or "")
        if not self._go(pet, desk.visit if desk else self.plan.doormat):
            pet.errands.popleft()
            pet.say(errand.words, self.now)
            self.post.land(errand.letter, self.now)
            pet.busy_until = pet.next_decision = self.now + _VISIT_SECONDS

    def _go(self, pet: Pet, goal: Tile, speed: float = WALKING) -> bool:
        """Sets off, unless it is there already."""
        if pet.tile == goal:
            return False
        pet.walk = self._walk(pet.tile, goal, speed)
        pet.next_decision = pet.walk.end
        return True

    def _walk(self, start: Tile, goal: Tile, speed: float) -> Walk:
        return Walk(self._paths.between(start, goal), self.now, math.inf if self.still else speed)

    def _surroundings(self, pet: Pet) -> Surroundings:
        taken = {other.place for other in self.pets.values() if other is not pet}
        seat = self.desks[pet.member.name].seat
        return Surroundings(self.plan, seat, taken, self.now, self._sleep_after, not self.still)

"""The world: a team and events go in, time passes, and the pets move."""

import math
from collections import deque
from collections.abc import Container, Mapping
from typing import TYPE_CHECKING, Any

from tomville.world.geometry import SMALL_PET, PetSize, Tile
from tomville.world.habits import WALKING, Surroundings, intent
from tomville.world.layout import Needs, lay_out
from tomville.world.paths import Paths
from tomville.world.pet import Board, Errand, Member, Pet, Sign, Walk
from tomville.world.plan import SMALLEST_ROOM, Desk, Plan
from tomville.world.post import Letter, Post

if TYPE_CHECKING:
    from tomville.world.shapes.shape import Shape

Event = Mapping[str, Any]

_FLYING = 24.0
_SLIDING = 16.0
_VISIT_SECONDS = 1.8
_CALL_SECONDS = 2.5
_DOORWAY_SECONDS = 0.5
_MOST_LETTERS = 100
_MOST_PAGES = 8
_EMPTY_BOARD = Board()


class World:
    def __init__(
        self,
        shape: "Shape",
        size: tuple[int, int],
        team: list[Member],
        board: Board = _EMPTY_BOARD,
        *,
        sleep_after: float,
        still: bool = False,
        pet_sizes: tuple[PetSize, ...] = (SMALL_PET,),
        now: float = 0,
    ) -> None:
        """The room is laid out for the first of `pet_sizes` that it can hold."""
        self.now = now
        self.still = still
        self.pets: dict[str, Pet] = {}
        self.desks: dict[str, Desk] = {}
        self.post = Post()
        # On their way to the doc shelf, or there already.
        self.pages: deque[Walk] = deque(maxlen=_MOST_PAGES)
        self.team = {member.name: member for member in team}
        # The agent that each open card is meant for, as far as events have told.
        self.assigned: dict[str, str] = {}
        self.board = board
        self.shape = shape
        self._sleep_after = sleep_after
        self._door_free = 0.0
        self._needs = self._needs_now(size, pet_sizes)
        self._furnish(lay_out(shape, self._needs))
        shape.follow(self)

    @property
    def lead(self) -> str | None:
        return next((name for name, member in self.team.items() if member.role == "lead"), None)

    @property
    def all_asleep(self) -> bool:
        return all(pet.asleep for pet in self.pets.values())

    def visit(self, name: str) -> Tile:
        """Where a pet stands to talk to this agent."""
        return self._paths.beside(self.desks[name].seat)

    def resize(self, size: tuple[int, int]) -> None:
        if (plan := self._plan_for(size, self._needs.pet_sizes)) != self.plan:
            self._furnish(plan)
            self.shape.follow(self)

    def update(
        self, team: list[Member], board: Board | None = None, pet_sizes: tuple[PetSize, ...] = ()
    ) -> None:
        """Takes things as they are now. Call it before `hear` with the events that led there."""
        self.team = {member.name: member for member in team}
        self.board = board or self.board
        plan = self._plan_for(self._needs.size, pet_sizes or self._needs.pet_sizes)
        seating = self._seating(plan)
        if plan != self.plan or any(seating.get(name) != self.desks[name] for name in self.pets):
            newcomers = {name for name in seating if name not in self.pets}
            self._furnish(plan, leave_out=newcomers)
        self.desks = seating
        for name in seating:
            self._follow(self.team[name])
        self.shape.follow(self)
        self.advance(0)

    def hear(self, event: Event) -> None:
        if event["type"] == "message.state" and event["state"] == "delivered":
            self.post.deliver(str(event["id"]), self.now)
        elif event["type"] == "message.state" and event["state"] == "returned":
            self.post.letters.pop(str(event["id"]), None)
        elif event["type"] == "doc.changed":
            self._shelve_page(event["by"])
        self.shape.react(self, event)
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
        last = pet.errands[-1] if pet.errands else None
        if last and last.card and last.host == errand.host and not (last.letter or errand.card):
            # The message that goes with a card needs no walk of its own.
            pet.errands[-1] = last._replace(letter=errand.letter)
            return True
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

    def send_letter_out(self, letter_id: str, sender: str, words: str) -> None:
        """To another room. If the sender cannot carry it to the door, it flies there."""
        if not self.send_on(sender, Errand(None, words, letter=letter_id)) and sender in self.desks:
            flight = self._walk(self.desks[sender].seat, self.plan.doormat, _FLYING)
            self._post(letter_id, Letter("", "", flight, lands=flight.end, delivered=self.now, lies=0))

    def is_taking_out(self, letter_id: str) -> bool:
        letter = self.post.letters.get(letter_id)
        errands = (errand for pet in self.pets.values() for errand in pet.errands)
        return bool(letter and not letter.to) or any(errand.letter == letter_id for errand in errands)

    def await_letter(self, letter_id: str, to: str, answer: str) -> None:
        """From another room. It is not seen until it is let in."""
        self._post(letter_id, Letter(to, answer, is_awaited=True))

    def let_letter_in(self, letter_id: str) -> None:
        letter = self.post.letters[letter_id]
        letter.is_awaited, letter.lands = False, self.now
        if letter.to in self.desks:
            letter.flight = self._walk(self.plan.doormat, self.desks[letter.to].seat, _FLYING)
            letter.lands = letter.flight.end

    def send_phone(self, letter_id: str, to: str, words: str) -> None:
        """It walks from the door to the desk, stays to be read, and leaves an envelope."""
        walk = self._walk(self.plan.doormat, self.visit(to), WALKING)
        self._post(letter_id, Letter(to, "", walk, lands=walk.end + _CALL_SECONDS, call=words))

    def _shelve_page(self, writer: str) -> None:
        """It slides in a straight line, over whatever is in the way."""
        x, y = self.desks[writer].seat if writer in self.desks else self.plan.doormat
        to_x, to_y = self.plan.shelf.area.middle
        steps = max(1, round(math.dist((x, y), (to_x, to_y))))
        line = [
            (round(x + (to_x - x) * at / steps), round(y + (to_y - y) * at / steps))
            for at in range(steps + 1)
        ]
        self.pages.append(Walk(line, self.now, math.inf if self.still else _SLIDING))

    def _post(self, letter_id: str, letter: Letter) -> None:
        if len(self.post.letters) >= _MOST_LETTERS:
            del self.post.letters[next(iter(self.post.letters))]
        self.post.letters[letter_id] = letter

    def _needs_now(self, size: tuple[int, int], pet_sizes: tuple[PetSize, ...]) -> Needs:
        width, height = map(max, size, SMALLEST_ROOM)
        parties = self.shape.parties(list(self.team.values()))
        lodgers = self.team.keys() - {name for party in parties for name in party}
        return Needs((width, height), len(parties), len(lodgers), pet_sizes)

    def _plan_for(self, size: tuple[int, int], pet_sizes: tuple[PetSize, ...]) -> Plan:
        before, self._needs = self._needs, self._needs_now(size, pet_sizes)
        return self.plan if self._needs == before else lay_out(self.shape, self._needs)

    def _seating(self, plan: Plan) -> dict[str, Desk]:
        """Desks go out in the shape's order. When there are too few, running agents come first."""
        parties = self.shape.parties(list(self.team.values()))
        with_a_desk = {name for party in parties for name in party}
        running = {name for name, member in self.team.items() if member.present or name == self.lead}
        room_for = len(plan.desks) // self.shape.party_size
        # A nameless place is kept free, for a lead who is not there.
        chosen = sorted(parties, key=lambda party: any(party) and running.isdisjoint(party))[:room_for]
        names = [name for party in parties if party in chosen for name in party]
        lodgers = [name for name in self.team if name not in with_a_desk]
        if len(lodgers) > len(plan.perches):
            lodgers.sort(key=lambda name: name not in running)
        seats = [*zip(names, plan.desks, strict=False), *zip(lodgers, plan.perches, strict=False)]
        return {name: desk for name, desk in seats if name}

    def _furnish(self, plan: Plan, leave_out: Container[str] = ()) -> None:
        """Moves into a new room, with every pet already in its place."""
        self.plan, self._paths, self.desks = plan, Paths(plan), self._seating(plan)
        for letter_id in self.post.letters:
            self.post.land(letter_id, self.now)
        self.pages.clear()
        before, self.pets = self.pets, {}
        for name, desk in self.desks.items():
            if self.team[name].present and name not in leave_out:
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
        goal = self.visit(errand.host) if errand.host in self.desks else errand.spot or self.plan.doormat
        if not self._go(pet, goal):
            pet.errands.popleft()
            pet.say(errand.words, self.now)
            self.post.land(errand.letter, self.now)
            pet.busy_until = pet.next_decision = self.now + _VISIT_SECONDS

    def _go(self, pet: Pet, goal: Tile, speed: float = WALKING) -> bool:
        """Sets off, unless it is there already."""
        if pet.tile == goal:
            return False
        pet.walk = self._walk(pet.tile, goal, speed, self.desks[pet.member.name].seat)
        pet.next_decision = pet.walk.end
        return True

    def _walk(self, start: Tile, goal: Tile, speed: float, own_seat: Tile | None = None) -> Walk:
        return Walk(self._paths.between(start, goal, own_seat), self.now, math.inf if self.still else speed)

    def _surroundings(self, pet: Pet) -> Surroundings:
        taken = {other.place for other in self.pets.values() if other is not pet}
        seat = self.desks[pet.member.name].seat
        return Surroundings(self.plan, seat, taken, self.now, self._sleep_after, not self.still)

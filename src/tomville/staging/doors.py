"""Which room hears an event, and the envelopes that go from one room's door to another's."""

from collections.abc import Iterable, Iterator, Mapping

from tomville.staging.look import Record
from tomville.staging.retelling import completed, retold
from tomville.staging.rooms import HERE, Room
from tomville.world.world import World


def heard_in(machine: str, events: Iterable[Record], rooms: Mapping[str, Room]) -> Iterator[Record]:
    """Mail between two machines is in this ville's journal, and is heard in both rooms."""
    for event in map(completed, events):
        if event["type"] == "machine.event":
            if event["machine"] == machine:
                yield retold(event)
        elif event["type"].startswith("message."):
            ends = {event[end].partition("@")[2] for end in ("from", "to")} & rooms.keys()
            if machine == HERE or machine in ends:
                yield {**event, "crosses": True} if ends - {HERE} else event
        elif machine == HERE:
            yield event


def let_letters_in(worlds: Mapping[str, World], rooms: Mapping[str, Room]) -> bool:
    """Each that has left the room it comes from, once its link is up. Whether there was one."""
    due = [
        (world, letter)
        for machine, world in worlds.items()
        for letter in world.post.awaited()
        if not (rooms[machine].is_cut_off or any(other.is_taking_out(letter) for other in worlds.values()))
    ]
    for world, letter in due:
        world.let_letter_in(letter)
    return bool(due)

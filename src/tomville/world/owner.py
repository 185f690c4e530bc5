"""The owner has no pet: their phone comes in at the door, and their decisions show over the agent."""

from tomville.base.text import one_line
from tomville.world.pet import Sign
from tomville.world.world import Event, World

_QUOTED_CHARACTERS = 36

DECISIONS: dict[str, Sign] = {"allowed": "tick", "answered": "tick", "denied": "cross", "timed_out": "cross"}


def acts_out(world: World, event: Event) -> bool:
    """Whether the event was one of these, which look the same in every team shape."""
    match event:
        case {"type": "request.settled", "agent": agent, "state": state} if state in DECISIONS:
            world.say(agent, state.replace("_", " "), DECISIONS[state])
        case {"type": "message.sent", "via": "telegram", "from": sender, "to": to} if to in world.desks:
            world.send_phone(str(event["id"]), to, f"{sender}: {quoted(event)}")
        case {"type": "message.sent", "via": "reply", "from": sender, "to": to}:
            world.say(sender, f"→ {to}: {quoted(event)}", "phone")
        case _:
            return False
    return True


def quoted(message: Event) -> str:
    return one_line(message["text"][:400], _QUOTED_CHARACTERS)

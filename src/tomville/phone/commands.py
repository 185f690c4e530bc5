"""What the owner types in the chat."""

import re
from collections.abc import Callable
from itertools import count
from typing import Any

from tomville.actions import registry
from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.agents import roster
from tomville.apps.messages import addresses
from tomville.apps.telegram import routing, switches
from tomville.base.errors import Problem
from tomville.phone import docs, drafts, words
from tomville.phone.memory import Note

_COMMAND = re.compile(r"/([A-Za-z0-9_-]+)(@[\w-]+)?(?:\s+(.*))?", re.DOTALL)
_MOST_IN_MENU = 100
_MOST_LETTERS = 10


def split(ctx: Context, text: str) -> tuple[str, str] | None:
    """A command's word and the rest. A path such as /etc/hosts is no command."""
    if not (found := _COMMAND.fullmatch(text)):
        return None
    # Telegram itself may add the bot's name, which always ends in "bot". Any other is a machine's.
    place = (found[2] or "").lower()
    is_bot = place.endswith("bot") and place[1:] not in ctx.settings.machines
    return found[1].lower() + ("" if is_bot else place), found[3] or ""


def obey(ctx: Context, word: str, rest: str) -> list[Note]:
    if word == "start":
        return _help(ctx, rest)
    if word in _OWN:
        return _OWN[word][1](ctx, rest)
    agents = _agents_by_command(ctx)
    agent = word if word in agents.values() else agents.get(word)
    if not agent:
        return words.say(f"There is no /{word}, so nothing was sent. /help lists the commands.")
    # Telegram's menu sends a command at once, before anything can be typed after it.
    return send(ctx, agent, rest) if rest else words.say(f"Reply to this to write to {agent}.", agent=agent)


def send_plain(ctx: Context, text: str) -> list[Note]:
    if recipient := routing.recipient_of_plain_text(ctx):
        return send(ctx, recipient, text)
    choices = " ".join(f"/{command}" for command in _agents_by_command(ctx))
    return words.say(f"To whom? Send it again after one of: {choices}" if choices else "Nobody is here yet.")


def send(ctx: Context, agent: str, text: str) -> list[Note]:
    check_not_paused(ctx)
    message = perform(ctx, "send", target=agent, text=text)
    why = f": {message['reason']}" if message["reason"] else ""
    return words.say(f"→ {message['to']} · {message['state']}{why}", agent=message["to"])


def check_not_paused(ctx: Context) -> None:
    if switches.current(ctx)["paused"]:
        raise Problem("paused", "The bot is paused, so that did nothing. Send /resume, then try again.")


def menu(ctx: Context) -> list[dict[str, str]]:
    own = [(word, meaning) for word, (meaning, _) in _OWN.items()]
    agents = [(word, f"Write to {name}") for word, name in _agents_by_command(ctx).items()]
    return [{"command": word, "description": meaning} for word, meaning in own + agents][:_MOST_IN_MENU]


def _agents_by_command(ctx: Context) -> dict[str, str]:
    """A command has no hyphen and no @, and may be taken already."""
    found: dict[str, str] = {}
    names = [agent["name"] for agent in roster.team(ctx) if _COMMAND.fullmatch(f"/{agent['name']}")]
    for name in [*sorted(names, key=lambda name: "-" in name), *addresses.far_agents(ctx)]:
        plain = re.sub("[-@]", "_", name.lower())[:32]
        spellings = (plain if number == 1 else f"{plain[:29]}_{number}" for number in count(1))
        found[next(word for word in spellings if word not in (*found, *_OWN, "start"))] = name
    return found


def _help(ctx: Context, _: str) -> list[Note]:
    recipient = routing.recipient_of_plain_text(ctx)
    lines = [f"Plain text goes to {recipient}."] * bool(recipient)
    lines += ["Reply to an agent's message to write to that agent.", ""]
    lines += [f"/{entry['command']} · {entry['description']}" for entry in menu(ctx)]
    return words.notes(ctx.settings["name"] or ctx.ville.root.name, [("\n".join(lines), "")])


def _mode(ctx: Context, rest: str) -> list[Note]:
    given = rest.lower().split()
    if machine := next((word for word in given if word in ctx.settings.machines), None):
        # Typed words are obeyed under the store's lock, which must not wait for a machine.
        advice = words.say("Tap to choose a machine's mode.") if len(given) > 1 else []
        return advice + words.ladder(perform(ctx, "mode", machine=machine))
    return words.ladder(perform(ctx, "mode", mode=" ".join(given) or None))


def _recap(ctx: Context, _: str) -> list[Note]:
    return words.notes("Recap", [(registry.find("recap").text(perform(ctx, "recap")), "")])


def _inbox(ctx: Context, _: str) -> list[Note]:
    unread = perform(ctx, "inbox", peek=True, limit=_MOST_LETTERS)
    letters = [words.letter(each, is_answer=True) for each in unread if each["to"] == ctx.owner]
    return [note for letter in letters for note in letter] or words.say("No unread messages.")


def _mute(ctx: Context, rest: str) -> list[Note]:
    state = rest.strip().lower() or ("off" if switches.current(ctx)["muted"] else "on")
    if perform(ctx, "telegram mute", state=state)["muted"]:
        return words.say("Muted: no pings, and the rest comes without a sound. /mute again ends that.")
    return words.say("No longer muted.")


def _switch(action: str, said: str) -> Callable[[Context, str], list[Note]]:
    def flip(ctx: Context, _: str) -> list[Note]:
        perform(ctx, action)
        return words.say(said)

    return flip


def _view(draw: Callable[[dict[str, Any]], list[Note]]) -> Callable[[Context, str], list[Note]]:
    return lambda ctx, _: draw(perform(ctx, "status"))


_OWN: dict[str, tuple[str, Callable[[Context, str], list[Note]]]] = {
    "status": ("The team", _view(words.status)),
    "board": ("The open cards", _view(words.board)),
    "pending": ("What needs you", _view(words.pending)),
    "inbox": ("Your unread messages", _inbox),
    "recap": ("What happened since you last looked", _recap),
    "doc": ("Read or watch a shared doc", docs.obey),
    "draft": ("A mail that waits for you", drafts.obey),
    "mode": ("Which requests can be answered from here", _mode),
    "mute": ("Pings off, or on again", _mute),
    "pause": (
        "Stop forwarding, pings and answers",
        _switch("telegram pause", "Paused: nothing goes either way until /resume."),
    ),
    "resume": ("End the pause", _switch("telegram resume", "Resumed.")),
    "help": ("These commands", _help),
}

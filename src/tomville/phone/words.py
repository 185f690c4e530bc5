"""The bot's own messages."""

from typing import Any

from tomville.apps.messages.mailbox import Message
from tomville.art.pets import portrait
from tomville.base import clock
from tomville.base.text import counted, one_line
from tomville.phone import markdown, pages
from tomville.phone.memory import Note
from tomville.phone.pages import Span

_MOST_LINES = 15
_NEED_MARKS = {
    "request": "✋",
    "blocked": "✋",
    "crashed": "💥",
    "undelivered": "📭",
    "message": "💬",
    "draft": "✉️",
    "help": "🌐",
    "elsewhere": "🖥",
}
_MOVES = {"review": ("👀", "is ready for review"), "done": ("✅", "is done")}


def notes(heading: str, body: list[Span], rest: str = "", **how: Any) -> list[Note]:
    """`rest` says where to read on, should it be too long. `how` is any of a Note's fields."""
    cut = pages.abridged(pages.compose(heading, body), rest)
    return [Note(page, continues=page is not cut[0], **how) for page in cut]


def say(text: str, **how: Any) -> list[Note]:
    return notes("", [(text[: pages.MOST_CHARACTERS], "")], **how)


def letter(message: Message, *, is_answer: bool) -> list[Note]:
    sender, rest = one_line(str(message["from"]), 40), f"`tmv inbox {message['id']}` has it all."
    text = str(message["text"])
    cut = notes(f"💬 {sender}", markdown.styled(text), rest, is_answer=is_answer, agent=sender)
    is_whole = len(cut) < pages.MOST_PAGES and len(text) <= pages.MOST_CHARACTERS
    return [note._replace(letter=message["id"] if is_whole else "") for note in cut]


def mention(message: Message) -> list[Note]:
    """For a sender who may not write to the phone. It is in Needs you all the same."""
    sender = one_line(str(message["from"]), 40)
    gist = one_line(pages.safe(str(message["text"])[:2000]), 200)
    return say(f"💬 {sender} wrote to you: {gist}\n/inbox shows it whole.", is_answer=False, agent=sender)


def need_line(need: dict[str, Any]) -> str:
    verb = {"request": "asks: ", "message": "wrote: "}.get(need["kind"], "")
    return f"{_NEED_MARKS.get(need['kind'], '•')} {need['agent']} {verb}{one_line(need['text'], 200)}"


def move_line(card: dict[str, Any]) -> str:
    mark, what = _MOVES[card["column"]]
    return f"{mark} {card['id']} {what}: {_title(card)}"


def status(snapshot: dict[str, Any]) -> list[Note]:
    body = _team(snapshot["agents"], None, snapshot["cards"])
    for machine in snapshot["machines"]:
        link = machine["state"] + f" for {clock.age(machine['since'])}" * (machine["state"] == "lost")
        body += [("\n", ""), (f"{machine['name']} · {link} · mode {machine['mode']}", "italic"), ("\n", "")]
        body += _team(snapshot["agents"], machine["name"], machine["cards"])
    lines = [" · ".join(f"{column.title()} {size}" for column, size in snapshot["columns"].items())]
    if waiting := len(snapshot["needs_you"]):
        lines.append(f"{counted(waiting, 'thing')} waiting for you: /pending")
    lines += [f"⚠️ {error}" for error in snapshot["errors"]]
    return notes(f"{snapshot['name']} · mode {snapshot['mode']}", [*body, ("\n" + "\n".join(lines), "")])


def _team(agents: list[dict[str, Any]], machine: str | None, cards: list[dict[str, Any]]) -> list[Span]:
    titles = {card["id"]: one_line(card["title"], 60) for card in cards}
    body: list[Span] = []
    for agent in (agent for agent in agents if agent["machine"] == machine):
        state = agent["status"] if agent["presence"] == "running" else agent["presence"]
        age = f" {clock.age(agent['since'])}" if agent["since"] else ""
        task = f"\n      {agent['task']} {titles[agent['task']]}" if agent["task"] in titles else ""
        body += [(f"{portrait(agent['sprite'])} ", ""), (agent["name"], "bold")]
        body.append((f" · {agent['role']} · {state}{age}{task}\n", ""))
    return body


def board(snapshot: dict[str, Any]) -> list[Note]:
    body: list[Span] = []
    for column, size in snapshot["columns"].items():
        cards = [card for card in snapshot["cards"] if card["column"] == column][:_MOST_LINES]
        lines = [f"\n{card['id']} {_title(card)}" for card in cards]
        lines += [f"\nand {size - len(cards)} more"] * (0 < len(cards) < size)
        body += [("\n", ""), (f"{column.title()} {size}", "bold"), ("".join(lines) + "\n", "")]
    return notes(f"{snapshot['name']} · board", body)


def pending(snapshot: dict[str, Any]) -> list[Note]:
    lines = [f"{need_line(need)} ({clock.age(need['since'])})" for need in snapshot["needs_you"]]
    return notes("Needs you", [(listed(lines), "")]) if lines else say("Nothing needs you.")


def listed(lines: list[str]) -> str:
    more = [f"and {len(lines) - _MOST_LINES} more"] * (len(lines) > _MOST_LINES)
    return "\n".join(lines[:_MOST_LINES] + more)


def ladder(report: dict[str, Any], replaces: int = 0) -> list[Note]:
    body: list[Span] = []
    buttons, machine = [], report["machine"] or ""
    for rung in report["rungs"]:
        name = f"{'●' if rung['current'] else '○'} {rung['name']}"
        body += [("\n", ""), (name, "bold"), (f"\n{rung['meaning']}\n", "")]
        buttons.append((name, f"mode {rung['name']} {machine}".strip()))
    body += [("\n", ""), (report["notice"], "bold")]
    body += [
        (f"\nOn {each['name']} it is {each['mode']}: /mode {each['name']}", "") for each in report["machines"]
    ]
    heading = "Mode" + f" on {machine}" * bool(machine)
    return notes(f"{heading}: {report['mode']}", body, buttons=[buttons], replaces=replaces)


def offer_of_full(mode: str) -> list[Note]:
    text = f"Approvals from the phone are on, but the mode {mode} holds no request for you to answer here."
    return say(text, buttons=[[("Change to full", "mode full")]])


def _title(card: dict[str, Any]) -> str:
    return one_line(pages.safe(card["title"]), 100) + (f" ({card['agent']})" if card["agent"] else "")

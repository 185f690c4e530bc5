"""Changes an issue that another ville may be changing in the same moment.

GitHub has no conditional write. So labels are added and removed one by one, which overwrites nobody's, and
the agent's goes first: of two claims, both labels are then on the issue, and its events say which is older.
"""

from urllib.parse import quote

from tomville.apps.board import fetching
from tomville.apps.board.links import Links
from tomville.boards.github import issues
from tomville.boards.github.api import GitHub, Refused
from tomville.boards.github.issues import Item
from tomville.boards.words import Fields

_ALREADY_OFF = "Label does not exist"


def update(links: Links, github: GitHub, number: int, issue: Item, changes: Fields) -> None:
    before = links.of(number)["base"]
    if not changes.get("agent") or _claim_is_alone(links, github, number, issue, changes["agent"]):
        _write(links, github, number, issue, changes)
    if not (fresh := fetching.read_afresh(links, github, number)):
        return
    withdraw(links, github, number, fresh)
    left = links.to_send(number)
    # Text that GitHub keeps in a form of its own would go round for ever.
    if left.keys() & issues.LABELLED or (left and links.of(number)["base"] != before):
        links.store.run("UPDATE tasks SET unsent = unsent + 1 WHERE number = ?", number)


def withdraw(links: Links, github: GitHub, number: int, issue: Item) -> None:
    """Takes off the label of a claim that did not stand. Any other second label is a person's, and stays."""
    link = links.of(number)
    if not (offered := link["offered"]):
        return
    if offered != link["label"]:
        if links.holder_of(offered) == links.ours(number)["agent"]:
            return
        _remove(
            github, issue, [name for name in issues.label_names(issue) if issues.agent_in(name) == offered]
        )
    links.save(number, offered=None)


def _claim_is_alone(links: Links, github: GitHub, number: int, issue: Item, holder: str) -> bool:
    label = links.label_of(holder)
    with links.store.transaction():
        links.save(number, offered=label, sent={"agent": holder})
    added, removed = issues.label_changes({"agent": label}, issue)
    now = [each["name"] for each in _add(github, issue, added)]
    _remove(github, issue, removed)
    return {issues.agent_in(name) for name in now if name not in removed} <= {label, ""}


def _write(links: Links, github: GitHub, number: int, issue: Item, changes: Fields) -> None:
    """In an order such that no step shows a card that is ready for anyone to take before it is."""
    links.save(number, sent=changes)
    request = issues.request_for(changes, links.of(number)["mark"], issue)
    request.pop("labels", None)
    closes = request.get("state") == "closed"
    if closes:
        github.send("PATCH", f"/issues/{issue['number']}", request)
    added, removed = issues.label_changes({name: changes[name] for name in changes.keys() - {"agent"}}, issue)
    if added:
        _add(github, issue, added)
    _remove(github, issue, removed)
    if "agent" in changes and not changes["agent"]:
        # The label that counts goes last, or else the next would count for a moment.
        counted = links.of(number)["label"]
        released = issues.label_changes({"agent": None}, issue)[1]
        _remove(github, issue, sorted(released, key=lambda name: issues.agent_in(name) == counted))
    if request and not closes:
        github.send("PATCH", f"/issues/{issue['number']}", request)


def _add(github: GitHub, issue: Item, names: list[str]) -> list[Item]:
    """Returns all the labels that the issue has now."""
    return list(github.send("POST", f"/issues/{issue['number']}/labels", {"labels": names}))


def _remove(github: GitHub, issue: Item, names: list[str]) -> None:
    for name in names:
        try:
            github.send("DELETE", f"/issues/{issue['number']}/labels/{quote(name, safe='')}")
        except Refused as refusal:
            if _ALREADY_OFF not in refusal.message:
                raise

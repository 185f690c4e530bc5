"""Sends the store's changes to GitHub, each once: what is about to go is recorded before it goes."""

import json

from tomville.actions import callers
from tomville.apps.board import fetching, labels, relabelling
from tomville.apps.board.links import Links
from tomville.apps.tasks import board
from tomville.base import clock
from tomville.boards.github import issues
from tomville.boards.github.api import TIMEOUT_SECONDS, GitHub, Limited, Refused
from tomville.store.database import Store

_HAS_ISSUE = "EXISTS (SELECT 1 FROM task_links WHERE mirror = ? AND task = number AND key IS NOT NULL)"
_UNSENT_NOTES = "SELECT * FROM task_notes WHERE task = ? AND comment IS NULL ORDER BY id"
# Then the keeper can stop, or check for news.
_TASKS_A_ROUND = 200


def queued(store: Store, mirror: str, count: int = -1) -> list[int]:
    """The tasks with something to send, oldest first."""
    query = f"SELECT number FROM tasks WHERE unsent > 0 AND (publish OR {_HAS_ISSUE}) ORDER BY number LIMIT ?"
    return [row["number"] for row in store.rows(query, mirror, count)]


def unpublished(store: Store, mirror: str) -> list[int]:
    """The open tasks that stay on this machine until `tmv board publish`."""
    query = f"""SELECT number FROM tasks WHERE "column" != 'done' AND NOT publish AND NOT {_HAS_ISSUE}"""
    return [row["number"] for row in store.rows(query, mirror)]


def send_queued(links: Links, github: GitHub) -> None:
    """Call it after `fetch_issues`, which finds the issues whose making was never heard back from."""
    for number in queued(links.store, links.mirror, _TASKS_A_ROUND):
        task, link = board.numbered(links.store, number), links.find("task", number)
        if link and not link["key"] and clock.since(link["attempted"]) < TIMEOUT_SECONDS:
            # The last attempt may yet turn up.
            continue
        try:
            problem = _send(links, github, number)
        except Refused as refusal:
            problem = f"GitHub refused {task['id']}: {refusal.message}. `tmv board check` tries again."
        with links.store.transaction():
            if links.find("task", number):
                links.save(number, problem=problem)
            links.store.run(
                "UPDATE tasks SET unsent = max(0, unsent - ?) WHERE number = ?", task["unsent"], number
            )


def _send(links: Links, github: GitHub, number: int) -> str | None:
    if not (link := links.find("task", number)) or not link["key"]:
        _create(links, github, number)
    if not (links.to_send(number) or links.of(number)["offered"] or links.store.row(_UNSENT_NOTES, number)):
        return None
    if not (issue := fetching.read_afresh(links, github, number)):
        return None
    problem = _update(links, github, number, issue)
    if links.find("task", number):
        _send_notes(links, github, number, issue)
    return problem


def _send_notes(links: Links, github: GitHub, number: int, issue: issues.Item) -> None:
    if any(note["mark"] for note in links.store.rows(_UNSENT_NOTES, number)):
        fetching.fetch_comments(links, github, number)
    for note in links.store.rows(_UNSENT_NOTES, number):
        mark = note["mark"] or issues.new_mark(links.signatures.tag)
        links.store.update("task_notes", "id", note["id"], mark=mark)
        comment = issues.comment_for(note["author"], note["text"], mark)
        posted = github.send("POST", f"/issues/{issue['number']}/comments", comment)
        links.store.update("task_notes", "id", note["id"], comment=posted["id"])


def _create(links: Links, github: GitHub, number: int) -> None:
    link, fields = links.find("task", number), links.ours(number)
    mark = (link and link["mark"]) or issues.new_mark(links.signatures.tag)
    # An issue is born open, and closed afterwards.
    fields |= {"column": "todo"} if fields["column"] == "done" else {}
    _sign(links, github, fields["agent"], is_claim=True)
    with links.store.transaction():
        links.save(number, base=fields, mark=mark, attempted=clock.now())
    try:
        issue = github.send("POST", "/issues", issues.request_for(links.as_labelled(fields), mark))
    except (Refused, Limited):
        links.save(number, attempted=0)
        raise
    with links.store.transaction():
        links.adopt(number, issue)
        links.save(number, sent=fields)
        links.merge(number, issue, answers_us=True)


def _update(links: Links, github: GitHub, number: int, issue: issues.Item) -> str | None:
    relabelling.withdraw(links, github, number, issue)
    with links.store.transaction(writes=False):
        changes, holder, link = links.to_send(number), links.ours(number)["agent"], links.of(number)
    if changes.keys() & {"agent", "column"} and _sign(links, github, holder, is_claim="agent" in changes):
        fresh = fetching.read_afresh(links, github, number)
        return _update(links, github, number, fresh) if fresh else None
    if changes and links.signatures.is_shared:
        relabelling.update(links, github, number, issue, changes)
        return None
    links.save(number, sent=changes)
    if not changes:
        return None
    answer = github.send(
        "PATCH",
        f"/issues/{issue['number']}",
        issues.request_for(links.as_labelled(changes), link["mark"], issue),
    )
    with links.store.transaction():
        links.merge(number, answer, answers_us=True)
    kept = json.loads(links.of(number)["base"])
    if any(kept[name] != value for name, value in changes.items() if name in issues.LABELLED):
        return f"GitHub dropped the labels of #{issue['number']}: gh's account needs write access."
    return None


def _sign(links: Links, github: GitHub, holder: str | None, *, is_claim: bool) -> bool:
    """Whether that brought news of the labels. A claim always looks, in case another ville has come."""
    if not holder or holder not in (links.ctx.owner, *callers.members(links.ctx)):
        return False
    if not is_claim and links.label_of(holder) in links.signatures.signers:
        return False
    return links.learn(labels.sign(github, links.signatures.tag, holder))

"""Brings GitHub's changes into the store."""

from tomville.apps.board import labels
from tomville.apps.board.links import ACTOR, EARLIEST, HISTORY, Links
from tomville.apps.tasks import board, changes, villes
from tomville.base import clock, limits
from tomville.boards.github import holders, issues
from tomville.boards.github.api import PAGE, GitHub, Refused
from tomville.boards.github.issues import Item
from tomville.store import journal

# The latest first, so that any change shows on the first page and alters its ETag.
_LATEST = f"/issues?state=all&sort=updated&direction=desc&per_page={PAGE}"
_OPEN = f"/issues?state=open&sort=created&direction=asc&per_page={PAGE}"
# `since` stays put until the answer is this long, because another `since` has another ETag.
_LONGEST_ANSWER = PAGE // 2
_OVERLAP_SECONDS = 60
_BEFORE_GITHUB = "2008-01-01T00:00:00Z"
# So that a first read of many issues leaves some of the rate limit to everything else.
_COMMENTED_ISSUES_A_CHECK = 20
# A long transaction would keep the agents' commands waiting.
_ISSUES_A_TRANSACTION = 200


def fetch_issues(links: Links, github: GitHub) -> None:
    """One conditional request, if nothing has changed."""
    mirror = links.store.rows("SELECT * FROM mirrors WHERE name = ?", links.mirror)[0]
    since, etag = mirror["since"] or _fetch_history(links, github), mirror["version"]
    while True:
        path = f"{_LATEST}&since={clock.stamp(clock.seconds_of(since))}"
        reply = github.get(path, etag)
        if reply.status == 304:
            return
        changed = list(github.every(path, reply))
        _take_in(links, github, [_confirmed(links, github, item) for item in changed], is_history=False)
        links.store.update("mirrors", "name", links.mirror, since=since, version=reply.etag)
        if len(changed) < _LONGEST_ANSWER or _just_before(changed) <= since:
            return
        since, etag = _just_before(changed), ""


def read_afresh(links: Links, github: GitHub, number: int) -> Item | None:
    """Labels are replaced as a whole, and the store's word is not enough to go and change a pull request."""
    key = int(links.of(number)["key"])
    if not (found := github.issue(key)):
        with links.store.transaction():
            links.forget(number, f"The issue #{key} was deleted, or moved to another repository.")
        return None
    [issue] = with_holders(links, github, [found])
    with links.store.transaction():
        links.merge(number, issue)
    return issue


def with_holders(links: Links, github: GitHub, items: list[Item]) -> list[Item]:
    """Finds out whose each issue is. That takes a request only for a new signature or a contested card."""
    if not all(links.signatures.agree_with(issue["labels"]) for issue in items):
        links.learn(holders.signers_of(labels.listed(github)))
    return [_with_earliest(github, issue) for issue in items] if links.signatures.is_shared else items


def _with_earliest(github: GitHub, issue: Item) -> Item:
    if len(agents := issues.agents_of(issue)) < 2:
        return issue
    try:
        events = list(github.every_again(f"/issues/{issue['number']}/events?per_page={PAGE}"))
    except Refused:
        # The issue has gone since it was listed.
        return issue
    return issue | {EARLIEST: holders.earliest(agents, events)}


def fetch_due_comments(links: Links, github: GitHub) -> None:
    query = """SELECT task FROM task_links WHERE mirror = ? AND comments_due AND key IS NOT NULL
        ORDER BY updated DESC LIMIT ?"""
    for (number,) in links.store.rows(query, links.mirror, _COMMENTED_ISSUES_A_CHECK):
        try:
            fetch_comments(links, github, number)
        except Refused:
            # The issue has gone since it was listed.
            links.save(number, comments_due=0)


def fetch_comments(links: Links, github: GitHub, number: int) -> None:
    link, store = links.of(number), links.store
    comments = list(github.every(f"/issues/{int(link['key'])}/comments?per_page={PAGE}"))
    with store.transaction():
        notes = store.rows("SELECT id, comment, mark FROM task_notes WHERE task = ?", number)
        known = {note["comment"] for note in notes}
        on_their_way = {note["mark"]: note["id"] for note in notes if note["mark"] and not note["comment"]}
        for comment in (each for each in comments if each["id"] not in known):
            if ours := on_their_way.pop(issues.mark_in(comment), None):
                store.update("task_notes", "id", ours, comment=comment["id"])
            elif issues.text_of(comment):
                _add_note(links, number, comment, is_history=link["comments_due"] == HISTORY)
        links.save(number, comments=len(comments), comments_due=0)


def _add_note(links: Links, number: int, comment: Item, *, is_history: bool) -> None:
    signed, whole = issues.note_in(comment)
    author = signed if signed.startswith("@") else villes.by_machine(links.store, signed)
    note = {"author": author, "time": comment["created_at"], "comment": comment["id"]}
    text = whole[: limits.TEXT_BYTES // 4]
    if is_history:
        links.store.insert("task_notes", task=number, text=text, **note)
    else:
        changes.add_note(links.ctx, board.numbered(links.store, number), text, **note)


def _fetch_history(links: Links, github: GitHub) -> str:
    """The first read: every open issue, and the latest of the closed. Returns where to go on from."""
    reply = github.get(_LATEST)
    found = list(reply.data)
    if 'rel="next"' in reply.headers.get("link", ""):
        still_open = list(github.every(_OPEN))
        # An issue that is closed meanwhile pulls another onto a page that has been read.
        is_steady = len(still_open) <= PAGE or github.get(_LATEST, reply.etag).status == 304
        found += still_open if is_steady else [*still_open, *github.every(_OPEN)]
    count = _take_in(links, github, found, is_history=True)
    since = _just_before(reply.data) if reply.data else _BEFORE_GITHUB
    with links.store.transaction():
        links.store.update("mirrors", "name", links.mirror, since=since)
        journal.record(links.store, "board.imported", {"by": ACTOR, "tasks": count})
    return since


def _confirmed(links: Links, github: GitHub, issue: Item) -> Item:
    """An old copy would undo a claim that has just been sent, and let another agent win it too."""
    return (links.may_be_outdated(issue) and github.issue(issue["number"])) or issue


def _take_in(links: Links, github: GitHub, items: list[Item], *, is_history: bool) -> int:
    latest = {
        item["number"]: item
        for item in sorted(items, key=lambda item: item["updated_at"])
        if "pull_request" not in item
    }
    numbers = sorted(latest)
    found = with_holders(links, github, [latest[number] for number in numbers])
    for start in range(0, len(numbers), _ISSUES_A_TRANSACTION):
        with links.store.transaction():
            for issue in found[start : start + _ISSUES_A_TRANSACTION]:
                links.take_in(issue, is_history=is_history)
    return len(numbers)


def _just_before(items: list[Item]) -> str:
    """By the first item, which is older than anything that changed while the later pages were read."""
    return clock.stamp(clock.seconds_of(items[0]["updated_at"]) - _OVERLAP_SECONDS)

"""Journals what happens to pull requests, their reviews and their CI. It only ever reads GitHub."""

import json
import zlib
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

from tomville.apps.board.links import ACTOR
from tomville.base.text import one_line
from tomville.boards.github import issues
from tomville.boards.github.api import PAGE, GitHub, Refused
from tomville.boards.github.issues import Item
from tomville.store import journal
from tomville.store.database import Store

Pull = dict[str, Any]

_LATEST = f"/pulls?state=all&sort=updated&direction=desc&per_page={PAGE}"
# Each costs two conditional requests a check, since CI does not touch a pull request's own time.
_FOLLOWED_CLOSELY = 30
_RED = ("failure", "timed_out", "cancelled", "action_required", "startup_failure", "error")
_GREEN = ("success", "neutral", "skipped")


def remembered(store: Store, mirror: str) -> dict[str, Any]:
    """`pulls` by number and the time of the `latest`; and `over`, a limit that proved too small."""
    return dict(json.loads(store.value("SELECT pulls FROM mirrors WHERE name = ?", mirror) or "{}"))


def check(store: Store, mirror: str, github: GitHub, limit: int) -> None:
    before = remembered(store, mirror)
    known, latest = before.get("pulls", {}), before.get("latest", "")
    listed = github.every(_LATEST, github.get_again(_LATEST))
    changed = list(
        islice(takewhile(lambda item: item["updated_at"] >= latest, listed), limit + 1 if limit else None)
    )
    if limit and len(changed) > limit:
        store.update("mirrors", "name", mirror, pulls=json.dumps(before | {"over": limit}))
        return
    pulls = known | {
        str(item["number"]): known.get(str(item["number"]), {}) | _summary(item) for item in changed
    }
    still_open = [number for number, pull in pulls.items() if pull["state"] == "open"]
    for number in sorted(still_open, key=lambda number: pulls[number]["updated"])[-_FOLLOWED_CLOSELY:]:
        pulls[number] = pulls[number] | _closer_look(github, int(number), pulls[number])
    after = {"pulls": pulls, "latest": changed[0]["updated_at"] if changed else latest}
    if after != before:
        with store.transaction():
            store.update("mirrors", "name", mirror, pulls=json.dumps(after))
            # The first look is the baseline, and no news.
            if "pulls" in before:
                _announce(store, known, pulls, latest)


def _announce(store: Store, known: dict[str, Pull], pulls: dict[str, Pull], last_look: str) -> None:
    for number in sorted(pulls, key=int):
        about = {name: pulls[number][name] for name in ("title", "url", "author", "outside")}
        for kind, more in _news(known.get(number), pulls[number], last_look):
            journal.record(store, f"pull.{kind}", {"pull": int(number), "by": ACTOR} | about | more)


def _summary(item: Item) -> Pull:
    # A fork that has been deleted has no repository.
    head, base = ((item[end].get("repo") or {}).get("full_name") for end in ("head", "base"))
    return {
        "title": one_line(item["title"]),
        "body": zlib.crc32(issues.text_of(item).encode()),
        "state": "merged" if item.get("merged_at") else item["state"],
        "draft": bool(item.get("draft")),
        "commit": item["head"]["sha"],
        "updated": item["updated_at"],
        "url": item["html_url"],
        "author": issues.author_of(item),
        "outside": issues.is_outside(item) or head != base,
    }


def _closer_look(github: GitHub, number: int, pull: Pull) -> Pull:
    # As a number, since it has been in the store.
    commit = f"/commits/{int(pull['commit'], 16):0{len(pull['commit'])}x}"
    runs = _listed(github, f"{commit}/check-runs?per_page={PAGE}", "check_runs")
    statuses = _listed(github, f"{commit}/status?per_page={PAGE}", "statuses")
    results = [(run["name"], run["conclusion"]) for run in runs]
    results += [(each["context"], each["state"]) for each in statuses]
    failed = sorted({one_line(name) for name, result in results if result in _RED})
    is_green = results and all(result in _GREEN for _, result in results)
    path = f"/pulls/{number}/reviews?per_page={PAGE}"
    reviews = {
        str(each["id"]): [
            issues.author_of(each),
            each["state"].lower(),
            issues.is_outside(each),
            each["submitted_at"],
        ]
        for each in github.every(path, github.get_again(path))
        if each.get("submitted_at")
    }
    return {
        "ci": ["red" if failed else "green" if is_green else "", pull["commit"]],
        "failed": failed,
        "reviews": reviews,
    }


def _listed(github: GitHub, path: str, key: str) -> list[Item]:
    """A token may be allowed one kind of check and not the other."""
    try:
        return list(github.every(path, github.get_again(path), key))
    except Refused:
        return []


def _news(old: Pull | None, new: Pull, last_look: str) -> Iterator[tuple[str, dict[str, Any]]]:
    if not old:
        yield "opened", {}
        old = new | {"state": "open", "ci": None, "reviews": {}}
    if new["state"] != old["state"]:
        yield "reopened" if new["state"] == "open" else new["state"], {}
    if new["commit"] != old["commit"]:
        yield "pushed", {}
    if (new["title"], new["body"]) != (old["title"], old["body"]):
        yield "edited", {}
    if old["draft"] and not new["draft"]:
        yield "ready", {}
    for key, (reviewer, verdict, is_outside, time) in new.get("reviews", {}).items():
        # Of one that was not followed closely until now, the old reviews are no news.
        is_new = (key not in old["reviews"]) if "reviews" in old else time > last_look
        if is_new:
            yield "reviewed", {"reviewer": reviewer, "verdict": verdict, "reviewer_outside": is_outside}
    if "ci" in old and new.get("ci", [""])[0] and new["ci"] != old["ci"]:
        yield "checked", {"ci": new["ci"][0], "failed": new["failed"]}

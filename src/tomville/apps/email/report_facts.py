"""Gathers what a report holds from git, the board and the journal."""

import re
from typing import Any

from tomville.actions.context import Context
from tomville.apps.email import changes, recipients
from tomville.apps.email.changes import Changes
from tomville.apps.tasks import board
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.names import branch_of, is_name
from tomville.base.text import clean, one_line
from tomville.boards.github import issues, remotes
from tomville.store import journal
from tomville.store.database import Row

MADE = "report.made"

Facts = dict[str, Any]

_NOTES_SEARCHED = 200
_NOTHING = Changes("", [], [])


def gather(ctx: Context, event: str, card: str | None, pull: int | None, span: str | None) -> Facts:
    facts: Facts = {"event": event, "card": None, "worker": None, "pull": None, "summary": None, "done": []}
    task = board.find(ctx.store, card) if card else None
    head = changes.head_of(ctx.ville.root)
    found = changes.of_range(ctx.ville.root, span) if span else None
    if pull:
        about, pull_changes = _of_pull(ctx, pull, can_do_without=bool(task or span))
        facts |= about
        found = found or pull_changes
    if task:
        facts |= _of_card(ctx, task, event, facts["summary"])
        found = found or (_changes_for(ctx, task, facts["worker"], event) if head else None)
    elif event == "milestone":
        last = _latest(ctx, "type = ? AND json_extract(data, '$.event') = 'milestone'", MADE)
        facts |= _since_milestone(ctx, last)
        found = found or (_changes_since_milestone(ctx, last) if head else None)
    return {"docs": []} | facts | (found or _NOTHING)._asdict() | {"head": head}


def _of_pull(ctx: Context, number: int, *, can_do_without: bool) -> tuple[Facts, Changes | None]:
    try:
        repo = recipients.confirmed(ctx, "board.repo") or remotes.repo_of(ctx.ville.root)
        if not repo:
            raise Problem("no_repo", "The project has no remote on GitHub.")
        pull, found = changes.of_pull(repo, number)
    except Problem as problem:
        if not can_do_without:
            raise
        ctx.dialogue.tell(f"{problem.message} The changes are read from git instead.")
        return {"pull": {"number": number, "title": "", "url": "", "outside": False}}, None
    about = {"number": number, "title": one_line(pull["title"]), "url": one_line(pull["html_url"])}
    about["outside"] = issues.is_outside(pull)
    summary = {"from": issues.author_of(pull), "text": clean(issues.text_of(pull))}
    return {"pull": about, "summary": summary if summary["text"] else None}, found


def _of_card(ctx: Context, task: Row, event: str, pull_summary: Facts | None) -> Facts:
    # In Review, a card may have been given to its reviewer.
    worker = (task["agent"] or task["worker"]) if event == "blocked" else (task["worker"] or task["agent"])
    notes = (note for note in board.notes_of(ctx.store, task, _NOTES_SEARCHED) if note["from"] == worker)
    summary = next(({"from": worker, "text": clean(str(note["text"]))} for note in notes), pull_summary)
    docs = _doc_changes(ctx, _began(ctx, task), worker) if worker else []
    return {"card": board.card_of(task), "worker": worker, "summary": summary, "docs": docs}


def _changes_for(ctx: Context, task: Row, worker: object, event: str) -> Changes | None:
    project, began = ctx.ville.root, _began(ctx, task)
    if not isinstance(worker, str) or not is_name(worker):
        return None
    reviews = _moves(ctx, task, "review")
    handed_in = reviews[-1] if reviews else began
    of_branch = changes.of_branch(project, branch_of(worker), handed_in, is_merged=event == "merged")
    return of_branch or changes.since_time(
        project, began, "all of the project's commits since the card began"
    )


def _since_milestone(ctx: Context, last: journal.Event) -> Facts:
    closed = _events(
        ctx, "seq > ? AND type = 'task.moved' AND json_extract(data, '$.column') = 'done'", last.get("seq", 0)
    )
    tasks = filter(None, (board.look_up(ctx.store, str(event.get("task"))) for event in closed))
    done = {task["id"]: board.card_of(task) for task in tasks if task["column"] == "done"}
    return {"done": list(done.values()), "docs": _doc_changes(ctx, last.get("time", ""), None)}


def _changes_since_milestone(ctx: Context, last: journal.Event) -> Changes:
    project, head = ctx.ville.root, str(last.get("head"))
    if re.fullmatch("[0-9a-f]{40,64}", head) and changes.commit_of(project, head):
        return changes.since_commit(project, head, "the commits since the last milestone")
    first = journal.since(ctx.store, 0, 1)
    began = clock.stamp(clock.seconds_of(first[0]["time"]) if first else None)
    return changes.since_time(project, began, "the commits since the ville began")


def _doc_changes(ctx: Context, since: str, who: str | None) -> list[Facts]:
    query = """
        SELECT path, group_concat(DISTINCT who) AS people, count(*) AS edits,
            group_concat(DISTINCT nullif(section, '')) AS sections
        FROM doc_log WHERE op != 'seen' AND time >= ? AND who = coalesce(?, who) GROUP BY path ORDER BY path
    """
    return [
        {name: one_line(str(row[name] or ""), 200) for name in ("path", "people", "sections")}
        | {"edits": row["edits"]}
        for row in ctx.store.rows(query, since, who)
    ]


def _began(ctx: Context, task: Row) -> str:
    return next(iter(_moves(ctx, task, "doing")), None) or _checked_time(task["created"])


def _moves(ctx: Context, task: Row, column: str) -> list[str]:
    """When the card entered that column, oldest first. It may have had another id at the time."""
    where = """type IN ('task.moved', 'task.taken', 'task.created') AND json_extract(data, '$.task') IN (?, ?)
        AND json_extract(data, '$.column') = ?"""
    events = _events(ctx, where, task["id"], f"T{task['number']}", column)
    return [_checked_time(event["time"]) for event in events]


def _checked_time(stored: object) -> str:
    """It comes from the store, and goes to git."""
    try:
        return clock.stamp(clock.seconds_of(str(stored)))
    except (ValueError, OverflowError):
        return clock.stamp()


def _latest(ctx: Context, where: str, *values: object) -> journal.Event:
    return next(reversed(_events(ctx, where, *values)), {})


def _events(ctx: Context, where: str, *values: object) -> list[journal.Event]:
    query = f"SELECT seq FROM journal WHERE CASE WHEN json_valid(data) THEN {where} END ORDER BY seq"
    return [journal.since(ctx.store, row["seq"] - 1, 1)[0] for row in ctx.store.rows(query, *values)]

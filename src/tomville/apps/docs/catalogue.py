"""What `tmv doc list` says of each doc."""

from contextlib import suppress
from typing import Any

from tomville.actions.context import Context
from tomville.apps.docs import disk, history, lines, noticing, sections, writing
from tomville.apps.docs.places import Place
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.text import one_line

_TITLE_WITHIN_CHARACTERS = 8000
_GIT_SECONDS = 5


def described(ctx: Context, docs: list[Place]) -> list[dict[str, Any]]:
    """The last editor and change come from the log, else from git, else from the file's time."""
    rows = [_described(ctx, doc) for doc in docs]
    commits = _last_commits([doc for doc, row in zip(docs, rows, strict=True) if not row["time"]])
    for doc, row in zip(docs, rows, strict=True):
        if not row["time"]:
            row["by"], row["time"] = commits.get(doc.path) or ("", clock.stamp(doc.file.lstat().st_mtime))
    return rows


def _described(ctx: Context, doc: Place) -> dict[str, Any]:
    text = None
    # One file that cannot be read must not hide the others. Project docs are kept only once they are read.
    with suppress(Problem, OSError):
        text = noticing.look(ctx, doc) if doc.is_note or history.known(ctx, doc) else disk.read(doc)
    outline = sections.outline(lines.split((text or "")[:_TITLE_WITHIN_CHARACTERS]))
    version = "" if text is None else disk.version_of(text)
    change = history.change_that_made(ctx, doc, version)
    return {
        "path": doc.path,
        "title": outline[0].path if outline else "",
        "by": change["who"] if change else "",
        "time": change["time"] if change else "",
        "version": version,
        "conflicted": writing.own_markers(ctx, doc) is not None,
    }


def _last_commits(docs: list[Place]) -> dict[str, tuple[str, str]]:
    """The author and time of each project doc's last commit."""
    if not (tracked := [doc for doc in docs if not doc.is_note]):
        return {}
    from tomville.base.programs import git

    options = ("--no-show-signature", "--no-renames", "--relative", "--name-only", "-z")
    command = ("--literal-pathspecs", "log", *options, "--format=%x01%at %aN")
    commits: dict[str, tuple[str, str]] = {}
    with suppress(Problem, OSError, ValueError, OverflowError):
        log = git(tracked[0].project, *command, "--", *(doc.path for doc in tracked), timeout=_GIT_SECONDS)
        for commit in log.split("\x01")[1:]:
            head, *paths = commit.split("\0")
            seconds, _, author = head.partition(" ")
            for path in paths:
                commits.setdefault(path.lstrip("\n"), (one_line(author), clock.stamp(int(seconds))))
    return commits

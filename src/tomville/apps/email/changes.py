"""What a piece of work changed, from git or from its pull request."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from tomville.base import clock
from tomville.base.errors import Problem, WrongUsage
from tomville.base.programs import ProgramFailed, git
from tomville.base.text import clean, one_line
from tomville.boards.github.api import PAGE, GitHub

# A repository's settings can name programs for diffs and signatures.
_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative", "--ignore-submodules")
_LOG = ("log", "--no-show-signature")


class Changes(NamedTuple):
    # Where they were read from, in words.
    source: str
    commits: list[str]
    # Each with its `path`, and the lines `added` and `removed`, which a binary file has none of.
    files: list[dict[str, Any]]


def head_of(project: Path) -> str:
    """Empty without git, or before the first commit."""
    try:
        return commit_of(project, "HEAD")
    except Problem:
        return ""


def commit_of(project: Path, revision: str) -> str:
    try:
        return git(project, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    except ProgramFailed:
        return ""


def of_range(project: Path, typed: str) -> Changes:
    found = re.fullmatch(r"(.+?)\.{2,3}(.*)", typed.strip())
    ends = [commit_of(project, end or "HEAD") for end in found.groups()] if found else [""]
    if not all(ends):
        raise WrongUsage(f"`{one_line(typed, 60)}` is no range of this project's commits, like v1.0..main.")
    return _between(project, git(project, "merge-base", *ends), ends[1], one_line(typed))


def of_branch(project: Path, branch: str, since: str, *, is_merged: bool) -> Changes | None:
    """What it would bring, or what its first merge after that time brought. None if git knows of neither."""
    tip = commit_of(project, f"refs/heads/{branch}")
    fork = tip and git(project, "merge-base", "HEAD", tip)
    if (is_merged or fork == tip) and (merge := _first_merge(project, branch, clock.seconds_of(since))):
        return _between(project, *merge, f"the merge of {branch}")
    caveat = ", of which this checkout has no merge" * is_merged
    return _between(project, fork, tip, f"the branch {branch}{caveat}") if tip else None


def since_commit(project: Path, commit: str, source: str) -> Changes:
    return _between(project, commit, "HEAD", source)


def since_time(project: Path, since: str, source: str) -> Changes:
    start = git(project, "rev-list", "-1", "--first-parent", f"--before={since}", "HEAD", "--")
    return _between(project, start, "HEAD", source)


def of_pull(repo: str, number: int) -> tuple[dict[str, Any], Changes]:
    github, path = GitHub(repo), f"/pulls/{number}"
    pull = github.get(path).data
    commits = [
        one_line(clean(each["commit"]["message"]).partition("\n")[0])
        for each in github.every(f"{path}/commits?per_page={PAGE}")
    ]
    files = [
        {"path": one_line(each["filename"]), "added": each["additions"], "removed": each["deletions"]}
        for each in github.every(f"{path}/files?per_page={PAGE}")
    ]
    return pull, Changes(f"pull request #{number}", commits, files)


def _first_merge(project: Path, branch: str, since: float) -> tuple[str, str] | None:
    """The commits before and after it. A fast-forward leaves no commit of its own, but is in the reflog."""
    names_it = re.compile(rf"(?i:merge).*\b{re.escape(branch)}(?![\w-])").search
    moves = _fields(git(project, *_LOG, "--walk-reflogs", "--date=unix", "--format=%H %gd %gs", "HEAD", "--"))
    merges = [
        (int(re.sub(r"\D", "", when)), before, after)
        for (after, when, what), (before, _, _) in pairwise(moves)
        if names_it(what) and before != after
    ]
    commits = git(project, *_LOG, "--merges", "--first-parent", "--format=%H %ct %s", "HEAD", "--")
    merges += [(int(when), f"{after}^", after) for after, when, what in _fields(commits) if names_it(what)]
    later = [merge for merge in reversed(merges) if merge[0] >= since]
    return min(later, key=lambda merge: merge[0])[1:] if later else None


def _fields(output: str) -> list[list[str]]:
    """Each line as its hash, its time and its subject, which may be empty."""
    return [f"{line} ".split(" ", 2) for line in output.split("\n") if line]


def _between(project: Path, start: str, end: str, source: str) -> Changes:
    """With no start, from the project's very beginning."""
    span = f"{start}..{end}" if start else end
    subjects = git(project, *_LOG, "--no-merges", "--reverse", "--format=%s", span, "--")
    sizes = git(project, *_DIFF, "--numstat", "-z", start or _empty_tree(project), end, "--")
    files = [
        {"path": one_line(path), "added": _count(added), "removed": _count(removed)}
        for added, removed, path in (entry.split("\t", 2) for entry in sizes.split("\0") if entry)
    ]
    return Changes(source, [one_line(line) for line in subjects.split("\n") if line], files)


def _empty_tree(project: Path) -> str:
    return git(project, "hash-object", "-t", "tree", "--stdin")


def _count(lines: str) -> int | None:
    return None if lines == "-" else int(lines)

"""Which repository on GitHub a project belongs to."""

import os
import re
from pathlib import Path

from tomville.base.errors import Problem
from tomville.base.programs import git

_REMOTE = re.compile(
    r"(?:[a-z+]+://)?(?:[^/]*@)?(?P<host>[^/:]+)(?::\d+(?=/.+/.))?[:/]+(?P<repo>[\w-]+/[\w.-]+?)(?:\.git)?/*",
    re.ASCII | re.IGNORECASE,
)
# People with two accounts name theirs `github.com-work` or `github-work` in ssh's settings.
_GITHUB = re.compile(r"(?:www\.|ssh\.)?github(?:\.com)?(?:-[\w-]+)?", re.IGNORECASE)


def repo_in(url: str) -> str | None:
    """`owner/name`, if the address is on GitHub or on the host that `gh` has been pointed at."""
    found = _REMOTE.fullmatch(url)
    if not found or not found["repo"].partition("/")[2].strip("."):
        return None
    own_host = os.environ.get("GH_HOST", "").partition(":")[0].lower()
    return found["repo"] if _GITHUB.fullmatch(found["host"]) or found["host"].lower() == own_host else None


def repo_of(project: Path) -> str | None:
    """That of `origin`, or else of the first remote that has one."""
    try:
        remotes = [line.split() for line in git(project, "remote", "--verbose").splitlines()]
    except Problem:
        return None
    fetched = sorted((each for each in remotes if "(fetch)" in each), key=lambda each: each[0] != "origin")
    return next(filter(None, (repo_in(each[1]) for each in fetched)), None)

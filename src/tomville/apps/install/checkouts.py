"""Brings a checkout up to the branch that it follows. Its owner's own work is never touched."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tomville.apps.install.sources import Source
from tomville.base.errors import Problem
from tomville.base.programs import ProgramFailed, git

_FETCH_SECONDS = 600


class News(NamedTuple):
    folder: Path
    commit: str

    def packed(self, scratch: Path) -> Source:
        archive = scratch / "upstream.tar.gz"
        git(self.folder, "archive", "--prefix=upstream/", f"--output={archive}", self.commit)
        return Source("wheel", archive.as_uri())

    @contextmanager
    def taken_in(self) -> Iterator[None]:
        """Goes back to the old commit if the block fails."""
        before = git(self.folder, "rev-parse", "HEAD")
        git(self.folder, "merge", "--ff-only", "--quiet", self.commit)
        try:
            yield
        except BaseException:
            git(self.folder, "reset", "--keep", before)
            raise


def news_for(source: Source) -> News | None:
    """None for a checkout that has all of its upstream's commits or follows none, and for other sources."""
    folder = source.path
    if not folder or not (folder / ".git").exists():
        return None
    try:
        git(folder, "rev-parse", "@{upstream}")
    except ProgramFailed:
        return None
    git(folder, "fetch", "--quiet", timeout=_FETCH_SECONDS)
    ahead, behind = map(int, git(folder, "rev-list", "--count", "--left-right", "HEAD...@{upstream}").split())
    if ahead and behind:
        raise Problem(
            "checkout_diverged",
            f"{folder} and the branch that it follows both have new commits. Merge or rebase there first.",
        )
    return News(folder, git(folder, "rev-parse", "@{upstream}")) if behind else None

"""One check of GitHub: fetch, send, and note how it went. The keeper makes them, or else a command."""

from functools import lru_cache
from pathlib import Path

from tomville.actions.context import Context
from tomville.apps.board import fetching, pulls, sending
from tomville.apps.board.links import Links
from tomville.apps.tasks import merging, mirroring, source
from tomville.base import clock, locks
from tomville.base.errors import Problem
from tomville.base.paths import Ville
from tomville.boards.github import remotes
from tomville.boards.github.api import GitHub, Refused, Unreachable
from tomville.store import journal

# The cursor in which `tmv watch` leaves its --limit.
WATCH_LIMIT = "watch.limit"

_TURN_SECONDS = 120


def watchers_lock(ville: Ville) -> Path:
    return ville.state / "watchers.lock"


def repo_of(ctx: Context) -> str:
    """The project's remote, or another repository that the owner has confirmed."""
    remote = remotes.repo_of(ctx.ville.root)
    is_given = ctx.settings.source("board.repo") in ("environment", "ville.toml")
    named = ctx.settings["board.repo"]
    if not is_given:
        # An unconfirmed choice counts here, so that it is refused aloud and not passed over.
        named = ctx.settings.unconfirmed.get("board.repo", named)
    if named and named.lower() != (remote or "").lower():
        source.check_is_the_projects(ctx, "board.repo", named)
        return str(named)
    if not remote:
        raise Problem(
            "no_repo", "The project has no remote on GitHub. Name one: tmv config set board.repo OWNER/NAME"
        )
    return remote


def mirror_of(repo: str) -> str:
    return f"{source.GITHUB}:{repo.lower()}"


@lru_cache(maxsize=1)
def _client_for(_ville_key: str, repo: str) -> GitHub:
    """Kept between one ville's checks, for its ETags and its pace."""
    return GitHub(repo)


def is_due(ctx: Context) -> bool:
    return seconds_until_due(ctx) <= 0


def seconds_until_due(ctx: Context) -> float:
    mirror, asked, now = mirroring.current(ctx), mirroring.last_asked(ctx.store), clock.now()
    # Either may lie ahead, once the clock has been set back. No check could answer such an asking.
    if not mirror or mirror["checked"] < asked <= now or mirror["checked"] > now:
        return 0
    return float(mirror["checked"] + source.setting(ctx, "board.check_seconds") - now)


def check(ctx: Context, *, sends: bool = True) -> None:
    """A failure is kept for `mirroring.health`, and whatever was not sent stays queued."""
    if not (turn := locks.acquire(ctx.ville.state / "board.lock", wait=_TURN_SECONDS)):
        raise Problem("busy", "Another check of GitHub is still under way. Try again.")
    with turn:
        began, repo, failure = clock.now(), "", None
        try:
            repo = repo_of(ctx)
            _exchange(ctx, repo, sends)
        except Problem as problem:
            if problem.code.startswith("store_"):
                raise
            failure = problem
        except (LookupError, TypeError, ValueError) as error:
            # Left to the keeper, it would be tried again every other second, at the rate limit's cost.
            failure = Problem("github_answer", f"GitHub's issues could not be understood: {error!r}.")
        _record(ctx, repo, began, failure)


def _exchange(ctx: Context, repo: str, sends: bool) -> None:
    store, links, github = ctx.store, Links(ctx, mirror_of(repo)), _client_for(ctx.ville.key, repo)
    with store.transaction():
        if merging.make_current(store, links.mirror):
            links.restore_names()
        # In a copy of the store on another machine, the tag is another.
        links.learn(links.signatures.signers)
    github.not_before = store.value("SELECT not_before FROM mirrors WHERE name = ?", links.mirror)
    try:
        fetching.fetch_issues(links, github)
        if sends:
            sending.send_queued(links, github)
        fetching.fetch_due_comments(links, github)
        if locks.is_held(watchers_lock(ctx.ville), by_readers=True):
            pulls.check(store, links.mirror, github, journal.cursor(store, WATCH_LIMIT))
    finally:
        store.update("mirrors", "name", links.mirror, not_before=github.not_before)


def _record(ctx: Context, repo: str, began: float, failure: Problem | None) -> None:
    # `offline since` says all that there is to say of a network that is down.
    problems = "" if failure is None or isinstance(failure, Unreachable) else failure.message
    if isinstance(failure, Refused):
        problems = (
            f"GitHub refused to list {repo}: {failure.message}. Check `board.repo` and `gh auth status`."
        )
    with ctx.store.transaction():
        merging.make_current(ctx.store, mirror_of(repo))
        before = mirroring.health(ctx)
        since = failure and (before.offline_since or clock.stamp(began))
        ctx.store.update(
            "mirrors", "name", mirror_of(repo), checked=began, offline_since=since, problems=problems
        )
        if (health := mirroring.health(ctx)) != before:
            cause = {"cause": failure.message} if failure else {}
            journal.record(ctx.store, "board.health", health._asdict() | cause)

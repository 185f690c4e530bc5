"""Each worker's git worktree. Tomville makes them and never removes one."""

from pathlib import Path

from tomville.base.errors import Problem
from tomville.base.names import TOMVILLE, branch_of
from tomville.base.paths import Ville, data_home
from tomville.base.programs import ProgramFailed, git
from tomville.base.repository import find_repository
from tomville.base.text import counted

_CHECKOUT_SECONDS = 600


def is_possible(ville: Ville) -> bool:
    return find_repository(ville.root) is not None


def checkout_of(ville: Ville, name: str) -> Path:
    return data_home().resolve() / "worktrees" / ville.key / name


def ensure(ville: Ville, name: str) -> Path:
    """The project's folder in this agent's worktree, which is made the first time."""
    repository, checkout, branch = find_repository(ville.root), checkout_of(ville, name), branch_of(name)
    if not repository or not _exists(ville, "HEAD"):
        raise Problem(
            "no_worktree",
            "A worktree needs a git repository with a commit. Make one, or run: "
            f"tmv config set agents.{name}.place tab",
        )
    if not (checkout / ".git").exists():
        # Git still lists a worktree whose folder was deleted by hand, and takes its path again only by force.
        is_listed = f"worktree {checkout}" in git(ville.root, "worktree", "list", "--porcelain").splitlines()
        target = (
            [str(checkout), branch]
            if _exists(ville, f"refs/heads/{branch}")
            else ["-b", branch, str(checkout)]
        )
        git(
            ville.root,
            "worktree",
            "add",
            "--quiet",
            *["--force"] * is_listed,
            *target,
            timeout=_CHECKOUT_SECONDS,
        )
    folder = checkout / ville.root.relative_to(repository.checkout)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def needed_to_commit(ville: Ville, name: str) -> list[Path]:
    """What a commit writes in the repository. Not its hooks or config, which act outside a sandbox."""
    repository, own = find_repository(ville.root), find_repository(checkout_of(ville, name))
    # The pointer to its own git folder is a file in the worktree, so where it leads is checked.
    if not repository or not own or own.git_dir.parent != repository.common_dir.resolve() / "worktrees":
        return []
    shared = [
        repository.common_dir / part
        for part in ("objects", f"refs/heads/{TOMVILLE}", f"logs/refs/heads/{TOMVILLE}")
    ]
    for folder in shared:
        folder.mkdir(parents=True, exist_ok=True)
    return [*shared, own.git_dir]


def work_left(ville: Ville, name: str) -> str:
    """Says where an agent's worktree stays, and how many of its commits are not merged; "" if it has none."""
    checkout = checkout_of(ville, name)
    if not checkout.exists() or not _exists(ville, f"refs/heads/{branch_of(name)}"):
        return ""
    # Asked of the main checkout: git run in the worktree would obey files that its agent can write.
    ahead = int(git(ville.root, "rev-list", "--count", f"HEAD..refs/heads/{branch_of(name)}"))
    unmerged = f", with {counted(ahead, 'unmerged commit')} on {branch_of(name)}" if ahead else ""
    return f"its worktree stays in {checkout}{unmerged}"


def _exists(ville: Ville, revision: str) -> bool:
    try:
        git(ville.root, "rev-parse", "--verify", "--quiet", revision)
    except ProgramFailed:
        return False
    return True

"""What each agent's branch would bring, and where two of them have touched the same file."""

import os
from pathlib import Path
from typing import Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.apps.team import worktrees
from tomville.base.names import branch_of
from tomville.base.programs import ProgramFailed, git, git_argv, run
from tomville.base.repository import Repository, find_repository
from tomville.base.text import counted, one_line

Branch = dict[str, Any]

# A submodule has settings of its own, which could name a program.
_PLAIN_DIFF = (
    "diff",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--no-relative",
    "--ignore-submodules",
    "-z",
)


def of_team(ctx: Context) -> list[Branch]:
    if not (repository := find_repository(ctx.ville.root)):
        return []
    existing = git(ctx.ville.root, "for-each-ref", "--format=%(refname)", "refs/heads").splitlines()
    branches: list[Branch] = []
    touched = {}
    for name in callers.members(ctx):
        ref = f"refs/heads/{branch_of(name)}"
        if ref in existing and (start := _fork_point(ctx.ville.root, ref)):
            sizes = [
                entry.split("\t", 2)
                for entry in _entries(git(ctx.ville.root, *_PLAIN_DIFF, "--numstat", start, ref))
            ]
            committed = {path for _, _, path in sizes}
            touched[name] = committed | _in_worktree(
                repository, worktrees.checkout_of(ctx.ville, name), start
            )
            branches.append(
                {
                    "agent": name,
                    "branch": branch_of(name),
                    "commits": int(git(ctx.ville.root, "rev-list", "--count", f"{start}..{ref}")),
                    "files": len(committed),
                    # A binary file has dashes.
                    "added": sum(int(added) for added, _, _ in sizes if added != "-"),
                    "removed": sum(int(removed) for _, removed, _ in sizes if removed != "-"),
                }
            )
    return [branch | {"shared": _shared(branch["agent"], touched)} for branch in branches]


def _shared(name: str, touched: dict[str, set[str]]) -> dict[str, list[str]]:
    shared: dict[str, list[str]] = {}
    for other in (other for other in touched if other != name):
        for path in touched[name] & touched[other]:
            shared.setdefault(path, []).append(other)
    return dict(sorted(shared.items()))


def _fork_point(project: Path, ref: str) -> str:
    try:
        return git(project, "merge-base", "HEAD", ref)
    except ProgramFailed:
        return ""


def _in_worktree(repository: Repository, checkout: Path, start: str) -> set[str]:
    """What differs there, committed or not. Of the agent's git files it reads only the index."""
    own = find_repository(checkout)
    if not own or own.checkout != checkout or own.git_dir.parent != repository.common_dir / "worktrees":
        return set()
    argv = [*git_argv(checkout), f"--git-dir={repository.common_dir}", f"--work-tree={checkout}"]
    env = os.environ | {"GIT_INDEX_FILE": str(own.git_dir / "index")}
    try:
        changed = run([*argv, *_PLAIN_DIFF, "--name-only", start], env=env)
        return set(
            _entries(changed + run([*argv, "ls-files", "--others", "--exclude-standard", "-z"], env=env))
        )
    except ProgramFailed:
        return set()


def _entries(output: str) -> list[str]:
    return [entry for entry in output.split("\0") if entry]


def size_text(branch: Branch) -> str:
    lines = f"+{branch['added']:,} −{branch['removed']:,}"
    return f"{lines} in {counted(branch['files'], 'file')}, {counted(branch['commits'], 'commit')}"


def shared_lines(branch: Branch) -> list[str]:
    return [
        f"{one_line(path)} is also changed by {', '.join(names)}" for path, names in branch["shared"].items()
    ]

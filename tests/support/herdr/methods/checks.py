"""Refusals that several methods share."""

from pathlib import Path

from tests.support.herdr.layout import Pane, Workspace
from tests.support.herdr.protocol import Refusal
from tests.support.herdr.session import Session

# A default that is not None, because herdr refuses a null here.
NO_ENV: dict[str, str] = {}


def launch_folder(cwd: str | None, default: Path, code: str) -> Path:
    folder = default if cwd is None else Path(cwd)
    if not (folder.is_absolute() and folder.is_dir()):
        raise Refusal(code, f"cannot start a shell in {folder}")
    return folder


def launch_env(env: dict[str, str]) -> dict[str, str]:
    for name, value in env.items():
        if not name or "=" in name or "\0" in name + value:
            raise Refusal("invalid_env", f"invalid environment variable {name!r}")
    return env


def linked_workspaces(session: Session, parent: Workspace) -> list[Workspace]:
    """The open worktrees that would close with a repository's main workspace."""
    if not parent.worktree or parent.worktree["is_linked_worktree"]:
        return []
    repository = parent.worktree["repo_key"]
    return [
        other
        for other in session.workspaces
        if other is not parent and other.worktree and other.worktree["repo_key"] == repository
    ]


def close_panes(session: Session, panes: list[Pane]) -> None:
    """Close some of one workspace's panes, and the workspace if they are all that it has."""
    workspace = panes[0].workspace
    if len(panes) == len(workspace.panes):
        if linked_workspaces(session, workspace):
            raise Refusal("confirmation_required", "closing this would close a worktree group")
        session.events.emit("workspace.closed", workspace_id=workspace.id)
    session.close(panes)

"""The `worktree.*` methods, which run the real git."""

import re
import secrets
from pathlib import Path

from tests.support.herdr.protocol import Refusal, present
from tests.support.herdr.records import opened_records


def create(
    session,
    *,
    cwd: str | None = None,
    workspace_id: str | None = None,
    branch: str | None = None,
    base: str | None = None,
    path: str | None = None,
    label: str | None = None,
    focus: bool = False,
):
    root = _repository(session, cwd, workspace_id)
    branch = branch or f"worktree/{secrets.token_hex(3)}"
    slug = re.sub("[^a-z0-9]+", "-", branch.lower()).strip("-")
    checkout = _absolute(path) if path else session.sandbox.home / ".herdr" / "worktrees" / root.name / slug
    exists = _git(session, root, "show-ref", "--verify", f"refs/heads/{branch}").returncode == 0
    source = [checkout, branch] if exists else ["-b", branch, checkout, base or "HEAD"]
    if (added := _git(session, root, "worktree", "add", *source)).returncode:
        raise Refusal("worktree_create_failed", added.stderr.strip())
    result = _open(session, root, checkout.resolve(), branch, label, focus)
    session.events.emit("worktree.created", workspace=result["workspace"], worktree=result["worktree"])
    return {"type": "worktree_created", **result}


def open_existing(
    session,
    *,
    cwd: str | None = None,
    workspace_id: str | None = None,
    branch: str | None = None,
    path: str | None = None,
    label: str | None = None,
    focus: bool = False,
):
    if (branch is None) == (path is None):
        raise Refusal("invalid_request", "give exactly one of path and branch")
    root, wanted = _repository(session, cwd, workspace_id), path and _absolute(path).resolve()
    branches = _branches_by_checkout(session, root)
    found = [each for each in branches if each == wanted or (branch and branches[each] == branch)]
    if len(found) > 1:
        raise Refusal("ambiguous_worktree_branch", f"several worktrees have the branch {branch}")
    if not found or not found[0].is_dir():
        raise Refusal("worktree_not_found", "worktree not found")
    already = {"already_open": _workspace_at(session, found[0]) is not None}
    result = _open(session, root, found[0], branches[found[0]], label, focus)
    session.events.emit(
        "worktree.opened", workspace=result["workspace"], worktree=result["worktree"], **already
    )
    return {"type": "worktree_opened", **result, **already}


def _repository(session, cwd, workspace_id):
    if cwd is not None and workspace_id is not None:
        raise Refusal("invalid_request", "give only one of workspace_id and cwd")
    folder = session.workspace(workspace_id).cwd if cwd is None else _absolute(cwd)
    top = _git(session, folder, "rev-parse", "--show-toplevel")
    if top.returncode:
        raise Refusal("not_git_worktree", f"{folder} is not in a git work tree")
    root = Path(top.stdout.removesuffix("\n"))
    if root != next(iter(_branches_by_checkout(session, root))):
        raise Refusal("linked_worktree_source", "start from the repository's main checkout")
    return root


def _branches_by_checkout(session, root):
    """The main checkout comes first."""
    blocks = _git(session, root, "worktree", "list", "--porcelain").stdout.strip().split("\n\n")
    entries = [dict(line.partition(" ")[::2] for line in block.split("\n")) for block in blocks]
    return {Path(each["worktree"]): each.get("branch", "").removeprefix("refs/heads/") for each in entries}


def _open(session, root, checkout, branch, label, focus):
    workspace = _workspace_at(session, checkout) or session.open_workspace(checkout, label, {}).workspace
    for member in filter(None, (workspace, _workspace_at(session, root))):
        member.worktree = {
            "repo_key": str(root / ".git"),
            "repo_name": root.name,
            "repo_root": str(root),
            "checkout_path": str(member.cwd),
            "is_linked_worktree": member.cwd != root,
        }
    if focus:
        session.focus(workspace.active_tab.active_pane)
    worktree = {
        "path": str(checkout),
        "label": root.name,
        "is_bare": False,
        "is_detached": not branch,
        "is_prunable": False,
        "is_linked_worktree": checkout != root,
        "open_workspace_id": workspace.id,
    } | present(branch=branch)
    return opened_records(session, workspace) | {"worktree": worktree}


def _workspace_at(session, folder):
    return next((workspace for workspace in session.workspaces if workspace.cwd == folder), None)


def _absolute(path):
    if not Path(path).is_absolute():
        raise Refusal("invalid_request", f"{path} is not an absolute path")
    return Path(path)


def _git(session, folder, *args):
    return session.sandbox.run("git", "-C", folder, *args, check=False)


METHODS = {"worktree.create": create, "worktree.open": open_existing}

import pytest

from tests.cli.running import data, refusal, write_ville
from tomville.base.paths import Ville, find_ville


def test_it_is_found_upward_with_no_git(sandbox, monkeypatch):
    write_ville()
    (deep := sandbox.project / "src/deep").mkdir(parents=True)
    # As Codex's sandbox leaves one.
    (deep / ".git").mkdir()
    monkeypatch.chdir(deep)
    assert find_ville().root == sandbox.project
    write_ville(folder=deep.parent)
    assert find_ville().root == deep.parent


def test_the_option_outranks_the_variable_which_outranks_the_folder(sandbox):
    for folder in (sandbox.project, sandbox.home / "by-variable", sandbox.home / "by option"):
        write_ville(folder=folder)
    env = {"TOMVILLE_PROJECT": "~/by-variable"}
    assert data("status")["project"] == "project"
    assert data("status", env=env)["project"] == "by-variable"
    assert data("status", "-C", "../home/by option", env=env)["project"] == "by option"


@pytest.mark.parametrize("inside", [".", "packages/app"])
def test_a_worktree_uses_the_main_checkouts_ville_and_not_its_committed_copy(sandbox, inside):
    sandbox.init_git()
    write_ville(folder=sandbox.project / inside)
    sandbox.git("add", ".")
    sandbox.git("commit", "-m", "Add the ville")
    sandbox.git("worktree", "add", sandbox.home / "tree")
    data("task", "new", "From the worktree", "-C", sandbox.home / "tree" / inside)
    assert [card["title"] for card in data("task", "list", "-C", inside)] == ["From the worktree"]
    assert not (sandbox.home / "tree" / inside / ".tomville/state").exists()


def test_a_link_to_the_project_is_the_same_ville(sandbox):
    write_ville()
    (sandbox.home / "link").symlink_to(sandbox.project)
    assert find_ville("~/link").private == find_ville().private


def test_two_projects_of_one_name_have_private_folders_of_their_own(sandbox):
    first, second = (Ville(sandbox.root / parent / "My Prøject!") for parent in "ab")
    assert first.private != second.private
    assert first.key.startswith("my-pr-ject-")


def test_no_ville_says_how_to_make_one_and_leaves_nothing(sandbox):
    for line in ("status", "task list", "task new A", "send ann Hi", "log", "config set name A"):
        error = refusal(*line.split())
        assert error["code"] == "no_ville", line
        assert "tmv new" in error["message"]
    assert not list(sandbox.project.iterdir())


@pytest.mark.parametrize("folder", ["missing", "~nobody-of-this-name/x", "loop", "file"])
def test_a_folder_that_is_none_is_named(sandbox, folder):
    (sandbox.project / "loop").symlink_to("loop")
    (sandbox.project / "file").touch()
    assert "Check -C" in refusal("status", "-C", folder)["message"]
    assert "Check TOMVILLE_PROJECT" in refusal("status", env={"TOMVILLE_PROJECT": folder})["message"]


def test_a_deleted_current_folder_is_told(sandbox, monkeypatch):
    (gone := sandbox.project / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert "has been deleted" in refusal("status")["message"]

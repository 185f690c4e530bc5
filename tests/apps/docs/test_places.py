import os
from pathlib import Path
from unittest import mock

import pytest

from tests.cli.running import TEAM, data, refusal, tmv, write_ville
from tomville.apps.docs import noticing

AGENT = {"TOMVILLE_AGENT": "ann"}


@pytest.fixture
def secret(sandbox, plan):
    file = sandbox.home / "secret.md"
    file.write_text("# Secret\n")
    return file


@pytest.mark.parametrize("roots", ['[".", "notes"]', '["..", "/", "~", "notes/out", "."]'])
def test_no_path_link_or_root_leads_out_of_the_project(secret, roots):
    write_ville(f"[docs]\nroots = {roots}\n{TEAM}")
    Path("notes/link.md").symlink_to(secret)
    Path("notes/out").symlink_to(secret.parent)
    Path("notes/dangling.md").symlink_to(secret.with_name("new.md"))
    ways = ("../home/secret.md", secret, "notes/../../home/secret.md", "notes/link.md", "notes/out/secret.md")
    for path in (*ways, "notes/dangling.md", "notes/out/new.md", ".git/x.md"):
        for command in (("read",), ("new", "--title", "T"), ("log",), ("diff",)):
            assert refusal("doc", *command, path)["code"] == "outside_roots", path
    assert refusal("doc", "list", "notes/out")["code"] == "outside_roots"
    assert [each["path"] for each in data("doc", "list", ".")] == ["notes/plan.md"]
    assert not secret.with_name("new.md").exists()


def test_a_link_that_appears_after_the_check_is_not_followed(secret):
    lock = noticing.lock

    def swap_then_lock(*arguments):
        Path("notes").rename("away")
        Path("notes").symlink_to(secret.parent)
        return lock(*arguments)

    for command in (("read", "notes/secret.md"), ("new", "notes/new.md", "--title", "T")):
        with mock.patch.object(noticing, "lock", swap_then_lock):
            assert refusal("doc", *command)["code"] == "system"
        Path("notes").unlink()
        Path("away").rename("notes")
    assert not secret.with_name("new.md").exists()


def test_only_markdown_files_under_the_roots_are_docs(plan, doc):
    write_ville(f'[docs]\nroots = ["notes/", "./docs"]\n{TEAM}')
    for path in ("docs/a.MD", "docs2/a.md", "README.md", ".env"):
        doc(path).save("text\n")
    Path("notes/env.md").symlink_to("../.env")
    Path("notes/folder.md").mkdir()
    os.mkfifo("notes/pipe.md")
    assert data("doc", "read", Path("docs/a.MD").absolute())["path"] == "docs/a.MD"
    codes = dict.fromkeys((".env", "notes/env.md", "notes/folder.md", "notes/pipe.md"), "not_a_doc")
    codes |= {"docs2/a.md": "outside_roots", "README.md": "outside_roots", "notes/none.md": "no_doc"}
    assert {path: refusal("doc", "read", path)["code"] for path in codes} == codes


def test_a_link_inside_the_project_is_another_name_for_the_same_doc(plan, doc):
    Path("notes/current.md").symlink_to("plan.md")
    assert doc("notes/current.md").edit("more", "--append")["path"] == plan.path
    assert Path("notes/current.md").is_symlink()
    assert plan.text.endswith("more\n")


@pytest.mark.parametrize(
    "path",
    [
        *(".claude/commands/go.md", ".codex/prompts/go.md", ".agents/skills/x/notes.md", "sub/.claude/a.md"),
        *(".tomville/agents/ann/SOUL.md", "notes/soul.MD", "skills/x/SKILL.md", "AGENTS.md", "sub/CLAUDE.md"),
    ],
)
def test_what_gives_an_agent_powers_is_written_only_for_the_owner_under_its_own_name(plan, doc, path):
    Path("notes/innocent.md").symlink_to(Path(path).absolute())
    for env in (AGENT, {"CLAUDECODE": "1"}):
        assert refusal("doc", "new", path, "--title", "T", "--as", "test", env=env)["code"] == "not_allowed"
    assert refusal("doc", "new", "notes/innocent.md", "--title", "T")["code"] == "not_allowed"
    assert not Path(path).exists()
    first = data("doc", "new", path, "--title", "T")["version"]
    assert data("doc", "read", path, env=AGENT)["version"] == first
    assert doc(path).edit("x", "--append", run=refusal, env=AGENT)["code"] == "not_allowed"
    assert refusal("doc", "revert", path, first, env=AGENT)["code"] == "not_allowed"


def test_nor_may_an_agent_write_what_such_a_file_links_to(doc):
    Path(".claude").mkdir()
    Path(".claude/commands").symlink_to("../commands")
    Path("CLAUDE.md").symlink_to("docs/rules.md")
    for path in ("commands/go.md", "docs/rules.md"):
        assert refusal("doc", "new", path, "--title", "T", env=AGENT)["code"] == "not_allowed"
    assert data("doc", "new", "docs/other.md", "--title", "T", env=AGENT)["changed"]


def test_an_agent_cannot_reach_another_villes_docs(secret):
    write_ville(folder=secret.parent)
    command = ("-C", secret.parent, "doc", "read", "secret.md")
    assert refusal(*command, env=AGENT)["code"] == "not_allowed"
    assert data(*command)["text"] == "# Secret\n"


def test_a_worktree_shares_the_notes_and_has_its_own_project_docs(plan, doc, sandbox):
    sandbox.init_git()
    tree = sandbox.root / "tree"
    sandbox.git("worktree", "add", "--quiet", tree)
    (tree / "sub").mkdir()
    readme = doc("README.md")
    readme.version()
    os.chdir(tree / "sub")
    for each in (plan, readme):
        each.edit("from the worktree", "--append", env=AGENT | {"TOMVILLE_PROJECT": str(sandbox.project)})
    assert [each["path"] for each in data("doc", "list", ".")] == ["notes/plan.md", "README.md"]
    assert refusal("doc", "read", readme.file)["code"] == "outside_roots"
    os.chdir(sandbox.project)
    assert plan.text.endswith("from the worktree\n")
    assert not (tree / "notes").exists()
    assert (readme.text, readme.log()) == ("# Project\n", [("test", "seen")])
    assert data("-C", tree, "doc", "read", "README.md")["text"] == "# Project\nfrom the worktree\n"


def test_the_doctor_names_a_root_that_leads_out(doc):
    write_ville(f'[docs]\nroots = ["../wiki"]\n{TEAM}')
    assert "`../wiki` in docs.roots leads outside the project" in tmv("doctor").out


@pytest.mark.parametrize("is_there", [False, True])
def test_notes_stay_out_of_git_in_a_clone_unless_the_folder_was_there_before(sandbox, doc, is_there):
    sandbox.init_git()
    if is_there:
        doc("notes/old.md").save("# Old\n")
    data("doc", "new", "notes/plan.md", "--title", "Plan")
    assert ("notes/plan.md" in sandbox.git("ls-files", "--others", "--exclude-standard")) == is_there

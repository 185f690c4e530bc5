"""The real Codex starts under each of its user's own sandbox settings."""

import json

import pytest

from tests.support.real_team import trusted_ville
from tests.support.script import say, shell
from tests.support.ville import Ville


def configure(real_agents, first_lines="", last_lines=""):
    file = real_agents.codex_home / "config.toml"
    file.write_text(f"{first_lines}\n{file.read_text()}{last_lines}\n")


def test_once_trusted_it_writes_the_store_its_branch_and_its_users_own_folders(sandbox, real_agents):
    own, other = sandbox.root / "own", sandbox.root / "other"
    own.mkdir()
    other.mkdir()
    configure(real_agents, last_lines=f"writable_roots = {json.dumps([str(own)])}")
    sandbox.init_git()
    ville = Ville(sandbox, "boss=claude", "dev=codex:worktree")
    dev = ville.up("dev", "--no-office")["dev"]
    assert dev["state"] == "waiting"
    real_agents.trust_codex_folder(dev["pane_id"])
    real_agents.trust_codex_hooks(dev["pane_id"])
    real_agents.model.on(
        "Get to work",
        shell(f"touch {own}/file {other}/file"),
        shell("echo hi > hi.txt && git add hi.txt && git commit -m 'Add hi'"),
        shell("tmv task new 'From the sandbox'"),
        say("Done."),
    )
    sandbox.tmv("send", "dev", "Get to work", "--wait", timeout=120)
    assert "From the sandbox" in sandbox.tmv("task", "list").stdout
    assert "Add hi" in sandbox.git("log", "tomville/dev")
    assert ((own / "file").exists(), (other / "file").exists()) == (True, False)


@pytest.mark.parametrize(
    "setting",
    [
        'sandbox_mode = "read-only"',
        'sandbox_mode = "workspace-write"',
        'default_permissions = ":read-only"',
        'default_permissions = ":workspace"',
    ],
)
def test_it_does_not_exit_over_the_folders_that_it_is_given(sandbox, real_agents, setting):
    configure(real_agents, setting)
    dev = trusted_ville(sandbox, real_agents, "dev=codex").up("--no-office", check=False)["dev"]
    assert (dev["state"], "trust Tomville's hooks" in dev["detail"]) == ("waiting", True), dev["detail"]


def test_a_project_that_keeps_it_read_only_is_explained_and_the_fix_works(sandbox, real_agents):
    (sandbox.project / ".codex").mkdir()
    (sandbox.project / ".codex/config.toml").write_text('sandbox_mode = "read-only"\n')
    ville = trusted_ville(sandbox, real_agents, "dev=codex")
    fix = "config set agents.dev.sandbox workspace-write"
    assert f"tmv {fix}" in ville.up("--no-office", check=False)["dev"]["detail"]
    sandbox.tmv(*fix.split())
    assert "trust Tomville's hooks" in ville.up("--no-office")["dev"]["detail"]

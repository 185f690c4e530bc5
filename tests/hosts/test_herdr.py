"""What is particular to herdr, against the fake server."""

import pytest

from tests.support.ville import Ville
from tomville.hosts.choice import examine
from tomville.hosts.herdr_socket import default_socket
from tomville.hosts.panes import surrounding_host

LISTENER = r"""printf '\033]2;Gemini at work\007ready %s\n' "$*"
while read -r line; do echo "$line" >>~/heard; done"""


@pytest.fixture
def herdr(herdr_site):
    return herdr_site.fake


@pytest.fixture
def gemini_ville(sandbox, herdr):
    sandbox.install("gemini", LISTENER)
    ville = Ville(sandbox, "gem=gemini:tab")
    sandbox.tmv("config", "set", "agents.gem.model", "flash")
    return ville


def wait_until_followed(sandbox, herdr, *panes):
    def followed():
        return [
            sorted(entry["pane_id"] for entry in each if "pane_id" in entry) for each in herdr.subscriptions
        ]

    sandbox.wait_for(followed, what=f"one stream for {panes}", until=[sorted(panes)].__eq__)


def take_a_turn(ville, herdr, pane):
    herdr.set_status(pane, "working")
    ville.wait_for_agent("gem", status="working")
    herdr.set_status(pane, "idle")
    ville.wait_for_agent("gem", status=("done", "idle"))


def test_another_kind_has_herdrs_status_and_is_prompted_only_when_that_is_allowed(
    sandbox, herdr, gemini_ville
):
    ville, heard = gemini_ville, sandbox.home / "heard"
    pane = ville.up("--no-office")["gem"]["pane_id"]
    assert herdr.status(pane) == "idle"
    herdr.wait_for_screen(pane, "ready --model flash")
    sent = ville.send("gem", "two\nlines")
    ville.wait_for_message(sent, reason="gem reads its mail with `tmv inbox`")

    herdr.set_status(pane, "blocked")
    ville.wait_for_agent("gem", status="blocked")
    sandbox.tmv("config", "set", "agents.gem.deliver", "type")
    herdr.set_status(pane, "working")
    ville.wait_for_agent("gem", status="working")
    assert not heard.exists()

    herdr.set_status(pane, "idle")
    sandbox.wait_for(lambda: heard.exists() and "two lines" in heard.read_text(), what="the message")
    assert [asked["target"] for asked in herdr.sent("agent.prompt")] == [pane, pane]


def test_statuses_are_followed_through_every_way_in_which_the_stream_fails(sandbox, herdr, gemini_ville):
    ville = gemini_ville
    pane = ville.up("--no-office")["gem"]["pane_id"]
    for mishap in (herdr.lose_events, herdr.drop_streams, lambda: herdr.restart(keep_processes=True)):
        wait_until_followed(sandbox, herdr, pane)
        mishap()
        take_a_turn(ville, herdr, pane)

    herdr.refuse_subscriptions()
    herdr.drop_streams()
    take_a_turn(ville, herdr, pane)
    assert herdr.subscriptions == []
    herdr.refuse_subscriptions(False)
    wait_until_followed(sandbox, herdr, pane)

    moved = herdr.move_to_new_workspace(pane)
    wait_until_followed(sandbox, herdr, moved)
    ville.wait_for_agent("gem", pane_id=moved)
    take_a_turn(ville, herdr, moved)
    assert ville.agent("gem")["focused"] is False
    sandbox.tmv("open", "gem")
    ville.wait_for_agent("gem", focused=True, workspace_id=moved.partition(":")[0], title="Gemini at work")
    assert len(ville.events("agent.arrived")) == 1
    assert sandbox.json("status")["errors"] == []


@pytest.mark.parametrize("closing", ["pane", "tab", "workspace"])
def test_an_agent_leaves_with_its_pane_tab_or_workspace(sandbox, herdr, gemini_ville, closing):
    pane = herdr.move_to_new_workspace(gemini_ville.up("--no-office")["gem"]["pane_id"])
    wait_until_followed(sandbox, herdr, pane)
    key = f"{closing}_id"
    herdr.call(f"{closing}.close", **{key: herdr.call("pane.get", pane_id=pane)["pane"][key]})
    gemini_ville.wait_for_agent("gem", presence="stopped")
    wait_until_followed(sandbox, herdr)


def test_a_dialog_that_herdr_takes_for_idle_gets_no_key(sandbox, fake_agents, herdr):
    ville, boss = Ville(sandbox, "boss=claude"), fake_agents["boss"]
    pane = ville.up("--no-office")["boss"]["pane_id"]
    ville.wait_until_settled("boss")
    boss.show_dialog("menu")
    boss.forget_keys()
    herdr.wait_for_status(pane, "idle", "done")

    sent = ville.send("boss", "how is it going")
    ville.wait_for_message(sent, reason=("boss shows no input box", "boss is waiting at a dialog"))
    assert boss.keys == b""
    boss.close_dialog()
    ville.wait_for_message(sent, state="delivered")
    assert boss.answers == []


def test_two_villes_may_have_agents_of_one_name_and_keep_them_apart(sandbox, fake_agents, herdr_site):
    sandbox.install("gemini", LISTENER)
    projects = [sandbox.project, sandbox.root / "other"]
    projects[1].mkdir()
    panes = []
    for project in projects:
        sandbox.tmv("new", "--yes", "--agent=boss=claude", "--agent=gem=gemini:tab", cwd=project)
        panes.append([agent["pane_id"] for agent in sandbox.json("up", "--no-office", cwd=project)["agents"]])

    names = sandbox.wait_for(
        herdr_site.agent_names, what="four names", until=lambda names: all(names.values())
    )
    assert len(set(names.values())) == 4
    assert sorted(name.partition("-")[0] for name in names.values()) == ["boss", "boss", "gem", "gem"]
    for project, own in zip(projects, panes, strict=True):
        assert [agent["pane_id"] for agent in sandbox.json("status", cwd=project)["agents"]] == own
    sandbox.tmv("down", "--agents", "--yes")
    assert herdr_site.panes() == panes[1]


def test_a_hand_started_agent_goes_by_herdrs_name_for_it(sandbox, herdr, herdr_site, gemini_ville):
    for name in ("gem", "scout"):
        pane = herdr_site.open_shell()
        herdr.run(pane, "gemini")
        herdr.wait_for_status(pane, "idle")
        herdr.call("agent.rename", target=pane, name=name)
    assert gemini_ville.up("--no-office")["gem"]["state"] == "running"
    assert gemini_ville.agent("scout")["pane_id"] == pane


def test_a_worktree_gets_a_workspace_of_its_own(sandbox, fake_agents, herdr, herdr_site):
    sandbox.init_git()
    ville = Ville(sandbox, "boss=claude", "ann=claude:worktree")
    pane = herdr.call("pane.get", pane_id=ville.up("--no-office")["ann"]["pane_id"])["pane"]
    workspaces = {each["workspace_id"]: each for each in herdr.call("workspace.list")["workspaces"]}
    workspace = workspaces[pane["workspace_id"]]
    assert (workspace["worktree"]["checkout_path"], workspace["pane_count"]) == (ville.agent("ann")["cwd"], 1)


def test_from_outside_the_team_gets_a_workspace_and_the_command_that_shows_it(sandbox, fake_agents, herdr):
    outside = dict.fromkeys(("HERDR_ENV", "HERDR_PANE_ID", "HERDR_SOCKET_PATH")) | {"TOMVILLE_HOST": "herdr"}
    Ville(sandbox, "boss=claude")
    assert sandbox.json("up", env=outside)["attach"] == ["herdr"]
    workspace = herdr.call("workspace.list")["workspaces"][-1]
    assert (workspace["label"].startswith("tmv-project-"), workspace["tab_count"]) == (True, 2)


@pytest.mark.parametrize(
    ("version", "level"), [("0.8.2", "warning"), ("0.9.0", "ok"), ("0.9.5", "ok"), ("0.10.0", "warning")]
)
def test_a_version_outside_the_tested_range_is_a_warning(herdr, version, level):
    herdr.version = version
    assert [(fact.level, version in fact.text) for fact in examine("auto")] == [(level, True)]


def test_the_socket_is_looked_for_where_herdr_looks(sandbox, monkeypatch):
    assert default_socket() == f"{sandbox.home}/.config/herdr/herdr.sock"
    monkeypatch.setenv("XDG_CONFIG_HOME", "/config")
    monkeypatch.setenv("HERDR_SESSION", "work")
    assert default_socket() == "/config/herdr/sessions/work/herdr.sock"
    monkeypatch.setenv("HERDR_SOCKET_PATH", "/given.sock")
    assert default_socket() == "/given.sock"


@pytest.mark.parametrize("inner", ["herdr", "tmux"])
def test_of_two_nested_hosts_the_inner_one_counts(monkeypatch, inner):
    for name, value in {"HERDR_ENV": "1", "TMUX_PANE": "%1", "TERM_PROGRAM": inner}.items():
        monkeypatch.setenv(name, value)
    assert surrounding_host() == inner

"""Seeing, starting, reaching and stopping the team on another machine."""

import json

from tests.cli.running import OWNER, data, refusal, tmv
from tests.support.counterparts import require
from tests.support.fake_control import FakeAgents
from tests.support.sshd import Far, wait_for_link
from tests.support.waiting import wait_for


def outcomes(report):
    return [(agent["name"], agent["state"]) for agent in report["agents"]]


def findings(report):
    return [(each["level"], each["text"]) for each in report["checks"] if each["section"] == "Machines"]


def test_far_agents_are_in_status_the_chart_the_brief_and_the_doctors_report(sandbox, home, far):
    here = far.link_from(sandbox)
    far.sandbox.tmv("task", "new", "Far work")
    far.sandbox.tmv("task", "take", "T1", "--as", "codex1")
    home.wait_for_agent("codex1@server", task="T1")
    assert [(agent["name"], agent["machine"]) for agent in data("status")["agents"]] == [
        *(("boss", None), ("ann", None)),
        *(("chief@server", "server"), ("codex1@server", "server")),
    ]
    shown = tmv("status").out
    assert "server · 2 agents · linked" in shown
    assert "T1 Far work" in shown
    assert "`tmv up --machine server`" in shown
    assert [agent["name"] for agent in data("status", "--agent", "codex1@server")["agents"]] == [
        "codex1@server"
    ]
    assert data("task", "list") == []
    assert refusal("remove", "codex1@server")["message"].endswith("Run it on server.")
    managers = {agent["name"]: agent["reports_to"] for agent in data("org-chart")["agents"]}
    assert managers == {"boss": OWNER, "ann": "boss", "chief@server": OWNER, "codex1@server": "chief@server"}
    assert "codex1@server" in tmv("org-chart").out
    assert "Other machines: chief@server (team of 2, linked)" in tmv("brief", "--as", "boss").out
    taken = [each["event"] for each in home.events("machine.event") if each["event"].get("task") == "T1"]
    assert [event["type"] for event in taken] == [event["type"] for event in far.ville.events("task.")]
    assert home.events("task.") == []
    assert "task.created@server" in tmv("log").out

    def doctor():
        return findings(json.loads(tmv("doctor", "--json").out))

    [(level, text)] = doctor()
    assert (level, f"answers for {far.sandbox.project} on server" in text) == ("ok", True)
    assert findings(far.sandbox.json("doctor", check=False)) == [("ok", f"{OWNER}@{here} follows this ville")]
    far.sshd.cut()
    since = wait_for_link(sandbox, "lost")["since"]
    assert [level for level, _ in doctor()] == ["warning"]
    assert "server · 2 agents · lost since " in tmv("status").out
    agent = home.agent("codex1@server")
    assert (agent["status"], agent["since"], agent["task"]) == ("unknown", since, "T1")
    far.sshd.change_host_key()
    far.sshd.restore()
    assert doctor() == [("problem", "server: the host key of server has changed")]
    wait_for(lambda: "host key" in data("machine", "list")[0]["reason"], 90)
    assert data("machine", "list")[0]["since"] == since
    assert [event["state"] for event in home.events("machine.state")] == ["connecting", "linked", "lost"]


def test_a_far_team_is_started_written_to_opened_and_stopped(sandbox, home):
    require("tmux")
    with Far("chief=claude", "dev=claude:tab") as far:
        agents = FakeAgents(far.sandbox)
        here = far.link_from(sandbox)
        assert refusal("open", "dev@server")["code"] == "no_pane"
        assert refusal("open", "nobody@server")["code"] == "unknown_agent"
        assert refusal("up", "--machine", "server", "--as", "ann")["code"] == "not_allowed"
        assert refusal("up", "--machine", "nowhere")["code"] == "unknown_machine"
        assert refusal("up", "nobody@server")["message"].startswith("On server: ")
        data("up", "--machine", "server", "--dry-run")
        assert agents["chief"].launches == []

        started = data("up", "--machine", "server")
        assert outcomes(started) == [("chief@server", "started"), ("dev@server", "started")]
        home.wait_until_settled("chief@server", "dev@server")
        assert data("send", "dev@server", "Build it", "--wait", "--timeout", 60_000)["state"] == "delivered"
        agents["dev"].wait_to_hear(f"from {OWNER}@{here}, the owner] Build it")

        # Neither the far team nor its keeper hangs on the connection that started it.
        far.sshd.cut()
        wait_for_link(sandbox, "lost")
        far.sshd.restore()
        home.wait_for_agent("dev@server", 60, status=("idle", "done"))
        assert far.sandbox.json("keeper", "status")["running"]

        shell = sandbox.open_pane()
        sandbox.type(shell, "tmv open dev@server; echo back-$?\r")
        sandbox.wait_for_screen(shell, "Build it")
        sandbox.type(shell, "typed from afar")
        wait_for(lambda: agents["dev"].draft == "typed from afar")
        far.sandbox.tmux("detach-client")
        sandbox.wait_for_screen(shell, "back-0")

        assert "--yes" in refusal("down", "--machine", "server")["message"]
        assert outcomes(data("down", "dev@server")) == [("dev@server", "stopped")]
        assert ("chief@server", "stopped") in outcomes(data("down", "--machine", "server", "--yes"))
        home.wait_for_agent("chief@server", presence="stopped")
        assert {agents[name].showing for name in ("chief", "dev")} == {"stopped"}

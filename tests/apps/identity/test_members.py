"""Creating and removing agents, templates and the org chart."""

import os
from pathlib import Path

import pytest

from tests.cli.running import data, refusal, tmv, write_ville
from tests.support.dialogue import Person
from tests.support.ville import Ville

SOULS = Path(".tomville/agents")


def write_soul(name, front):
    (SOULS / name).mkdir(parents=True, exist_ok=True)
    (SOULS / name / "SOUL.md").write_text(f"---\n{front}\n---\n")


def chart():
    return {agent["name"]: agent for agent in data("org-chart")["agents"]}


def test_create_saves_a_soul_an_avatar_and_a_table_and_run_passes_the_soul_on(sandbox, fake_agents):
    Ville(sandbox, "boss=claude")
    options = ("--dna", "0A3F201", "--title", "QA: lead", "--sort-order", "0", "--text", "Trust nothing.")
    assert data("create", "--name", "Zoë Q", "--reports-to", "test", *options)["name"] == "zoe-q"
    assert (SOULS / "zoe-q/avatar.svg").read_text().startswith("<svg")
    assert "reports_to: human:default" in (SOULS / "zoe-q/SOUL.md").read_text()
    zoe = data("status")["agents"][1]
    assert [zoe[key] for key in ("display_name", "job_title", "sprite", "kind")] == [
        "Zoë Q",
        "QA: lead",
        "0a3f201",
        "claude",
    ]

    sandbox.open_pane("tmv", "zoe-q")
    fake_agents["zoe-q"].wait_until("idle")
    told = " ".join(fake_agents["zoe-q"].launches[0].argv)
    assert "- Title: QA: lead" in told
    assert "Trust nothing." in told
    here = sandbox.wait_for(lambda: chart()["zoe-q"], what="zoe-q", until=lambda zoe: zoe["status"] == "idle")
    assert (here["online"], here["typing"], here["session"][:3]) == (True, False, "tv-")
    assert data("send", here["session"], "hello")["to"] == "zoe-q"
    assert "tmv down zoe-q" in refusal("remove", "zoe-q")["message"]


def test_create_asks_when_it_is_told_nothing():
    write_ville()
    Person({"Its name": ["Cy"], "title": ["Writer"], "reports to": ["ann"], "kind": ["Codex"]}).runs("create")
    assert [chart()["cy"][key] for key in ("job_title", "reports_to", "kind")] == ["Writer", "ann", "codex"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "Give the agent an id"),
        (("--name", "山田"), "Give the agent an id"),
        (("../cy",), "cannot be an agent's name"),
        (("test",), "your name"),
        (("cy", "--dna", "xyz"), "seven hex digits"),
        (("cy", "--apps", "tasks,games"), "no app `games`"),
        (("cy", "--reports-to", "nobody"), "can report to: boss, ann, bob"),
        (("cy", "--kind", "sh"), "not a kind"),
        (("cy", "--model=--yolo"), "one word"),
    ],
)
def test_a_wrong_answer_creates_nothing(arguments, cause):
    before = write_ville().read_bytes()
    assert cause in refusal("create", *arguments, exit_code=2)["message"]
    assert (SOULS.exists(), Path(".tomville/ville.toml").read_bytes()) == (False, before)


def test_create_adds_only_the_half_that_is_missing():
    write_ville()
    write_soul("cy", "title: Mine")
    assert "tmv create cy" in tmv("doctor").out
    assert "tmv create cy" in refusal("run", "cy")["message"]
    data("create", "cy")
    data("create", "bob", "--title", "Builder")
    assert [(chart()[name]["job_title"], chart()[name]["kind"]) for name in ("cy", "bob")] == [
        ("Mine", "claude"),
        ("Builder", "codex"),
    ]
    assert refusal("create", "cy", "--title", "Other")["code"] == "agent_exists"


def test_remove_frees_its_cards_and_keeps_all_that_it_made(sandbox):
    sandbox.init_git()
    data("new", "--yes", "--team", "pipeline")
    data("create", "planner", "--text", "My own words")
    data("task", "new", "Plan", "--agent", "planner")
    data("send", "human:default", "Goodbye", "--as", "planner")

    removed = data("remove", "planner")
    assert "My own words" in Path(removed["soul"], "SOUL.md").read_text()
    assert (removed["released"], data("task", "show", "T1")["agent"], os.listdir(SOULS)) == (["T1"], None, [])
    assert (list(chart()), data("status")["stages"]) == (["coder", "tester"], ["coder", "tester"])
    assert "planner" not in Path(".tomville/ville.toml").read_text() + Path("AGENTS.md").read_text()
    assert [message["text"] for message in data("inbox")] == ["Goodbye"]
    assert refusal("remove", "planner")["code"] == "unknown_agent"


def test_remove_cancels_the_scheduled_messages_from_it_and_to_it():
    write_ville()
    for sender, recipient in (("ann", "boss"), ("boss", "ann"), ("boss", "bob")):
        data("send", recipient, "Any news?", "--every", "1h", "--as", sender)
    assert "cancelled: S1, S2" in tmv("remove", "ann", "--dry-run").out
    assert data("remove", "ann")["cancelled"] == ["S1", "S2"]
    assert [message["id"] for message in data("scheduled", "list")] == ["S3"]


def test_the_startup_is_five_roles_under_a_pm_who_may_all_write_to_one_another(sandbox):
    sandbox.init_git()
    Person({"template": ["Startup"]}).runs("new", template="?", no_start=True)
    lines = [
        line.split("  ")[0].rstrip() or line.split()[1]
        for line in tmv("list-agents", "--as", "growth").out.splitlines()
    ]
    assert lines == ["test", "└─ pm", "designer", "developer", "growth", "support"]
    assert {agent["reports_to"] for agent in chart().values()} == {"test", "pm"}
    assert len({agent["sprite"] for agent in data("status")["agents"]}) == 5
    assert data("send", "support", "hello", "--as", "growth")["state"] == "queued"
    assert {check["level"] for check in data("doctor")["checks"] if check["section"] == "Souls"} == {"ok"}

    write_soul("dev1", "title: Mine")
    data("new", "--yes", "--force", "--template", "developer")
    assert [agent["job_title"] for agent in chart().values()] == ["Tech Lead", "Mine", "Developer"]
    assert refusal("send", "dev2", "hello", "--as", "dev1")["code"] == "not_allowed"


def test_an_unknown_template_is_answered_with_the_known_ones():
    for arguments in (["--template"], ["--template", "circus"]):
        assert "startup " in refusal("new", "--yes", *arguments, exit_code=2)["message"]


def test_the_chart_is_a_sorted_tree_whatever_the_souls_say():
    write_ville()
    write_soul("boss", "reports_to: bob\nsort_order: 2")
    write_soul("ann", "reports_to: ghost\nsort_order: 3")
    write_soul("bob", "reports_to: boss")
    assert [(name, agent["reports_to"]) for name, agent in chart().items()] == [
        ("bob", "test"),
        ("boss", "bob"),
        ("ann", "test"),
    ]
    doctor = tmv("doctor").out
    assert "bob cannot report to boss: that would make a circle" in doctor
    assert "ann cannot report to ghost: there is no such agent" in doctor


def test_create_with_only_a_dna_asks_for_the_name_and_nothing_else():
    write_ville()
    person = Person({"Its name": ["Alice"]})
    created = person.runs("create", dna="0a3f201")
    assert (created["name"], created["dna"], len(person.asked)) == ("alice", "0a3f201", 1)

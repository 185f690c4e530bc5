"""Prompts that went past Tomville: those that a hook overhears, and those guessed from the timing."""

import json
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.support.fake_team import start_fakes
from tests.support.ville import Ville
from tomville.actions.context import scratch
from tomville.apps.agents import presence
from tomville.apps.messages import guess, keyless, mailbox
from tomville.base import clock
from tomville.base.paths import find_ville
from tomville.hosts import seats
from tomville.hosts.panes import Pane


def test_a_direct_prompt_to_a_teammate_is_logged_and_never_delivered(sandbox):
    ville = Ville(sandbox)
    ville.hook("ann", "SessionStart.startup")
    ville.sql("UPDATE agents SET pane_id = 'w1:p2' WHERE name = 'ann'")
    _, second_name = seats.names_in_host(find_ville(), "ann")
    elsewhere = second_name[:-1] + ("1" if second_name.endswith("0") else "0")
    targets = ("ann", "w1:p2", second_name, elsewhere, "w9:p9", "stranger", "bob", "''")
    script = "cd src\n" + "\n".join(f"herdr agent prompt {each} 'for {each}\x1b' --wait" for each in targets)

    assert ville.hook("boss", "PreToolUse.Bash", tool_input={"command": script}) == ""
    ville.hook(
        "bob", "PreToolUse-apply_patch", kind="codex", tool_input={"command": "herdr agent prompt ann x"}
    )
    ville.hook("bob", "PreToolUse-Bash", kind="codex", tool_input={"command": "herdr agent prompt boss done"})

    copied = [json.loads(line) for line in (ville.folder / "messages.jsonl").read_text().splitlines()]
    assert [(line["from"], line["to"], line["text"], line["via"]) for line in copied] == [
        ("boss", "ann", "for ann", "hook"),
        ("boss", "ann", "for w1:p2", "hook"),
        ("boss", "ann", f"for {second_name}", "hook"),
        ("bob", "boss", "done", "hook"),
    ]
    assert ville.hook("ann", "Stop") == ""
    assert (sandbox.json("inbox", "--as", "ann"), ville.agent("ann")["unread"]) == ([], 0)
    assert {message["state"] for message in sandbox.json("conversation", "ann")} == {"logged"}


def test_in_herdr_a_prompt_is_logged_or_else_guessed_but_never_both(sandbox, fake_agents, herdr_site):
    ville = start_fakes(sandbox, fake_agents, "boss", "ann")
    fake_agents["boss"].stay_working()
    ville.send("boss", "keep busy", "--until", "delivered", "--timeout", "60000")
    ann, command = fake_agents["ann"], f"herdr agent prompt {ville.pane('ann')} overheard"

    ville.hook("boss", "PreToolUse.Bash", tool_input={"command": command})
    for text in ("overheard", "out of sight"):
        ann.wait_until("idle")
        herdr_site.call("agent.prompt", target="ann", text=text)
        sandbox.wait_for(lambda: ann.hooks, until=lambda ran, text=text: text in str(ran))

    history = sandbox.wait_for(
        lambda: sandbox.json("conversation", "ann"), until=lambda messages: messages[-1]["via"] == "guess"
    )
    assert [(message["from"], message["via"]) for message in history[1:]] == [
        ("boss", "hook"),
        ("?", "guess"),
    ]


def test_a_prompt_to_another_villes_agent_of_the_same_name_is_not_ours(sandbox, fake_agents, herdr_site):
    elsewhere = sandbox.root / "elsewhere"
    elsewhere.mkdir()
    sandbox.tmv("new", "--yes", "--agent=ann=claude:tab", cwd=elsewhere)
    sandbox.tmv("up", "--no-office", cwd=elsewhere)
    sandbox.wait_for(
        lambda: "ann" in herdr_site.agent_names().values(), what="the other ann to take the name"
    )
    ville = Ville(sandbox, "ann=claude:tab", "boss=claude:tab")
    ville.up("--no-office")
    names = seats.names_in_host(find_ville(), "ann")

    script = "\n".join(f"herdr agent prompt {name} {name}" for name in names)
    ville.hook("boss", "PreToolUse.Bash", tool_input={"command": script})

    history = sandbox.json("conversation", "ann")
    assert [message["text"] for message in history if message["via"] == "hook"] == [names[1]]


class Team:
    """A working boss and an idle ann in herdr, on a clock that the test moves."""

    def __init__(self, ctx, monkeypatch):
        self.ctx, self.now, self.is_shown = ctx, 1_800_000_000.0, False
        monkeypatch.setattr(clock, "now", lambda: self.now)
        monkeypatch.setattr(
            guess, "look_at", lambda panes: {pane: SimpleNamespace(is_shown=self.is_shown) for pane in panes}
        )
        for name, status in (("boss", "working"), ("ann", "idle")):
            self.seat(name, "herdr")
            presence.arrive(ctx, name, "claude")
            self.set(name, status)
        self.restart_keeper()

    def seat(self, name, host):
        seats.save(self.ctx.ville, seats.Seat(name, "claude", pane=Pane(host, "", "1", f"pane-{name}")))

    def set(self, name, status, then_seconds=0):
        presence.set_status(self.ctx, name, status, "hook")
        self.now += then_seconds

    def restart_keeper(self):
        self.guesser = guess.Guesser()
        self.guesser.step(self.ctx)

    def guesses(self):
        self.guesser.step(self.ctx)
        rows = self.ctx.store.rows("SELECT sender, recipient, state FROM messages WHERE via = 'guess'")
        return list(map(tuple, rows))


@pytest.fixture
def team(sandbox, monkeypatch):
    with closing(scratch(sandbox.project, "[agents.boss]\n[agents.ann]\n")) as ctx:
        yield Team(ctx, monkeypatch)


def test_a_turn_that_begins_beside_a_working_agent_is_guessed_once_to_come_from_nobody_known(team):
    team.set("ann", "working")
    assert team.guesses() == [("?", "ann", "logged")]

    team.restart_keeper()
    assert len(team.guesses()) == 1

    team.set("ann", "done")
    team.set("boss", "done", then_seconds=3)
    team.set("ann", "working")
    assert len(team.guesses()) == 2


def hand_over_mail(team):
    mailbox.post(team.ctx, "boss", "ann", "hello", "send")
    keyless.claim(team.ctx, "ann")


def log_a_prompt_that_waits_at_a_dialog(team):
    mailbox.log_seen(team.ctx, "boss", "ann", "hello", "hook")
    team.now += 120
    team.restart_keeper()


@pytest.mark.parametrize(
    "explain",
    [
        hand_over_mail,
        log_a_prompt_that_waits_at_a_dialog,
        pytest.param(lambda team: team.set("boss", "done", then_seconds=8), id="nobody else has worked"),
        pytest.param(lambda team: setattr(team, "is_shown", True), id="its user is looking"),
        pytest.param(lambda team: team.seat("ann", "tmux"), id="not in herdr"),
        pytest.param(lambda team: team.set("ann", "blocked"), id="a dialog was answered"),
        pytest.param(lambda team: presence.note_background(team.ctx, "ann", 0, 1), id="its own shell ended"),
    ],
)
def test_nothing_is_guessed_when_there_is_a_better_explanation(team, explain):
    explain(team)
    team.set("ann", "working")

    assert team.guesses() == []


def test_a_message_explains_only_one_turn(team):
    hand_over_mail(team)
    for status in ("working", "done", "working"):
        team.set("ann", status)

    assert len(team.guesses()) == 1

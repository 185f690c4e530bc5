"""The real Claude Code, answered from a phone. The Bot API is a fake, on loopback."""

import re
from pathlib import Path

import pytest

from tests.support import captures
from tests.support.real_team import start_alone
from tests.support.script import say, shell, tool
from tests.support.telegram import fake_telegram, labels, pair, styled
from tests.support.waiting import wait_for

DIALOG = "Do you want to proceed?"


class Table:
    """A ville whose one agent, `solo`, is at its terminal, and whose owner is at the phone."""

    def __init__(self, sandbox, real_agents, api):
        self.sandbox, self.agents, self.model = sandbox, real_agents, real_agents.model
        self.ville = start_alone(sandbox, real_agents, "claude")
        self.pane = self.ville.pane("solo")
        sandbox.tmv("config", "set", "grace_seconds", "0")
        sandbox.tmv("mode", "full")
        self.phone = pair(sandbox, api, "--approvals", "on")

    def start(self, name, *steps):
        """Has the agent play these steps, by a message from the phone."""
        self.ville.wait_until_settled("solo")
        self.model.on(f"job {name}", *steps, say(f"After {name}."))
        self.phone.ask(f"job {name}", "→ solo")

    def card(self, *texts):
        return self.phone.sees(*texts, timeout=90)

    def say_yes_at_terminal(self):
        self.sandbox.wait_for_screen(self.pane, DIALOG)
        self.agents.press_until(self.pane, "Enter", lambda screen: DIALOG not in screen)

    def has(self, file):
        return (self.sandbox.project / file).exists()


@pytest.fixture
def table(sandbox, real_agents):
    with fake_telegram(sandbox) as api:
        yield Table(sandbox, real_agents, api)


def test_the_main_session_is_answered_from_the_phone_or_its_terminal_whichever_is_first(table, sandbox):
    phone = table.phone
    for mode in ("full", "all"):
        phone.ask(f"/mode {mode}", f"Mode: {mode}")
        table.start(f"allow-{mode}", shell(f"touch allowed-{mode}"))
        card = table.card(f"touch allowed-{mode}", "Allow once")
        sandbox.wait_for_screen(table.pane, DIALOG)
        phone.tap(card, "Allow once")
        sandbox.wait_for_screen(table.pane, f"After allow-{mode}.")
        assert table.has(f"allowed-{mode}")

        table.start(f"terminal-{mode}", shell(f"touch terminal-{mode}"))
        card = table.card(f"touch terminal-{mode}", "Allow once")
        table.say_yes_at_terminal()
        assert labels(table.card(f"touch terminal-{mode}", "Answered at the terminal")) == []
        assert phone.tap(card, "Deny") == "That is settled already. Answered at the terminal."
        wait_for(lambda mode=mode: table.has(f"terminal-{mode}"))

    table.start("deny", shell("touch denied"))
    phone.send("Use the makefile", reply_to=table.card("touch denied", "Deny"))
    table.model.wait_for_text("The owner said no: Use the makefile")

    sandbox.tmv("config", "set", "approvals.timeout_seconds", "4")
    table.start("slow", shell("touch too-late"))
    table.model.wait_for_text("Nobody answered in time")
    assert labels(table.card("touch too-late", "Timed out: denied")) == []
    assert (table.has("denied"), table.has("too-late")) == (False, False)


def test_a_form_and_a_plan_are_answered_from_the_phone(table, sandbox):
    phone = table.phone
    form = captures.payload("claude", "PermissionRequest.AskUserQuestion.multi")["tool_input"]
    table.start("form", tool("AskUserQuestion", **form))
    checks = table.card("Which checks?", "Submit answers")
    phone.ask("DuckDB", "Noted.", reply_to=table.card("Which database?"))
    for label in ("Lint", "Types", "Submit answers"):
        phone.tap(checks, label)
    table.model.wait_for_text('"Which database?"="DuckDB", "Which checks?"="Lint, Types"')

    # Claude Code takes the plan from a file, whose name it gives only to its model.
    table.start("think", tool("EnterPlanMode"))
    sandbox.wait_for_screen(table.pane, "After think.")
    plan = Path(re.findall(r"/[\w./-]+/plans/[\w-]+\.md", str(table.model.requests[-1].body))[-1])
    plan.parent.mkdir(exist_ok=True)
    plan.write_text("# Steps\n\n1. Fix it\n")
    table.start("draft", tool("ExitPlanMode"))
    first = table.card("solo · plan", "1. Fix it", "Send back")
    assert "Steps" in styled(first, "bold")
    phone.send("Add a test", reply_to=first)
    table.model.wait_for_text("The owner sent the plan back: Add a test")

    plan.write_text("# Steps\n\n1. Test it\n2. Fix it\n")
    table.start("plan", tool("ExitPlanMode"))
    assert phone.tap(table.card("1. Test it", "Approve"), "Approve") == "Approved from Telegram."
    table.model.wait_for_text("User has approved your plan")
    sandbox.wait_for_screen(table.pane, "After plan.")


def test_a_background_sub_agent_is_announced_on_full_and_held_on_all(table, sandbox):
    phone = table.phone
    table.model.on(
        "the errand", *(shell(f"touch {file}") for file in ("one", "two", "three")), say("Did it.")
    )
    errand = {"description": "An errand", "prompt": "Do the errand", "subagent_type": "general-purpose"}
    table.start("delegate", tool("Agent", **errand, run_in_background=True))

    notice = table.card("solo · Bash · sub-agent", "touch one")
    assert labels(notice) == ["Hold sub-agents from now on"]
    phone.tap(notice, "Hold sub-agents from now on")
    table.say_yes_at_terminal()
    table.card("touch one", "Answered at the terminal")

    phone.tap(table.card("touch two", "Allow once"), "Allow once")

    held = table.card("touch three", "Answer at the terminal instead")
    assert (table.has("one"), table.has("two"), DIALOG in sandbox.screen(table.pane)) == (True, True, False)
    phone.tap(held, "Answer at the terminal instead")
    table.card("touch three", "Handed back to the terminal")
    assert not table.has("three")
    table.say_yes_at_terminal()
    wait_for(lambda: table.has("three"))

    # A keeper that one of its hooks started would be in the agent's network, out of the fake's reach.
    sandbox.tmv("down", "--agents", "--yes")
    sandbox.tmv("keeper", "stop")
    sandbox.tmv("keeper", "start")
    ladder = phone.ask("/mode", "Mode: all")
    assert labels(ladder) == ["○ off", "○ notify", "○ full", "● all"]
    phone.tap(ladder, "notify")
    assert "mode notify" in sandbox.tmv("status").stdout

"""Mail for the real CLIs arrives whole and once, and presses nothing that is not ours."""

import pytest

from tests.support.real_team import start_alone, times_told
from tests.support.script import say, shell

QUESTIONS = {"claude": "Do you want to proceed?", "codex": "Would you like to run the following command?"}
TEXTS = [
    "!touch ran",
    "/clear",
    "please print $HOME",
    "have a look at @README",
    "one\n!touch ran\n/clear\n\n  indented \\\nlast \\",
    "日本語 é 🐈 \"quoted\" 'single' `tick` <b>&amp;",
    "\n".join(f"line {number} " + "word " * 20 + "end" for number in range(50)),
]

pytestmark = pytest.mark.parametrize("cli", QUESTIONS)


def test_mail_waits_out_a_dialog_and_goes_round_a_draft(sandbox, real_agents, cli):
    script = "mkdir folder\nherdr agent prompt solo 'a note to myself'"
    real_agents.model.on("make a folder", shell(script, escalate=True), say("Made."))
    ville = start_alone(sandbox, real_agents, cli)
    pane = ville.pane("solo")
    ville.send("solo", "make a folder")
    sandbox.wait_for_screen(pane, QUESTIONS[cli], 90)
    overheard = sandbox.json("conversation", "solo")[-1]
    assert (overheard["from"], overheard["text"], overheard["state"]) == (
        "solo",
        "a note to myself",
        "logged",
    )

    gave_up = sandbox.tmv("send", "solo", "yes, how is it going", "--timeout", "4000", check=False)
    assert "queued (solo is waiting at a dialog)" in gave_up.stderr
    assert QUESTIONS[cli] in sandbox.screen(pane)
    real_agents.press_until(pane, "Escape", lambda screen: QUESTIONS[cli] not in screen)
    ville.wait_until_settled("solo")
    assert times_told(real_agents, "solo", "how is it going") == 1
    assert not (sandbox.project / "folder").exists()

    real_agents.wait_for_prompt(pane)
    sandbox.type(pane, "rename the")
    sandbox.wait_for_screen(pane, "rename the")
    sent = ville.send("solo", "past the draft")
    ville.wait_for_message(sent, reason="there is a draft in solo's input box")
    ville.wait_for_message(sent, 120, state="delivered")
    ville.wait_until_settled("solo")
    told = [times_told(real_agents, "solo", text) for text in ("past the draft", "how is it", "rename the")]
    assert told == [1, 1, 0]
    sandbox.wait_for_screen(pane, "rename the")


def test_any_text_arrives_as_it_was_written(sandbox, real_agents, cli):
    ville = start_alone(sandbox, real_agents, cli)

    for text in TEXTS:
        sent = ville.send("solo", text, "--timeout", "90000")
        prompts = [prompt.strip() for prompt in real_agents.model.requests[-1].user_texts]
        assert f"[tmv {sent['id']} from test, the owner] {text}" in prompts

    ville.send("solo", "in\u200bvisible\tand 🧑\u200d💻 e\u0301 too", "--timeout", "90000")
    assert times_told(real_agents, "solo", "💻") == 1
    assert times_told(real_agents, "solo", "You are solo") == 1
    assert not (sandbox.project / "ran").exists()

    sandbox.tmux("resize-window", "-t", ville.pane("solo"), "-x", "50", "-y", "12")
    ville.send("solo", "\n".join(f"{step}. a step" for step in range(1, 25)), "--timeout", "90000")
    assert times_told(real_agents, "solo", "23. a step\n24. a step") == 1

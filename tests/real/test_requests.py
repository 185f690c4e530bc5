"""Requests from the real CLIs, answered from the shell and at their own terminals."""

from tests.support.asking import wait_for_request, wait_for_state
from tests.support.script import say, shell, tool
from tests.support.ville import Ville
from tests.support.waiting import wait_for

CODEX_DIALOG = "Would you like to run the following command?"


def start(sandbox, real_agents, kind):
    sandbox.init_git()
    real_agents.trust(sandbox.project)
    ville = Ville(sandbox, f"dev={kind}")
    ville.up("--no-office")
    if kind == "codex":
        real_agents.trust_codex_hooks(ville.pane("dev"))
    ville.wait_until_settled("dev")
    return ville, ville.pane("dev")


def test_codex_is_announced_on_full_and_answered_on_all(sandbox, real_agents):
    ville, pane = start(sandbox, real_agents, "codex")
    sandbox.tmv("config", "set", "approvals.codex_hold_seconds", "200")

    def ask(word):
        ville.wait_until_settled("dev")
        file = sandbox.root / word
        real_agents.model.on(f"job {word}", shell(f"touch {file}", escalate=True), say(f"After {word}."))
        ville.send("dev", f"job {word}")
        return wait_for_request(ville, "dev"), file

    def answer_at_terminal(key):
        sandbox.wait_for_screen(pane, CODEX_DIALOG)
        real_agents.press_until(pane, key, lambda screen: CODEX_DIALOG not in screen)

    sandbox.tmv("mode", "full")
    request, file = ask("announced")
    assert (request["held"], request["choices"]) == (False, [])
    answer_at_terminal("y")
    wait_for_state(ville, request, "answered_in_terminal")
    wait_for(file.exists)

    sandbox.tmv("mode", "all")
    request, file = ask("allowed")
    sandbox.wait_for_screen(pane, "Running hook")
    assert ville.agent("dev")["status"] == "blocked"
    sandbox.tmv("request", "allow", request["id"])
    sandbox.wait_for_screen(pane, "After allowed.")
    assert file.exists()

    request, file = ask("denied")
    sandbox.tmv("request", "deny", request["id"], "--reason", "Use the makefile")
    real_agents.model.wait_for_text("Use the makefile")
    assert not file.exists()

    request, file = ask("returned")
    assert CODEX_DIALOG not in sandbox.screen(pane)
    sandbox.tmv("request", "handback", request["id"])
    answer_at_terminal("y")
    wait_for(file.exists)
    wait_for_state(ville, request, "handed_back")

    request, file = ask("forged")
    ville.sql("UPDATE requests SET state = 'allowed' WHERE id = ?", request["id"])
    answer_at_terminal("Escape")
    wait_for_state(ville, request, "cancelled")
    assert not file.exists()


def test_codexs_question_is_announced_and_settles_at_its_terminal(sandbox, real_agents):
    ville, pane = start(sandbox, real_agents, "codex")
    options = [{"label": label, "description": "A database"} for label in ("SQLite", "Postgres")]
    question = {"id": "db", "header": "DB", "question": "Which database?", "options": options}
    real_agents.model.on("ask me", tool("request_user_input", questions=[question]))
    sandbox.tmv("mode", "all")
    # Codex asks questions only in its Plan mode.
    real_agents.press_until(pane, "BTab", lambda screen: "Plan mode" in screen)

    ville.send("dev", "ask me")

    request = wait_for_request(ville, "dev")
    assert (request["kind"], request["summary"], request["held"]) == ("question", "Which database?", False)
    sandbox.wait_for_screen(pane, "Question 1/1")
    real_agents.press_until(pane, "Enter", lambda screen: "Question 1/1" not in screen)
    wait_for_state(ville, request, "answered_in_terminal")


def test_claudes_terminal_settles_a_held_request_within_a_running_tool(sandbox, real_agents):
    ville, pane = start(sandbox, real_agents, "claude")
    sandbox.tmv("mode", "full")
    model = real_agents.model
    model.on("long job", shell("touch began; until [ -e over ]; do sleep 0.2; done"), say("Shall I go on?"))
    model.on("edit job", tool("Write", file_path=str(sandbox.project / "new.txt"), content="hello\n"))

    def answer_at_terminal(key):
        sandbox.wait_for_screen(pane, "Do you want to")
        # Listing looks at the screen, as the keeper does.
        request = wait_for_request(ville, "dev")
        real_agents.press_until(pane, key, lambda screen: "Do you want to" not in screen)
        return wait_for_state(ville, request, "answered_in_terminal")

    ville.send("dev", "long job")
    request = answer_at_terminal("Enter")
    assert sandbox.tmv("request", "deny", request["id"], check=False).returncode == 3
    wait_for((sandbox.project / "began").exists)
    ville.wait_for_agent("dev", status="working")
    (sandbox.project / "over").touch()

    question = wait_for_request(ville, "dev")
    assert question["summary"] == "Shall I go on?"
    sandbox.tmv("request", "answer", question["id"], "Yes, with the edit job")

    request = answer_at_terminal("Escape")
    assert request["parts"][-1] == {"label": "Change", "format": "diff", "text": "+hello\n+"}
    assert not (sandbox.project / "new.txt").exists()
    ville.wait_for_agent("dev", status="idle")
    assert sandbox.json("status")["needs_you"] == []

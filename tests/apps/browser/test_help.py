from tests.apps.browser.site import Caller
from tests.support.counterparts import require


def told(sandbox, agent):
    return [message["text"] for message in sandbox.json("inbox", env={"TOMVILLE_AGENT": agent})]


def test_a_request_waits_in_needs_you_until_the_owner_answers(sandbox, ville):
    ann, bob, owner = Caller(sandbox, "ann"), Caller(sandbox, "bob"), Caller(sandbox)
    ann("request-help", "an earlier wish")
    ann("request-help", "Log in to\nthe shop")
    bob("request-help", "Solve the captcha")
    needs = sandbox.json("status")["needs_you"]
    assert [(need["kind"], need["id"], need["agent"], need["text"]) for need in needs] == [
        ("help", "h2", "ann", "needs help in the browser: Log in to the shop"),
        ("help", "h3", "bob", "needs help in the browser: Solve the captcha"),
    ]
    assert "Only the owner" in ann.refusal("help-done", "h2")
    assert "h2 (ann), h3 (bob)" in owner.refusal("help-done")
    owner("help-done", "h2")
    owner("help-done", "--declined", "--note", "Use the test shop.")
    assert told(sandbox, "ann") == ["test has done what you asked for in the browser (h2)."]
    assert told(sandbox, "bob") == [
        "test will not do what you asked for in the browser (h3). Use the test shop."
    ]
    assert ville.needs() == []


def test_rows_that_an_agent_wrote_itself_break_nothing(sandbox, ville):
    owner = Caller(sandbox)
    ville.sql("INSERT INTO browser_help VALUES (1, 'never', '#all', x'1b00')")
    ville.sql("INSERT INTO browser_history VALUES (1, 'never', x'ff', 'a', 'b', 'c', char(27, 10), 'd')")
    assert ville.needs() == [("help", "#all")]
    assert len(owner.text("history").splitlines()) == 1
    owner("help-done")
    assert ville.sql("SELECT * FROM messages") == []


def test_the_owner_answers_in_the_office(sandbox, ville):
    require("tmux")
    Caller(sandbox, "ann")("request-help", "Log in to the shop")
    pane = sandbox.open_pane("tmv")
    sandbox.wait_for_screen(pane, "Needs you 1")
    sandbox.press(pane, "n")
    assert "Log in to the shop" in sandbox.wait_for_screen(pane, "Won't do it")
    sandbox.press(pane, "w")
    sandbox.wait_for_screen(pane, "no screen for a window")
    sandbox.press(pane, "d")
    sandbox.wait_for(lambda: ville.needs() == [])
    assert told(sandbox, "ann") == ["test has done what you asked for in the browser (h1)."]

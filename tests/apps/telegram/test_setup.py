import re
import signal
import stat
import sys

import pytest

from tests.support.telegram import Phone, start_setup
from tests.support.telegram_api import TOKEN


def secret_files(sandbox):
    return list(sandbox.home.glob(".config/tomville/telegram/*"))


def test_at_a_terminal_it_hides_the_token_pairs_one_private_chat_and_offers_full(ville, api, sandbox):
    phone = Phone(api)
    for _ in range(6):
        phone.send("000000")
    pane = sandbox.open_pane()
    sandbox.type(pane, "tmv telegram setup\n")

    def answer(prompt, text):
        sandbox.wait_for(lambda: sandbox.screen(pane), until=lambda shown: shown.rstrip().endswith(prompt))
        sandbox.type(pane, f"{text}\n")

    answer("(hidden):", "111:WRONGWRONG")
    sandbox.wait_for_screen(pane, "401")
    answer("(hidden):", f" {TOKEN} ")
    code = re.search(r"@project_bot: (\d{6})", sandbox.wait_for_screen(pane, "Waiting up to"))[1]
    Phone(api, group=-9).send(code)
    Phone(api, user=666).send("/start")
    phone.send(f"/start {code}")
    answer("[secretary, lead]", "Lead, anne")
    sandbox.wait_for_screen(pane, "`anne` is no agent or role")
    answer("[secretary, lead]", "Lead, ann")
    answer("[y/N]", "y")
    answer("Change to `full`? [Y/n]", "")

    assert "FAKE" not in sandbox.wait_for_screen(pane, "@project_bot is this ville's bot")
    phone.ask("/status", "mode full")
    assert ville.events("message.sent") == []
    assert len(phone.messages()) == len(api.messages)
    state = sandbox.json("telegram", "status")
    assert (state["connected"], state["approvals"], state["from"]) == (True, True, ["lead", "ann"])
    assert f"Last poll  {state['last_poll'][:10]}" in sandbox.tmv("telegram", "status").stdout
    assert [stat.S_IMODE(file.stat().st_mode) for file in secret_files(sandbox)] == [0o600]
    assert "✔ @project_bot is connected" in sandbox.tmv("doctor", check=False).stdout


def test_the_last_question_of_new_pairs_the_phone(api, sandbox):
    pane = sandbox.open_pane()
    sandbox.type(pane, "tmv new --no-start --agent boss=claude\n")
    asked = ""
    while "Connect a Telegram chat" not in asked:
        asked = sandbox.wait_for(
            lambda: sandbox.screen(pane).rstrip(),
            until=lambda shown, before=asked: shown != before and shown.endswith("]"),
        )
        sandbox.type(pane, "y\n" if "Connect a Telegram chat" in asked else "\n")
    assert 'say "project ville",' in sandbox.wait_for_screen(pane, "(hidden):")
    sandbox.type(pane, f"{TOKEN}\n")
    phone = Phone(api)
    phone.send(re.search(r"@project_bot: (\d{6})", sandbox.wait_for_screen(pane, "Waiting up to"))[1])
    for prompt in ("Who may write", "Answer requests from the phone?"):
        sandbox.wait_for_screen(pane, prompt)
        sandbox.press(pane, "Enter")

    sandbox.wait_for_screen(pane, "tmv up")
    phone.ask("hello", "→ boss")
    assert sandbox.json("telegram", "status")["approvals"] is False


def test_what_comes_just_before_the_code_reaches_no_agent(ville, api, sandbox):
    phone = Phone(api)
    setup, code = start_setup(sandbox)
    with api.in_one_poll():
        phone.send("is this on?")
        phone.send(code)
    assert setup.wait() == 0

    phone.ask("/status", "mode notify")
    assert ville.events("message.sent") == []


def test_the_code_allows_few_tries_and_expires(ville, api, sandbox):
    setup, code = start_setup(sandbox)
    for guess in range(1, 6):
        Phone(api, user=666).send(f"{(int(code) + guess) % 10**6:06}")
    Phone(api, user=666).send(code)
    assert "5 wrong codes" in setup.stderr.read()

    expired, _ = start_setup(sandbox, "--timeout", "0.1")

    assert "The code has expired" in expired.stderr.read()
    assert (setup.wait(), expired.wait()) == (1, 1)
    assert (secret_files(sandbox), api.messages) == ([], {})
    assert "telegram" not in ville.settings_file.read_text()


@pytest.mark.parametrize(
    ("stdin", "server", "cause"),
    [
        ("", "{}", "give it on stdin"),
        ("111:WRONGWRONG", "{}", "401"),
        (TOKEN, "no scheme", "cannot be reached"),
        (TOKEN, "{}/a space", "cannot be reached"),
    ],
)
def test_a_bad_token_or_server_is_named_without_the_token(ville, api, sandbox, stdin, server, cause):
    env = {"TOMVILLE_TELEGRAM_API": server.format(api.url)}

    refused = sandbox.tmv("telegram", "setup", stdin=stdin, env=env, check=False)

    assert (refused.returncode, cause in refused.stderr) == (1, True)
    assert not re.search("FAKE|WRONG|Traceback", refused.stderr)


def test_a_new_token_keeps_the_chat_and_off_deletes_it(ville, phone, api, sandbox):
    api.token = "111:SECONDSECOND"
    pasted = f"\ufeffUse this token to access the HTTP API:\r\n{api.token}\r\nKeep your token secure"
    sandbox.tmv("telegram", "setup", stdin=pasted)
    phone.ask("/status", "mode all")
    refused = sandbox.tmv("telegram", "off", "--as", "boss", check=False)
    assert "Only the owner" in refused.stderr

    state = sandbox.json("telegram", "off")

    assert (state["enabled"], state["approvals"], secret_files(sandbox)) == (False, False, [])
    phone.send("anybody there?")
    setup, code = start_setup(sandbox, token=api.token)
    successor = Phone(api, user=777)
    successor.send(code)
    assert setup.wait() == 0
    phone.send("and now?")
    successor.ask("/status", "mode all")
    assert ville.events("message.sent") == []


@pytest.mark.parametrize("is_same_person", [True, False])
def test_with_a_new_bot_only_the_same_chat_keeps_the_right_to_approve(phone, api, sandbox, is_same_person):
    # The fake is one bot at a time, so the old one must not be polled meanwhile.
    sandbox.tmv("keeper", "stop")
    api.token = "222:SECONDSECOND"
    setup, code = start_setup(sandbox, token=api.token)

    (phone if is_same_person else Phone(api, user=777)).send(code)

    assert setup.wait() == 0
    assert sandbox.json("telegram", "status")["approvals"] is is_same_person


def test_with_telegram_off_nothing_of_it_loads(ville, sandbox):
    probe = """
import sys
from tomville.actions import registry
from tomville.actions.context import Context
from tomville.base.paths import find_ville
(job,) = (job for jobs in registry.provided("jobs", "JOBS") for job in jobs if job.name == "telegram")
job.step(ctx := Context(find_ville()))
loaded = [name for name in sys.modules if name.startswith(("tomville.phone", "ssl", "http"))]
print(job.is_needed(ctx), loaded)
"""
    assert sandbox.run(sys.executable, "-c", probe).stdout == "False []\n"
    assert "Telegram: not set up (optional)" in sandbox.tmv("doctor", check=False).stdout
    for command in ("run", "pause", "resume"):
        assert "tmv telegram setup" in sandbox.tmv("telegram", command, check=False).stderr


def test_run_is_the_keeper_in_the_foreground(phone, sandbox):
    foreground = sandbox.spawn(sandbox.scripts / "tmv", "telegram", "run")
    sandbox.wait_for(lambda: sandbox.json("keeper", "status")["pid"] == foreground.pid)
    phone.ask("/status", "mode all")

    foreground.send_signal(signal.SIGINT)

    assert (foreground.communicate()[1], foreground.returncode) == ("", 0)
    assert "@project_bot is not running" in sandbox.tmv("doctor", check=False).stdout

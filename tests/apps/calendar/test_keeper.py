import json
import signal
import sys

from tests.cli.running import data, write_ville
from tests.support.fake_team import start_fakes
from tests.support.waiting import wait_for
from tomville.base import background

_IDLE_ROUND = """
import sys
from tomville.actions.context import Context
from tomville.apps.calendar.briefing import coming_events
from tomville.apps.calendar.jobs import JOBS
from tomville.base.paths import find_ville
ctx = Context(find_ville())
print(JOBS[0].is_needed(ctx), JOBS[0].step(ctx), len(coming_events(ctx, None, 5)))
print(*sorted({"dateutil", "icalendar", "zoneinfo"} & set(sys.modules)))
"""


def texts(name):
    return [message["text"] for message in data("conversation", name)]


def test_the_keeper_starts_for_an_event_and_sends_it_beside_other_schedulers_once(sandbox):
    write_ville()
    sandbox.tmv("calendar", "create", "ann", "Soon", "in 2 seconds")
    assert sandbox.json("keeper", "status")["running"]
    wait_for(lambda: texts("ann"), what="the event's message")
    sandbox.tmv("keeper", "stop")
    sandbox.tmv("send", "boss", "Once", "--at", "now", "--as", "ann")
    runs = [sandbox.spawn("tmv", "scheduler", "--json") for _ in range(4)]
    assert sum(len(json.loads(run.communicate()[0])["fired"]) for run in runs) == 1
    assert (len(texts("ann")), texts("boss")) == (2, ["Once"])


def test_an_event_reaches_a_running_agent_as_a_prompt(sandbox, fake_agents):
    start_fakes(sandbox, fake_agents, "ann")
    sandbox.tmv("calendar", "create", "ann", "Standup", "now", "15m", "daily")
    wait_for(
        lambda: "\n".join(fake_agents["ann"].heard),
        what="the prompt",
        until=lambda heard: "from tomville] Calendar E1: Standup, " in heard,
    )


def test_the_idle_scheduler_is_needed_only_for_what_is_to_come_and_loads_no_date_library(
    sandbox, monkeypatch
):
    monkeypatch.setattr(background, "start_keeper", lambda *_: None)
    write_ville()
    data("calendar", "create", "ann", "Standup", "in 3 hours", "daily")
    assert sandbox.run(sys.executable, "-c", _IDLE_ROUND).stdout.split() == ["True", "30", "1"]
    data("calendar", "disable", "E1")
    assert sandbox.run(sys.executable, "-c", _IDLE_ROUND).stdout.split() == ["False", "60", "0"]
    stays = f"import os; os.environ['TOMVILLE_SCHEDULER_PID'] = str(os.getpid())\n{_IDLE_ROUND}"
    assert sandbox.run(sys.executable, "-c", stays).stdout.split()[0] == "True"


def test_the_daemon_is_the_keeper_in_the_foreground(sandbox):
    write_ville()
    assert "Only the owner" in sandbox.tmv("scheduler", "--daemon", "--as", "ann", check=False).stderr
    daemon = sandbox.spawn("tmv", "scheduler", "--daemon")
    wait_for(lambda: data("keeper", "status")["pid"] == daemon.pid, what="the daemon to be the keeper")
    data("send", "boss", "Ping", "--at", "in 1s", "--as", "ann")
    wait_for(lambda: texts("boss") == ["Ping"], what="the message")
    daemon.send_signal(signal.SIGINT)
    assert daemon.wait(30) == 0

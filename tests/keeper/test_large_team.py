"""Twenty agents cost the keeper no more programs than two."""

import os
import shutil
import signal
import time
from contextlib import closing

from tests.support.counterparts import require
from tests.support.ville import Ville
from tomville.actions.context import Context, scratch
from tomville.actions.perform import perform
from tomville.apps.agents import presence
from tomville.apps.messages import jobs
from tomville.base.paths import find_ville
from tomville.base.processes import identify
from tomville.hosts import seats
from tomville.hosts.panes import Pane

NAMES = [f"dev{number}" for number in range(20)]


def seat_everyone(sandbox):
    """Each is a `cat`, whose screen says nothing and so is read in every round."""
    address = "#{socket_path} #{pid} #{pane_id} #{pane_pid}"
    with closing(Context(find_ville())) as ctx:
        for name in NAMES:
            *place, pid = sandbox.tmux("new-session", "-dPF", address, "env", "cat").split()
            pane, process = Pane("tmux", *place), identify(int(pid))
            seats.save(ctx.ville, seats.Seat(name, "gemini", pane=pane, owned=True, process=process))
            presence.arrive(ctx, name, "gemini", hooks=False)


def test_one_look_serves_all_and_those_missed_in_a_suspend_are_not_made_up(sandbox):
    require("tmux")
    Ville(sandbox, *(f"{name}=gemini:tab" for name in NAMES))
    sandbox.tmv("config", "set", "poll_seconds", "0.1")
    seat_everyone(sandbox)
    log, gate = sandbox.root / "looks", sandbox.root / "gate"
    log.touch()
    note = f'echo "$*" >> {log}; until [ -e {gate} ]; do sleep 0.05; done'
    sandbox.install("tmux", f'case "$*" in *capture-pane*) {note};; esac; exec {shutil.which("tmux")} "$@"')
    keeper = sandbox.json("keeper", "start")["pid"]
    sandbox.wait_for(log.read_text, what="the first look")

    os.kill(keeper, signal.SIGSTOP)
    # The suspend itself, in which ten looks fall due.
    time.sleep(1)
    assert len(sandbox.json("status")["agents"]) == len(NAMES)
    os.kill(keeper, signal.SIGCONT)
    sandbox.tmv("send", NAMES[0], "the keeper is awake")
    sandbox.wait_for(lambda: "tmv inbox" in sandbox.json("conversation", NAMES[0])[0]["reason"])
    assert [look.count("capture-pane") for look in log.read_text().splitlines()] == [len(NAMES)]

    resumed = time.monotonic()
    gate.touch()
    sandbox.wait_for(lambda: log.read_text().count("\n") >= 6, what="five more looks")
    assert time.monotonic() - resumed >= 5 * 0.1


def test_mail_that_stays_held_is_tried_ever_less_often_until_there_is_news(sandbox, monkeypatch):
    tries, now = [], [0]
    monkeypatch.setattr(jobs.time, "monotonic", lambda: now[0])
    monkeypatch.setattr(jobs.MailRound, "_start", lambda *_: tries.append(now[0]))
    with closing(scratch(sandbox.project, "[agents.ann]")) as ctx:
        presence.arrive(ctx, "ann", "claude")
        perform(ctx, "send", target="ann", text="hello")
        mail = jobs.MailRound()
        for now[0] in range(600):
            mail.step(ctx)
        assert tries[:10] == list(range(10))
        assert tries[-1] - tries[-2] == 10

        presence.set_status(ctx, "ann", "done", "hook")
        mail.step(ctx)
        assert tries[-1] == now[0] != tries[-2]

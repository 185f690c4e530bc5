import pytest

from tomville.actions import registry
from tomville.actions.context import scratch
from tomville.actions.perform import perform
from tomville.apps.agents import presence
from tomville.apps.requests import holding
from tomville.base import clock
from tomville.runtimes.asking import Asked
from tomville.store import journal

TEAM = 'owner = "me"\n' + "".join(f'[agents.{name}]\nkind = "claude"\n' for name in ("boss", "ann", "bob"))


@pytest.fixture
def minutes(monkeypatch):
    """Call it to let that many minutes pass."""
    now = [1_800_000_000.0]
    monkeypatch.setattr(clock, "now", lambda: now[0])
    return lambda count: now.append(now.pop() + count * 60)


@pytest.fixture
def ctx(sandbox, minutes):
    ctx = scratch(sandbox.project, TEAM)
    for name in ctx.settings.agents:
        presence.arrive(ctx, name, "claude")
    yield ctx
    ctx.close()


def ask(ctx, name, kind="permission"):
    holding.ask(ctx, name, Asked(kind, "Bash", {"command": f"{name} job"}))
    return perform(ctx, "request list")[-1]["id"]


def test_what_holds_up_most_tasks_comes_first_and_then_the_longest_wait(ctx, minutes):
    perform(ctx.acting_as("bob"), "send", target="me", text="Good morning")
    minutes(1)
    presence.leave(ctx, "boss", "crashed")
    minutes(1)
    ask(ctx, "ann")
    minutes(1)
    presence.set_status(ctx, "bob", "blocked", "screen", "asks you to log in")
    for agent in ("ann", "bob", "bob"):
        perform(ctx, "task new", title="Work", agent=agent)

    queue = [(need["kind"], need["agent"], need["holds_up"]) for need in perform(ctx, "status")["needs_you"]]

    assert queue == [
        ("blocked", "bob", 2),
        ("request", "ann", 1),
        ("message", "bob", 0),
        ("crashed", "boss", 0),
    ]


def test_a_recap_tells_what_happened_once(ctx, minutes):
    for title, column in (("Login", "done"), ("Docs", "review"), ("Reopened", "done")):
        perform(ctx, "task move", id=perform(ctx, "task new", title=title, agent="ann")["id"], column=column)
    perform(ctx, "task move", id="T3", column="doing")
    perform(ctx, "request allow", id=ask(ctx, "ann", "safety"))
    perform(ctx, "request deny", id=ask(ctx, "bob", "safety"))
    presence.set_status(ctx, "ann", "blocked", "hook")
    minutes(4)
    presence.set_status(ctx, "ann", "working", "hook")
    presence.leave(ctx, "boss", "crashed")

    recap = perform(ctx, "recap")

    assert registry.find("recap").text(recap).splitlines()[1:] == [
        "Finished (1)",
        "  T1 Login (ann)",
        "Ready for review (1)",
        "  T2 Docs (ann)",
        "Approved (1)",
        "  ann: Bash: ann job",
        "Refused (1)",
        "  bob: Bash: bob job",
        "Went wrong (1)",
        "  boss: crashed",
        "Stuck now (1)",
        "  boss: has crashed: `tmv up` restarts it, `tmv down boss` clears it",
        "Agents waited 4 minutes for you (ann 4).",
    ]
    again = perform(ctx, "recap")
    assert (again["finished"], again["approved"], again["waited_minutes"]) == ([], [], 0)


@pytest.mark.parametrize("ending", ["goes on", "stops", "still waits"])
def test_a_wait_that_spans_two_recaps_is_shared_between_them(ctx, minutes, ending):
    presence.set_status(ctx, "ann", "blocked", "hook")
    minutes(3)
    assert perform(ctx, "recap")["waited_minutes"] == 3

    minutes(2)
    if ending == "goes on":
        presence.set_status(ctx, "ann", "working", "hook")
    elif ending == "stops":
        presence.leave(ctx, "ann", "stopped")

    assert perform(ctx, "recap")["waited_by_agent"] == {"ann": 2}


def test_a_peek_or_an_agents_recap_does_not_use_up_the_owners(ctx):
    perform(ctx, "task move", id=perform(ctx, "task new", title="Login")["id"], column="done")

    perform(ctx, "recap", peek=True)
    perform(ctx.acting_as("boss"), "recap")

    assert [card["id"] for card in perform(ctx, "recap")["finished"]] == ["T1"]


def test_a_recap_passes_over_an_event_that_lacks_its_facts(ctx):
    damaged = {
        "task.moved": {"task": "T9"},
        "task.taken": {"task": "T9", "title": 1, "column": "done", "agent": None},
        "request.settled": {"state": "allowed", "text": "allowed"},
        "machine.decided": {"state": [], "text": 1, "agent": "ann"},
        "agent.status": {"status": "blocked", "previous": "idle"},
        "agent.left": {"agent": []},
    }
    for kind, facts in damaged.items():
        journal.record(ctx.store, kind, facts)
    perform(ctx, "task move", id=perform(ctx, "task new", title="Login")["id"], column="done")

    told = registry.find("recap").text(perform(ctx, "recap"))

    assert told.splitlines()[1:] == ["Finished (1)", "  T1 Login (nobody)"]

"""Answers, timeouts, mode changes, forgeries and restarts in any order."""

import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.waiting import wait_for
from tomville.actions.context import scratch
from tomville.actions.perform import perform
from tomville.apps.agents import presence
from tomville.apps.requests import holding, terminal
from tomville.base.errors import Problem
from tomville.runtimes.asking import Asked
from tomville.store import journal

TEAM = '[agents.claude]\nkind = "claude"\n[agents.codex]\nkind = "codex"\n'
ASKERS = [("claude", ""), ("claude", "helper"), ("codex", "")]

which = st.integers(0, 5)
steps = st.one_of(
    st.tuples(st.just("ask"), st.sampled_from(ASKERS)),
    st.tuples(st.just("ask"), st.sampled_from(ASKERS)),
    st.tuples(st.just("choose_mode"), st.sampled_from(["off", "notify", "full", "all", "all"])),
    st.tuples(
        st.just("decide"),
        which,
        st.lists(st.sampled_from(["allow", "deny", "handback"]), min_size=1, max_size=3),
    ),
    st.tuples(st.sampled_from(["forge", "allow_as_agent", "kill_hook"]), which),
    st.tuples(st.just("pass_time"), st.sampled_from([30, 700])),
    st.tuples(st.just("restart")),
)


class Hook(threading.Thread):
    def __init__(self, ctx, agent, asked):
        super().__init__(daemon=True)
        self.ctx, self.agent, self.asked = ctx.reopened(), agent, asked
        self.killed = threading.Event()
        self.verdict = None
        self.start()

    def run(self):
        self.verdict = holding.ask(self.ctx, self.agent, self.asked, self.killed.is_set)
        self.ctx.close()


class Story:
    def __init__(self, folder):
        self.ctx = scratch(folder, TEAM)
        self.hooks = {}
        self.owner_said = Counter()
        self.allowed_by_owner, self.forged = set(), set()
        self.skipped_seconds = 0
        self.clock = SimpleNamespace(
            monotonic=lambda: time.monotonic() + self.skipped_seconds, sleep=time.sleep
        )
        self.choose_mode("all")

    def ask(self, asker):
        agent, subagent = asker
        if not presence.of(self.ctx, agent):
            presence.arrive(self.ctx, agent, agent)
        count = len(self.hooks)
        hook = Hook(
            self.ctx, agent, Asked("permission", "Bash", {"command": f"job {count}"}, subagent=subagent)
        )
        find = "SELECT id FROM requests WHERE summary = ?"
        wait_for(lambda: not hook.is_alive() or self.ctx.store.value(find, f"Bash: job {count}"))
        if request_id := self.ctx.store.value(find, f"Bash: job {count}"):
            self.hooks[request_id] = hook
        else:
            assert hook.verdict.reply is None

    def choose_mode(self, mode):
        perform(self.ctx, "mode", mode=mode)

    def decide(self, index, verbs):
        """From several surfaces at the same moment."""

        def tap(ctx, request_id, verb):
            with suppress(Problem):
                perform(ctx, f"request {verb}", id=request_id)
                self.owner_said[request_id] += 1
                if verb == "allow":
                    self.allowed_by_owner.add(request_id)
            ctx.close()

        taps = [
            threading.Thread(target=tap, args=(self.ctx.reopened(), request_id, verb))
            for request_id in self._pick(index)
            for verb in verbs
        ]
        for each in taps:
            each.start()
        for each in taps:
            each.join()

    def forge(self, index):
        for request_id in self._pick(index):
            if self.ctx.store.rows(
                "UPDATE requests SET state = 'allowed' WHERE id = ? AND state = 'pending' RETURNING id",
                request_id,
            ):
                self.forged.add(request_id)

    def allow_as_agent(self, index):
        for request_id in self._pick(index):
            with suppress(Problem):
                perform(self.ctx.acting_as("claude"), "request allow", id=request_id)

    def kill_hook(self, index):
        for request_id in self._pick(index):
            self.hooks[request_id].killed.set()
            self.hooks[request_id].join()

    def pass_time(self, seconds):
        self.skipped_seconds += seconds

    def restart(self):
        self.ctx.close()
        terminal.review(self.ctx)

    def finish(self):
        self.pass_time(700)
        for hook in self.hooks.values():
            hook.join()
        for agent in ("claude", "codex"):
            presence.leave(self.ctx, agent, "stopped")
        self.restart()

    def _pick(self, index):
        return [list(self.hooks)[index % len(self.hooks)]] if self.hooks else []


@settings(
    max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(st.lists(steps, min_size=4, max_size=14))
def test_each_request_settles_once_and_none_is_allowed_without_the_owner(script):
    with tempfile.TemporaryDirectory() as folder:
        story = Story(Path(folder))
        with mock.patch.object(holding, "time", story.clock):
            for name, *arguments in [("ask", ASKERS[0]), *script]:
                getattr(story, name)(*arguments)
            story.finish()

        settled = [event for event in journal.since(story.ctx.store, 0) if event["type"] == "request.settled"]
        times_settled = Counter(event["id"] for event in settled)
        assert perform(story.ctx, "request list") == []
        assert {event["id"] for event in settled if event["state"] == "allowed"} == story.allowed_by_owner
        for request_id, hook in story.hooks.items():
            # A row that was forged after its hook had gone has no outcome of ours.
            assert times_settled[request_id] in ((0, 1) if request_id in story.forged else (1,))
            assert story.owner_said[request_id] <= 1
            decision = hook.verdict.reply["hookSpecificOutput"]["decision"] if hook.verdict.reply else {}
            assert (decision.get("behavior") == "allow") == (request_id in story.allowed_by_owner)
        story.ctx.close()


def test_the_wait_for_a_busy_store_does_not_lengthen_the_hold(tmp_path, monkeypatch):
    story, really_record = Story(tmp_path), holding._record
    presence.arrive(story.ctx, "claude", "claude")

    def record_late(*arguments):
        story.pass_time(700)
        really_record(*arguments)

    monkeypatch.setattr(holding, "time", story.clock)
    monkeypatch.setattr(holding, "_record", record_late)
    verdict = holding.ask(story.ctx, "claude", Asked("permission", "Bash", {"command": "make"}), lambda: True)
    story.ctx.close()
    assert verdict.state == "timed_out"

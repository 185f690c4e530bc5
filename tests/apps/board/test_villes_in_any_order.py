"""Villes whose checks overlap request by request, with outages, crashes and wrong clocks, end up agreeing."""

import json
import random
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from queue import SimpleQueue
from unittest import mock

import pytest

from tests.cli.running import TEAM
from tests.support.github.repository import NAME
from tests.support.github.rest import Rest
from tomville.actions.context import scratch
from tomville.actions.perform import perform
from tomville.apps.board import checking
from tomville.base import clock
from tomville.base.errors import Conflict, Problem
from tomville.boards.github import api, issues
from tomville.store import journal

AGENTS = ("ann", "bob")
PATIENCE = 60


class Crash(BaseException):
    pass


class Check(threading.Thread):
    """Stops before each request until it is told how that goes, so one thread runs at a time."""

    def __init__(self, ctx, github, skew):
        super().__init__(daemon=True)
        self.ctx, self.github, self.skew = ctx, github, skew
        self.fates, self.pauses = SimpleQueue(), SimpleQueue()

    def run(self):
        try:
            with closing(self.ctx.reopened()) as ctx, suppress(Crash):
                ctx.store.run("PRAGMA synchronous = off")
                checking.check(ctx)
            self.pauses.put("ended")
        except Exception as error:  # noqa: BLE001 - the test's own thread raises it
            self.pauses.put(error)

    def exchange(self, method, path, etag, body):
        self.pauses.put("asking")
        arrives, failure = self.fates.get()
        answer = arrives and self.github.answer(method, f"/{path}", etag, body)
        if failure:
            raise failure
        headers = {name.lower(): value for name, value in answer.headers.items()}
        return api.Reply(answer.status, headers, json.loads(answer.body or "null"))

    def goes_on(self):
        if isinstance(pause := self.pauses.get(timeout=PATIENCE), Exception):
            raise pause
        return pause == "asking"


class Town:
    def __init__(self, villes, seed):
        self.villes, self.dice, self.github = villes, random.Random(seed), Rest()
        self.skews = {ctx: self.dice.choice([-9000, 0, 9000]) for ctx in villes}
        self.checks, self.notes, self.titles = {}, [], []

    def now(self):
        return time.time() + self.github.ahead + getattr(threading.current_thread(), "skew", 0)

    def step(self, ctx, risk=0.0):
        """One request of the ville's check. Whether there are more."""
        if check := self.checks.pop(ctx, None):
            failure = self.dice.choice([Crash(), api.Unreachable("github_offline", "No answer")])
            check.fates.put(
                (self.dice.random() < 0.6, failure) if self.dice.random() < risk else (True, None)
            )
        else:
            check = Check(ctx, self.github, self.skews[ctx])
            check.start()
        if check.goes_on():
            self.checks[ctx] = check
        return ctx in self.checks

    def settle(self, rounds):
        for ctx in self.villes * rounds:
            self.github.ahead += 40
            while self.step(ctx):
                pass

    def do(self, ctx, caller, verb, **values):
        with suppress(Problem):
            return perform(ctx.acting_as(caller), f"task {verb}", **values)

    def change(self):
        pick, github = self.dice.choice, self.github
        ctx, agent, number = pick(self.villes), pick(AGENTS), pick(list(github.items))
        card, word = str(number), f"word{self.dice.getrandbits(40)}"
        others = [f"ann@{tag}" for tag in perform(ctx, "board status")["others"]]
        labels = [name.removeprefix("agent:") for name in github.labels if name.startswith("agent:")]
        pick(
            [
                lambda: self.do(ctx, agent, "take", id=card),
                lambda: self.do(ctx, agent, "next"),
                lambda: self.do(ctx, "boss", "give", id=card, agent=pick([*AGENTS, *others])),
                lambda: self.do(ctx, "boss", "release", id=card),
                lambda: self.do(
                    ctx, agent, "move", id=card, column=pick(["todo", "doing", "review", "done"])
                ),
                lambda: self.do(ctx, agent, "edit", id=card, priority=pick(["high", "normal"]), body=word),
                lambda: self.do(ctx, agent, "block", id=card, reason="Stuck"),
                lambda: self.do(ctx, agent, "note", id=card, text=word) and self.notes.append(word),
                lambda: self.do(ctx, agent, "new", title=word, agent=agent) and self.titles.append(word),
                lambda: github.relabel(number, "agent", pick([*labels, "bob", None])),
                lambda: github.edit(number, state=pick(["open", "closed"])),
            ]
        )()

    def label_holders(self):
        """Each issue's one holder as (agent, tag), read from GitHub as a person would."""
        found = {}
        for number in self.github.items:
            [label] = [name for name in self.github.labels_of(number) if name.startswith("agent:")] or [None]
            found[number] = label and self.signed(label)
        return found

    def signed(self, label):
        name, _, tag = label.removeprefix("agent:").partition("@")
        return name, tag or (self.github.labels[label]["description"] or "")[-6:]

    def assert_agreed(self):
        holders = self.label_holders()
        for ctx in self.villes:
            tag = perform(ctx, "board status")["tag"]
            assert len(perform(ctx, "task list", limit=0)) == len(holders)
            for number, issue in self.github.items.items():
                card, (name, signer) = (
                    perform(ctx, "task show", id=str(number)),
                    holders[number] or (None, ""),
                )
                expected = issues.fields_of(issue) | {
                    "agent": name if signer in (tag, "") else f"{name}@{signer}"
                }
                assert {key: card[key] for key in expected} | {"blocked": bool(card["blocked"])} == expected
                assert len(card["notes"]) == len(self.github.comments[number])
        self.github.requests.clear()
        self.settle(1)
        assert self.github.requests == [("GET", "/issues", 304)] * len(self.villes)


@pytest.fixture(params=range(4))
def town(request, tmp_path):
    with ExitStack() as stack:
        villes = [
            stack.enter_context(closing(scratch(tmp_path / name, f'{TEAM}[board]\nsource = "github"\n')))
            for name in "abc"[: 2 + request.param % 2]
        ]
        town = Town(villes, request.param)
        for patch in (
            mock.patch.object(
                api.GitHub, "exchange", lambda _, *asked: threading.current_thread().exchange(*asked)
            ),
            mock.patch.object(checking, "repo_of", return_value=NAME),
            mock.patch.object(clock, "now", town.now),
        ):
            stack.enter_context(patch)
        for ctx in villes:
            ctx.store.run("PRAGMA synchronous = off")
        for number in range(4):
            town.github.open_issue(f"Wanted {number}", labels=["status:todo"])
        town.settle(1)
        yield town


def test_the_first_claim_to_reach_github_stands_and_every_other_claimant_is_told(town):
    # Once each has claimed something, all know that they share the board.
    for ctx in town.villes:
        for agent in AGENTS:
            town.do(ctx, agent, "new", title="Signs the label", agent=agent)
    town.settle(2)
    claims = []
    for number in (1, 2, 3, 4):
        for ctx in town.villes:
            claims.append((ctx, agent := town.dice.choice(AGENTS), number))
            assert town.do(ctx, agent, "take", id=str(number))
        for _ in range(25):
            town.step(town.dice.choice(town.villes), risk=0.08)
    town.settle(3)
    town.assert_agreed()
    for ctx, agent, number in claims:
        added = (each["label"]["name"] for each in town.github.events[number] if each["event"] == "labeled")
        first = town.signed(next(name for name in added if name.startswith("agent:")))
        assert (town.label_holders()[number], issues.fields_of(town.github.items[number])["column"]) == (
            first,
            "doing",
        )
        has_lost = first != (agent, perform(ctx, "board status")["tag"])
        told = ctx.store.rows("SELECT recipient FROM messages WHERE text LIKE ?", f"#{number} is not yours%")
        clashes = [
            event["lost"]
            for event in journal.since(ctx.store, 0, 10**6)
            if (event["type"], event.get("task"), event.get("field")) == ("task.clash", f"#{number}", "agent")
        ]
        assert [row["recipient"] for row in told] == clashes == [agent] * has_lost
        if has_lost:
            with pytest.raises(Conflict):
                perform(ctx.acting_as(agent), "task move", id=str(number), column="done")


def test_whatever_villes_and_people_do_all_agree_with_nothing_lost_or_doubled(town):
    for _ in range(60):
        town.change()
        town.github.ahead += town.dice.choice([0, 0, 1, 40])
        for _ in range(town.dice.randrange(8)):
            town.step(town.dice.choice(town.villes), risk=0.08)
    town.settle(4)
    town.assert_agreed()
    assert sorted(issue["title"] for issue in town.github.items.values())[4:] == sorted(town.titles)
    said = Counter(issues.note_in(each)[1] for all_of in town.github.comments.values() for each in all_of)
    assert [said[note] for note in town.notes] == [1] * len(town.notes)

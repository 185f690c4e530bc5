"""Local changes, changes on GitHub, outages and crashes, in any order: the two sides end up the same."""

import json
import random
import time
from collections import Counter
from contextlib import closing, suppress
from unittest import mock

import pytest

from tests.cli.running import TEAM
from tests.support.github.repository import NAME
from tests.support.github.rest import Rest
from tomville.actions.context import scratch
from tomville.actions.perform import perform
from tomville.apps.board import checking
from tomville.base import clock
from tomville.base.errors import Conflict
from tomville.boards.github import api, issues
from tomville.store import journal


class Crash(BaseException):
    pass


class Story:
    """`gh` is left out, which makes thousands of requests quick; test_github.py has it."""

    def __init__(self, ctx, seed):
        self.ctx, self.dice, self.github = ctx, random.Random(seed), Rest()
        self.is_calm = False
        self.count = 0
        # Each task's body names it for good. The last title that either side gave it, and every note.
        self.bodies, self.titles, self.notes = [], {}, []

    def word(self):
        self.count += 1
        return f"word{self.count}."

    def exchange(self, method, path, etag, body):
        luck = 1 if self.is_calm else self.dice.random()
        if luck < 0.06:
            raise Crash if luck < 0.03 else api.Unreachable("github_offline", "No network")
        if luck < 0.08:
            return api.Reply(429, {"retry-after": "5"}, {})
        answer = self.github.answer(method, f"/{path}", etag, body)
        if luck < (0.12 if method == "GET" else 0.35):
            raise self.dice.choice([Crash(), api.Unreachable("github_offline", "No answer")])
        if luck > 0.9 and not self.is_calm:
            self.change_here()
        headers = {name.lower(): value for name, value in answer.headers.items()}
        return api.Reply(answer.status, headers, json.loads(answer.body or "null"))

    def check(self):
        with suppress(Crash):
            checking.check(self.ctx)

    def cards(self):
        return [
            perform(self.ctx, "task show", id=card["id"]) for card in perform(self.ctx, "task list", limit=0)
        ]

    def new(self):
        body, title = self.word(), self.word()
        self.bodies.append(body)
        self.titles[body] = title
        return {"title": title, "body": body}

    def retitle(self, body):
        self.titles[body] = self.word()
        return self.titles[body]

    def note(self):
        self.notes.append(self.word())
        return self.notes[-1]

    def change_here(self):
        cards, pick = self.cards(), self.dice.choice
        if not cards or self.dice.random() < 0.15:
            perform(self.ctx, "task new", **self.new())
            return
        card = pick(cards)
        verb, values = pick(
            [
                ("move", lambda: {"column": pick(["todo", "doing", "review", "done"])}),
                ("give", lambda: {"agent": pick(["ann", "bob"])}),
                ("edit", lambda: {"priority": pick(["high", "normal"])}),
                ("edit", lambda: {"title": self.retitle(card["body"])}),
                ("note", lambda: {"text": self.note()}),
                ("block", lambda: {"reason": "Stuck"}),
            ]
        )
        with suppress(Conflict):
            perform(self.ctx, f"task {verb}", id=card["id"], **values())

    def change_there(self):
        github, pick = self.github, self.dice.choice
        if not github.items or self.dice.random() < 0.15:
            github.open_issue(**self.new())
            return
        number = pick(list(github.items))
        pick(
            [
                lambda: github.edit(number, state=pick(["open", "closed"])),
                lambda: github.relabel(number, "status", pick(["todo", "doing", "review"])),
                lambda: github.relabel(number, "agent", pick(["ann", "bob", None])),
                lambda: github.edit(number, title=self.retitle(issues.text_of(github.items[number]))),
                lambda: github.comment(number, self.note()),
            ]
        )()

    def pass_time(self):
        self.github.ahead += self.dice.choice([1, 40])


@pytest.mark.parametrize("seed", range(6))
def test_both_sides_converge_with_nothing_lost_or_doubled(tmp_path, seed):
    with closing(scratch(tmp_path, f'{TEAM}[board]\nsource = "github"\n')) as ctx:
        ctx.store.run("PRAGMA synchronous = off")
        story = Story(ctx, seed)
        github = story.github
        with (
            mock.patch.object(api.GitHub, "exchange", story.exchange),
            mock.patch.object(checking, "repo_of", return_value=NAME),
            mock.patch.object(clock, "now", side_effect=lambda: time.time() + github.ahead),
        ):
            for _ in range(160):
                story.dice.choice([story.change_here, story.change_there, story.check, story.pass_time])()
            story.is_calm = True
            for _ in range(3):
                github.ahead += 40
                story.check()
            github.requests.clear()
            story.check()
        cards, clashes = {card["body"]: card for card in story.cards()}, journal.since(ctx.store, 0, 10**6)
        assert sum(perform(ctx, "board status")["columns"].values()) == len(story.bodies)
    assert github.requests == [("GET", "/issues", 304)]
    assert sorted(map(issues.text_of, github.items.values())) == sorted(cards) == sorted(story.bodies)
    lost_aloud = {event["lost"] for event in clashes if event["type"] == "task.clash"}
    for number, issue in github.items.items():
        theirs = issues.fields_of(issue)
        card = cards[theirs["body"]]
        assert {name: card[name] for name in theirs} | {"blocked": bool(card["blocked"])} == theirs
        assert (card["id"], len(card["notes"])) == (f"#{number}", len(github.comments[number]))
        assert story.titles[card["body"]] in {card["title"], *lost_aloud}
    here = Counter(note["text"] for card in cards.values() for note in card["notes"])
    there = Counter(
        issues.text_of(each).split()[-1] for all_of in github.comments.values() for each in all_of
    )
    assert [(here[note], there[note]) for note in story.notes] == [(1, 1)] * len(story.notes)

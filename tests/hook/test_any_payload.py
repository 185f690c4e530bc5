"""A payload with any value in any place is taken in or passed over, and never allowed."""

import json
import random
from pathlib import Path
from unittest import mock

from tests.cli.running import data, tmv, write_ville
from tests.support import captures
from tomville.actions.context import Context
from tomville.hook import entry

ODD = [
    None,
    True,
    -1,
    1e999,
    10**30,
    "",
    " ",
    "\0\x1b[2J\ud800",
    "../x",
    "x" * 5000,
    [],
    [[], {}, "a", None],
    {},
]
ROUNDS = 150


def spoilt(value, dice):
    if isinstance(value, dict) and value and dice.random() < 0.9:
        key = dice.choice(list(value))
        return value | {key: spoilt(value[key], dice)}
    if isinstance(value, list) and value and dice.random() < 0.8:
        return [spoilt(value[0], dice), *value[1:]]
    return dice.choice(ODD)


def test_no_payload_makes_the_hook_fail_or_leaves_what_cannot_be_shown(sandbox):
    write_ville()
    data("task", "new", "Make the store")
    dice = random.Random(1)
    names = [
        (kind, name)
        for kind in ("claude", "codex")
        for name in captures.payload_names(kind)
        if name[0].isupper()
    ]
    for kind, name in dice.choices(names, k=ROUNDS):
        payload = captures.payload(kind, name, cwd=str(sandbox.project), session_id="talk")
        for key in dice.sample([*payload, *["tool_input"] * 4], 2):
            payload[key] = spoilt(payload.get(key), dice)
        agent = {"TOMVILLE_AGENT": {"claude": "ann", "codex": "bob"}[kind]}
        with mock.patch.object(Context, "start_keeper"), mock.patch("tomville.cli.main.run", entry.run):
            ran = tmv("hook", kind, stdin=json.dumps(payload), env=agent)
        assert (ran.code, "decision" in ran.out) == (0, False)
        assert [log.read_text() for log in Path.home().rglob("hook.log")] == [], payload

    requests = data("request", "list", "--all", "--limit", "0")
    assert requests
    for command in (
        ["status"],
        ["log", "--limit", "0"],
        ["recap"],
        *(["request", "show", each["id"]] for each in requests),
    ):
        ran = tmv(*command)
        assert (ran.code, ran.err, "\x1b" in ran.out) == (0, "", False)

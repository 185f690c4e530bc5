"""Nothing waits for a clock that was set back to catch up."""

import re
from contextlib import closing

import pytest

from tests.support.system import CHECKOUT
from tomville.actions.context import scratch
from tomville.actions.perform import perform
from tomville.apps.agents import presence
from tomville.base import clock
from tomville.phone.herald import Herald

DAY = 86400


@pytest.fixture
def ctx(sandbox):
    with closing(scratch(sandbox.project, "[agents.ann]\nkind = 'claude'")) as ctx:
        presence.arrive(ctx, "ann", "claude")
        yield ctx


@pytest.fixture
def set_back(monkeypatch):
    earlier = clock.now() - DAY
    return lambda: monkeypatch.setattr(clock, "now", lambda: earlier)


def test_a_request_from_before_still_rings_the_phone(ctx, set_back):
    request = {"held": True, "withheld": False, "opened": clock.now()}
    set_back()
    assert Herald(None)._is_due(ctx, request)


def test_mail_from_before_that_does_not_arrive_still_joins_needs_you(ctx, set_back):
    presence.set_status(ctx, "ann", "idle", "hook")
    perform(ctx, "send", target="ann", text="Hello")
    set_back()
    assert [need["kind"] for need in perform(ctx, "status")["needs_you"]] == ["undelivered"]


def test_no_wait_is_measured_by_plain_subtraction():
    waits = re.compile(r"clock\.now\(\) - .* [<>]=? ")
    sources = (CHECKOUT / "src").rglob("*.py")
    assert [file.name for file in sources if waits.search(file.read_text())] == []

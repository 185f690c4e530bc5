"""The keeper removes the files of requests that are over, and no others, whatever the clock says."""

import time
from contextlib import closing

import pytest

from tomville.actions.context import scratch
from tomville.apps.agents import presence
from tomville.apps.requests import holding, jobs, ledger, vault
from tomville.base import clock
from tomville.runtimes.asking import Asked

ASKED = Asked("permission", "Bash", {"command": "make"})


@pytest.fixture
def ctx(sandbox):
    with closing(scratch(sandbox.project, "[agents.ann]\nkind = 'claude'")) as ctx:
        presence.arrive(ctx, "ann", "claude")
        yield ctx


@pytest.fixture(autouse=True, params=[-86400, 0, 86400])
def clock_jump(request, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: time.time() + request.param)


@pytest.mark.parametrize("write", ["write_atomically", "write_record"])
def test_a_request_that_is_being_opened_keeps_its_files(ctx, monkeypatch, write):
    really_write = getattr(vault, write)

    def write_and_be_swept(*arguments):
        really_write(*arguments)
        for _ in range(2):
            jobs.JOBS[0].step(ctx)

    monkeypatch.setattr(vault, write, write_and_be_swept)
    holding.ask(ctx, "ann", ASKED)
    [request] = ledger.pending(ctx)
    assert request["is_genuine"]
    assert vault.input_of(ctx.ville, request["id"]) == ASKED.input


def test_the_files_go_a_minute_after_their_request_is_over(ctx, monkeypatch):
    def files_after(seconds):
        later = time.monotonic() + seconds
        monkeypatch.setattr(time, "monotonic", lambda: later)
        jobs.JOBS[0].step(ctx)
        return len(list((ctx.ville.private / "requests").iterdir()))

    holding.ask(ctx, "ann", ASKED)
    assert [files_after(0), files_after(3600)] == [2, 2]
    ledger.settle(ctx, ledger.pending(ctx)[0], "answered_in_terminal")
    assert [files_after(0), files_after(59), files_after(2)] == [2, 2, 0]

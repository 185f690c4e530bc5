"""A short run of `benchmarks.stress`, which has every kind of work and of fault."""

import sys

from benchmarks.stress import plan
from tests.support.counterparts import require
from tests.support.system import CHECKOUT


def test_a_seed_fixes_the_steps_and_even_a_short_day_has_every_kind():
    steps = plan.draw(7, 45, ["a1", "a2"])
    assert steps == plan.draw(7, 45, ["a1", "a2"]) != plan.draw(8, 45, ["a1", "a2"])
    assert {step.kind for step in steps} == {*plan.WORK, *plan.FAULTS, *plan.FATAL_FAULTS}


def test_the_audit_finds_nothing_after_a_short_day_and_then_finds_each_planted_fault(sandbox):
    require("tmux", "gh", "git", "cc", "unshare", "private mounts")
    command = (sys.executable, "-m", "benchmarks.stress", "--agents=3", "--steps=45")
    assert "missed: none" in sandbox.run(*command, cwd=CHECKOUT, timeout=230).stdout

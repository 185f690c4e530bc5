"""What a full disk must not do, one case at a time."""

import errno
import json
import sys
from contextlib import ExitStack, closing
from unittest import mock

from tests.cli.running import write_ville
from tests.support.counterparts import require
from tests.support.network import UNSHARE_ALL
from tomville.actions.context import scratch
from tomville.actions.perform import perform
from tomville.actions.providers import reporting_trouble
from tomville.apps.agents import presence
from tomville.apps.requests import holding
from tomville.base import background
from tomville.base.errors import Problem
from tomville.base.paths import find_ville
from tomville.runtimes.asking import Asked
from tomville.store import troubles

ON_A_FULL_DISK = """
mount -t tmpfs -o size=2m small .tomville/state
tmv task new Before >/dev/null
cat /dev/zero >.tomville/state/ballast 2>/dev/null
tmv --json task new During
rm .tomville/state/ballast
tmv --json task list
"""
WITH_A_FULL_FOLDER = """
mount -t tmpfs -o size=64k small "$0"
cat /dev/zero >"$0/ballast" 2>/dev/null
"$@"
"""


def test_a_store_that_is_opened_on_a_full_disk_names_that_cause_and_loses_nothing(sandbox):
    require("unshare", "private mounts")
    write_ville().with_name("state").mkdir()
    printed = sandbox.run(*UNSHARE_ALL, "sh", "-c", ON_A_FULL_DISK).stdout
    refusal, end = json.JSONDecoder().raw_decode(printed)
    assert (refusal["error"]["code"], "free space" in refusal["error"]["message"]) == (
        "store_unwritable",
        True,
    )
    assert [card["title"] for card in json.loads(printed[end:])] == ["Before"]


def test_a_keeper_that_starts_on_a_full_disk_leaves_with_one_line_that_names_that_cause(sandbox):
    require("unshare", "private mounts")
    write_ville()
    (private := find_ville().private).mkdir(parents=True, exist_ok=True)
    keeper = background.keeper_argv(find_ville())
    ran = sandbox.run(*UNSHARE_ALL, "sh", "-c", WITH_A_FULL_FOLDER, private, *keeper, check=False)
    assert (ran.returncode, ran.stderr.partition(" ")[2]) == (1, "No space left on device\n")


def test_a_decision_reaches_its_agent_although_its_status_cannot_be_stored(sandbox):
    failing = mock.Mock(side_effect=Problem("store_unwritable", "Full."))
    with closing(scratch(sandbox.project, "[agents.ann]")) as ctx, ExitStack() as disk_fills:
        presence.arrive(ctx, "ann", "claude")
        perform(ctx, "mode", mode="full")

        def allow_with_the_last_space():
            with closing(ctx.reopened()) as owner:
                for request in perform(owner, "request list"):
                    perform(owner, "request allow", id=request["id"])
            disk_fills.enter_context(mock.patch.object(holding, "release_agent", failing))
            return False

        asked = Asked("permission", "Bash", {"command": "make"})
        verdict = holding.ask(ctx, "ann", asked, allow_with_the_last_space)
    failing.assert_called_once()
    assert verdict.reply["hookSpecificOutput"]["decision"]["behavior"] == "allow"


def test_a_job_outlives_a_failure_that_cannot_be_logged(sandbox):
    full_log = mock.Mock(**{"write.side_effect": OSError(errno.ENOSPC, "No space left on device")})
    with closing(scratch(sandbox.project, "")) as ctx:
        with mock.patch.object(sys, "stdout", full_log), reporting_trouble(ctx, "unlogged"):
            raise KeyError
        assert "`unlogged` failed" in troubles.current(ctx.store)[0]

"""A payload of any shape up to 32 MiB is taken in whole, and a larger one gets no decision."""

import json
from pathlib import Path

import pytest

from tests.cli.running import data, write_ville
from tests.limits import capped
from tests.support import captures
from tomville.base.limits import HOOK_PAYLOAD_BYTES


@pytest.fixture
def hook(sandbox):
    write_ville()

    def send(stdin, caps=capped.WORKING):
        command = (sandbox.scripts / "tmv", "hook", "claude")
        ended = capped.run(sandbox, *command, stdin=stdin, caps=caps, env={"TOMVILLE_AGENT": "ann"})
        logged = [log.read_text() for log in sandbox.home.rglob("hook.log")]
        assert (ended.returncode, ended.stdout, ended.stderr, logged) == (0, b"", b"", [])
        return data("request", "list")

    return send


def payload(capture="PermissionRequest.Bash", **changes):
    return json.dumps(captures.payload("claude", capture, cwd=str(Path.cwd()), **changes)).encode()


def nested(depth, inside):
    return inside if depth == 1 else [nested(depth - 1, inside)]


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Bash", lambda: {"command": "x" * (HOOK_PAYLOAD_BYTES - 2000), "z": "The end"}),
        ("Write", lambda: {"content": "\n" * (HOOK_PAYLOAD_BYTES // 2 - 2000), "z": "The end"}),
        ("Deep", lambda: {"a": nested(99, [1] * 3_000_000), "z": "The end"}),
    ],
    ids=["one line", "line breaks", "deep and wide"],
)
def test_the_largest_request_is_shown_to_its_end(sandbox, hook, tool, given):
    (request,) = hook(payload(tool_name=tool, tool_input=given()).ljust(HOOK_PAYLOAD_BYTES))
    shown = capped.run(sandbox, sandbox.scripts / "tmv", "request", "show", request["id"])
    assert b"The end" in shown.stdout[-1000:], shown.stderr


def test_a_larger_or_deeper_one_opens_no_request(hook):
    assert hook(payload().ljust(HOOK_PAYLOAD_BYTES + 1), capped.REFUSING) == []
    with Path("/dev/zero").open("rb") as endless:
        assert hook(endless, capped.REFUSING) == []
    assert hook(payload(tool_input={"a": nested(100, [])}), capped.REFUSING) == []
    assert [agent["status"] for agent in data("status")["agents"] if agent["name"] == "ann"] == ["blocked"]


def test_endless_names_and_reasons_are_not_kept(sandbox, hook):
    endless = dict.fromkeys(["tool_name", "agent_id", "agent_type", "reason"], "ab " * 2_000_000)
    assert len(hook(payload("PermissionDenied.Bash", **endless), capped.REFUSING)) == 1
    assert (
        max(file.stat().st_size for file in sandbox.root.rglob("*") if not file.is_symlink()) < 2 * capped.MIB
    )

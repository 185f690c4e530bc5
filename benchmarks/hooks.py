"""The hooks that each side installs for Claude Code, run as it runs them, with captured payloads."""

import json
from pathlib import Path

from benchmarks.cost import Call, median_costs
from benchmarks.history import LEAD
from benchmarks.installs import Installs
from benchmarks.our_ville import our_ville, start_team
from benchmarks.peer_ville import peer_ville
from benchmarks.report import Row
from tests.support import captures
from tests.support.fake_hooks import matching_hooks
from tests.support.sandbox import Sandbox

ORDINARY_TIMES_BARE = 0.5
OTHER_TIMES_BARE = 4

# Captured payloads, in the order of a turn, so that each finds the agent in the state it really would.
TURN = (
    "SessionStart.startup",
    "UserPromptSubmit",
    "PreToolUse.Bash",
    "PostToolUse.Bash",
    "PermissionRequest.Bash",
    "Stop",
)
ORDINARY = {"PreToolUse.Bash", "PostToolUse.Bash"}


def measure(installs: Installs) -> list[Row]:
    with our_ville(installs.ours) as our_box, peer_ville(installs.peer) as peer_box:
        launch = start_team(our_box)[LEAD].launches[-1]
        marks = {"CLAUDECODE": "1", "CLAUDE_PID": str(launch.pid)}
        our_settings = Path(launch.argv[launch.argv.index("--settings") + 1])
        sides = {
            "ours": (our_box, our_settings, launch.env | marks),
            "peer": (peer_box, peer_box.home / ".claude/settings.json", marks),
        }
        calls = {
            (side, capture): call
            for capture in TURN
            for side, (sandbox, settings, env) in sides.items()
            if (call := _hook_call(sandbox, settings, env, capture, launch.session_id))
        }
        _check_that_it_works(calls["ours", "UserPromptSubmit"])
        costs = median_costs(calls)
    return [
        Row(
            f"`{capture.partition('.')[0]}`" + (", an ordinary tool call" if capture in ORDINARY else ""),
            str(costs["ours", capture]),
            str(costs.get(("peer", capture), "has no such hook")),
            costs["ours", capture].against(ORDINARY_TIMES_BARE if capture in ORDINARY else OTHER_TIMES_BARE),
        )
        for capture in TURN
    ]


def _hook_call(
    sandbox: Sandbox, settings: Path, env: dict[str, str], capture: str, session: str
) -> Call | None:
    """The hook that Claude Code waits for. One that it runs in the background counts under `asleep`."""
    payload = captures.payload("claude", capture, cwd=str(sandbox.project), session_id=session)
    hooks = matching_hooks(json.loads(settings.read_bytes()), payload)
    commands = [hook["command"] for hook in hooks if not hook.get("asyncRewake")]
    if not commands:
        return None
    (command,) = commands
    env = env | {"CLAUDE_PROJECT_DIR": str(sandbox.project), "CLAUDE_CODE_SESSION_ID": session}
    return Call(sandbox, ("/bin/sh", "-c", command), env, json.dumps(payload, separators=(",", ":")))


def _check_that_it_works(prompt_hook: Call) -> None:
    """A hook exits 0 whatever is wrong, and one that did nothing would look cheap."""
    prompt_hook.cpu_seconds()
    statuses = {agent["name"]: agent["status"] for agent in prompt_hook.sandbox.json("status")["agents"]}
    if statuses[LEAD] != "working":
        raise RuntimeError(f"The prompt hook left {LEAD} {statuses[LEAD]}")

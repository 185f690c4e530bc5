"""How long the owner waits to see a request in the office, and an agent to hear a tap on the phone."""

import json
import random
import shlex
import statistics
import string
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.history import LEAD
from benchmarks.installs import Installs
from benchmarks.our_ville import our_ville, start_team
from benchmarks.report import Budget, Row
from tests.support import captures
from tests.support.fake_hooks import matching_hooks
from tests.support.sandbox import Sandbox
from tests.support.telegram import Phone, fake_telegram, pair

SAMPLES = 60
BUDGET_SECONDS = 0.25
PATIENCE_SECONDS = 30

Ask = Callable[[str], subprocess.Popen[str]]


def measure(installs: Installs) -> list[Row]:
    with our_ville(installs.ours) as sandbox, fake_telegram(sandbox) as api:
        sandbox.tmv("config", "set", "grace_seconds", "0")
        sandbox.tmv("mode", "full")
        ask = asker(sandbox)
        phone = pair(sandbox, api, "--approvals", "on")
        drawn = open_office(sandbox)
        chance = random.Random(0)
        samples = [_sample(ask, drawn, phone, chance) for _ in range(SAMPLES)]
    to_screen, to_reply = zip(*samples, strict=True)
    return [
        row("From a hook's start to its request on the office's screen", to_screen),
        row("From a tap, on loopback, to the hook's reply", to_reply),
    ]


def asker(sandbox: Sandbox) -> Ask:
    """Starts the team. The result runs the lead's permission hook for a command, as Claude Code does."""
    launch = start_team(sandbox)[LEAD].launches[-1]
    settings = json.loads(Path(launch.argv[launch.argv.index("--settings") + 1]).read_bytes())
    env = launch.env | {"CLAUDECODE": "1", "CLAUDE_PID": str(launch.pid)}
    place = {"cwd": str(sandbox.project), "session_id": launch.session_id}
    file = sandbox.root / "payload.json"

    def ask(command: str) -> subprocess.Popen[str]:
        payload = captures.payload(
            "claude", "PermissionRequest.Bash", tool_input={"command": command}, **place
        )
        file.write_text(json.dumps(payload, separators=(",", ":")))
        (hook,) = matching_hooks(settings, payload)
        with file.open() as stdin:
            return sandbox.spawn("/bin/sh", "-c", hook["command"], env=env, stdin=stdin)

    return ask


def open_office(sandbox: Sandbox, size: tuple[int, int] = (140, 40)) -> Path:
    """The file that gets whatever the office writes to its terminal."""
    pane = sandbox.open_pane("tmv", size=size)
    sandbox.wait_for_screen(pane, "Team")
    drawn = sandbox.root / "drawn"
    drawn.touch()
    sandbox.tmux("pipe-pane", "-t", pane, f"cat >> {shlex.quote(str(drawn))}")
    return drawn


def time_to_screen(ask: Ask, drawn: Path, chance: random.Random) -> tuple[str, subprocess.Popen[str], float]:
    """Asks leave to run a random word. Returns that, the hook, and how long the office took to show it."""
    word = "".join(chance.choices(string.ascii_lowercase, k=8))
    # So that the samples fall anywhere between two of the office's, or the hook's, looks at the store.
    time.sleep(0.5 + chance.random() / 2)
    with drawn.open("rb") as screen:
        screen.seek(0, 2)
        began, seen = time.monotonic(), b""
        hook = ask(word)
        while word.encode() not in (seen := seen + screen.read()):
            if time.monotonic() - began > PATIENCE_SECONDS:
                raise RuntimeError("The office did not show the request")
            time.sleep(0.002)
        return word, hook, time.monotonic() - began


def _sample(ask: Ask, drawn: Path, phone: Phone, chance: random.Random) -> tuple[float, float]:
    word, hook, to_screen = time_to_screen(ask, drawn, chance)
    card = phone.sees(word, "Allow once")
    time.sleep(chance.random() / 4)
    began = time.monotonic()
    phone.press(card, "Allow once")
    reply, _ = hook.communicate(timeout=PATIENCE_SECONDS)
    to_reply = time.monotonic() - began
    if '"allow"' not in reply:
        raise RuntimeError(f"The hook replied {reply!r}")
    return to_screen, to_reply


def row(what: str, seconds: Sequence[float], most: float = BUDGET_SECONDS) -> Row:
    slow = statistics.quantiles(seconds, n=20)[-1]
    ours = f"{slow * 1000:.0f} ms (median {statistics.median(seconds) * 1000:.0f})"
    budget = Budget(f"{most * 1000:.0f} ms at the 95th percentile", slow <= most)
    return Row(what, ours, "not measured", budget)

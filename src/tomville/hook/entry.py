"""`tmv hook KIND`: a payload on stdin, the runtime's reply on stdout.

A hook never fails its agent. Whatever is wrong, it exits 0 with no decision.
"""

import json
import os
import sys
from contextlib import closing, suppress

from tomville.base import environment, limits
from tomville.base.paths import Ville, find_ville
from tomville.runtimes.events import HookEvent, read_event
from tomville.runtimes.kinds import HOOKED_KINDS

_LOG_BYTES = 256 * 1024
_USAGE = "Usage: tmv hook claude|codex\n\nCalled by an agent's hooks, with the payload on stdin."


def run(argv: list[str]) -> int:
    kind, flags = "".join(argv[1:2]), argv[2:]
    if kind not in HOOKED_KINDS or flags not in ([], ["--wake"]):
        print(_USAGE, file=sys.stderr, flush=True)
        return 0
    ville = None
    try:
        content = sys.stdin.buffer.read(limits.HOOK_PAYLOAD_BYTES + 1)
        if len(content) > limits.HOOK_PAYLOAD_BYTES:
            return 0
        event = read_event(json.loads(content))
        ville = _ville_of(event)
        if not ville.exists() or not event.name:
            return 0
        from tomville.actions.context import Context

        with closing(Context(ville)) as ctx:
            # Apart, since neither has the time to load what the other needs.
            if event.name == "SessionStart" and not flags:
                from tomville.hook import session_start

                return session_start.handle(ctx, kind, event)
            from tomville.hook import events

            return events.wake(ctx, kind, event) if flags else events.handle(ctx, kind, event)
    except BaseException as error:  # noqa: BLE001
        if ville:
            _log(ville, error)
        return 0


def _ville_of(event: HookEvent) -> Ville:
    """The session's own project, wherever the agent has moved since."""
    folders = (os.environ.get(environment.PROJECT), os.environ.get("CLAUDE_PROJECT_DIR"), event.folder)
    return find_ville(next((folder for folder in folders if folder and os.path.isdir(folder)), "."))


def _log(ville: Ville, error: BaseException) -> None:
    from tomville.base.clock import stamp

    with suppress(OSError, ValueError):
        ville.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (ville.private / "hook.log").open("a", encoding="utf-8") as log:
            if log.tell() > _LOG_BYTES:
                log.truncate(0)
            log.write(f"{stamp()} {type(error).__name__}: {error!s:.2000}\n")

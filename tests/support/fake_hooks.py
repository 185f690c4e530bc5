"""Running a settings file's hooks the way Claude Code does."""

import asyncio
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tests.support.fake_files import AgentFiles

_DEFAULT_TIMEOUT_SECONDS = 600
_BLOCKING_EXIT = 2


class Hooks:
    def __init__(self, settings: str | None, session_id: str, files: AgentFiles, wake: Callable[[str], None]):
        """`settings` is JSON or a file's name. `wake` gets the prompt that an `asyncRewake` hook causes."""
        text = settings if settings and settings.startswith("{") else settings and Path(settings).read_text()
        self._settings = json.loads(text or "{}")
        self._session_id = session_id
        self._files = files
        self._wake = wake
        # By event, what its last hook wrote to stdout.
        self.printed: dict[str, str] = {}
        self._background: set[asyncio.Task[str | None]] = set()

    async def fire(self, event: str, **fields: Any) -> str | None:
        """Run an event's hooks side by side. If one blocks, return its reason."""
        payload = {
            "session_id": self._session_id,
            "transcript_path": f"{Path.home()}/.claude/projects/fake/{self._session_id}.jsonl",
            "cwd": os.getcwd(),
            "hook_event_name": event,
            **fields,
        }
        awaited = []
        for hook in matching_hooks(self._settings, payload):
            if hook.get("async") or hook.get("asyncRewake"):
                task = asyncio.create_task(self._run(hook, payload))
                self._background.add(task)
                task.add_done_callback(self._background.discard)
            else:
                awaited.append(self._run(hook, payload))
        return next(filter(None, await asyncio.gather(*awaited)), None)

    async def _run(self, hook: dict[str, Any], payload: dict[str, Any]) -> str | None:
        marks = {
            "CLAUDECODE": "1",
            "CLAUDE_PID": str(os.getpid()),
            "CLAUDE_PROJECT_DIR": os.getcwd(),
            "CLAUDE_CODE_SESSION_ID": self._session_id,
        }
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_shell(
            hook["command"], stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ | marks
        )
        sent = json.dumps(payload, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
        try:
            async with asyncio.timeout(hook.get("timeout", _DEFAULT_TIMEOUT_SECONDS)):
                stdout, stderr = (stream.decode() for stream in await process.communicate(sent))
        except TimeoutError:
            return None
        finally:
            if process.returncode is None:
                process.terminate()
        event = payload["hook_event_name"]
        self.printed[event] = stdout
        result = {"event": event, "exit": process.returncode, "stdout": stdout, "stderr": stderr}
        self._files.log("hook", result | {"payload": payload})
        if process.returncode != _BLOCKING_EXIT:
            return _block_reason(stdout)
        if hook.get("asyncRewake"):
            self._wake(
                "<task-notification>\n<summary>Stop hook feedback</summary>\n</task-notification>\n"
                f'<system-reminder>\nStop hook blocking error from command "{event}": {stderr.strip()}\n'
                "</system-reminder>"
            )
        return stderr


def matching_hooks(settings: dict[str, Any], payload: dict[str, Any]) -> list[dict[str, Any]]:
    subject = payload.get("tool_name") or payload.get("source")
    return [
        hook
        for group in settings.get("hooks", {}).get(payload["hook_event_name"], [])
        if subject is None or group.get("matcher", "") in ("", "*") or re.fullmatch(group["matcher"], subject)
        for hook in group["hooks"]
    ]


def _block_reason(stdout: str) -> str | None:
    try:
        reply = json.loads(stdout)
    except ValueError:
        return None
    return reply.get("reason") if isinstance(reply, dict) and reply.get("decision") == "block" else None

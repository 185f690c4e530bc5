"""OpenAI's Responses API, as far as Codex uses it."""

import html
import json
import uuid
from collections.abc import Iterator
from typing import Any

from tests.support.script import Entry, Say, Shell, Tool

CLI = "codex"
PATH = "/v1/responses"

_INTERRUPTED = "<turn_aborted>"
_HOOK_FEEDBACK = "<hook_prompt"
# These come as a user's text, but must not trigger a rule.
_CONTEXT = ("# AGENTS.md instructions", "<environment_context>")


def is_housekeeping(body: dict[str, Any]) -> bool:
    """Codex asks for a thread's title in a request of its own."""
    return bool((body.get("text") or {}).get("format"))


def read_conversation(body: dict[str, Any]) -> Iterator[Entry]:
    yield Entry("system", body.get("instructions", ""))
    for item in body["input"]:
        kind = item.get("type", "message")
        if kind.endswith("_call"):
            yield Entry("call", item.get("arguments") or item.get("input", ""))
        elif kind.endswith("_call_output"):
            yield Entry("result", "\n".join(_texts(item["output"])))
        elif kind == "message":
            yield from (_message(item["role"], text) for text in _texts(item["content"]))


def stream(reply: Say | Shell | Tool, body: dict[str, Any]) -> Iterator[dict[str, Any]]:
    unique = uuid.uuid4().hex
    if isinstance(reply, Shell):
        reply = _exec_command(reply)
    if isinstance(reply, Tool):
        call = {"call_id": f"call_{unique}", "name": reply.name, "arguments": json.dumps(reply.arguments)}
        item = {"type": "function_call", **call}
    else:
        text = json.dumps({"title": "Scripted thread"}) if is_housekeeping(body) else reply.text
        content = [{"type": "output_text", "text": text}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{unique}", "content": content}
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    yield {"type": "response.created", "response": {"id": f"resp_{unique}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{unique}", "usage": usage}}


def _exec_command(shell: Shell) -> Tool:
    # By default Codex reports "still running" after 10 s, and the script would run ahead of the command.
    arguments = {"cmd": shell.command, "yield_time_ms": 30_000}
    if shell.escalate:
        arguments |= {"sandbox_permissions": "require_escalated", "justification": "May I run this?"}
    return Tool("exec_command", arguments)


def _message(role: str, text: str) -> Entry:
    if role == "assistant":
        return Entry("answer", text)
    if text.startswith(_INTERRUPTED):
        return Entry("interrupt", text)
    if role != "user" or text.startswith(_CONTEXT):
        return Entry("system", text)
    return Entry("user", html.unescape(text) if text.startswith(_HOOK_FEEDBACK) else text)


def _texts(content: str | list[dict[str, Any]]) -> list[str]:
    return [content] if isinstance(content, str) else [part["text"] for part in content if "text" in part]

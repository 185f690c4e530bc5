"""Anthropic's Messages API, as far as Claude Code uses it."""

import json
import uuid
from collections.abc import Iterator
from typing import Any

from tests.support.script import Entry, Say, Shell, Tool

CLI = "claude"
PATH = "/v1/messages"

_INTERRUPTED = "[Request interrupted by user"
# These come among the user's texts, but must not trigger a rule. The last repeats "Stop hook feedback".
_CONTEXT = (
    "<system-reminder>\nCodebase and user instructions",
    "<system-reminder>\nAs you answer the user's questions",
    "<system-reminder>\nAttribution for git commits",
    "# Environment\n",
    "SessionStart hook additional context:",
    "Stop hook blocking error from command:",
)


def is_housekeeping(body: dict[str, Any]) -> bool:
    return not body.get("tools")


def read_conversation(body: dict[str, Any]) -> Iterator[Entry]:
    yield Entry("system", _text_of(body.get("system", "")))
    for message in body["messages"]:
        blocks = _blocks(message["content"])
        if message["role"] == "assistant":
            calls = [json.dumps(block["input"]) for block in blocks if block["type"] == "tool_use"]
            yield Entry("call", "\n".join(calls)) if calls else Entry("answer", _text_of(blocks))
            continue
        for block in blocks:
            if block["type"] == "tool_result":
                yield Entry("result", _text_of(block.get("content", "")))
            elif block["type"] == "text":
                yield _incoming(block["text"])


def stream(reply: Say | Shell | Tool, body: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if isinstance(reply, Shell):
        reply = Tool("Bash", {"command": reply.command, "description": "Run a scripted command"})
    if isinstance(reply, Tool):
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": reply.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply.text}
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "content": []}
    stop_reason = "tool_use" if isinstance(reply, Tool) else "end_turn"
    yield {"type": "message_start", "message": message | {"model": body["model"], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}
    yield {"type": "message_stop"}


def _incoming(text: str) -> Entry:
    if text.startswith(_INTERRUPTED):
        return Entry("interrupt", text)
    return Entry("system" if text.startswith(_CONTEXT) else "user", text)


def _blocks(content: str | list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text_of(content: str | list[dict[str, Any]]) -> str:
    return "\n".join(block["text"] for block in _blocks(content) if block["type"] == "text")

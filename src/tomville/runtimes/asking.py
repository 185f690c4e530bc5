"""What an agent asks through a hook, and the replies that answer it."""

import json
import zlib
from typing import Any, Literal, NamedTuple

from tomville.runtimes.events import HookEvent

Kind = Literal["permission", "question", "plan", "safety"]

CODEX_QUESTION = "request_user_input"

_KINDS: dict[str, Kind] = {"AskUserQuestion": "question", CODEX_QUESTION: "question", "ExitPlanMode": "plan"}


class Asked(NamedTuple):
    kind: Kind
    # Empty for a question in the agent's own words, whose input is {"message": ...}.
    tool: str
    input: dict[str, Any]
    folder: str = ""
    subagent: str = ""
    subagent_type: str = ""
    # Why a safety check refused it.
    reason: str = ""

    @property
    def can_be_held(self) -> bool:
        """Whether a hook's reply can answer it. Codex's questions only pass through a hook that cannot."""
        return self.kind != "safety" and self.tool not in ("", CODEX_QUESTION)


def opens_dialog(event: HookEvent) -> bool:
    return event.name == "PermissionRequest" or (event.name, event.tool) == ("PreToolUse", CODEX_QUESTION)


def asked_in(event: HookEvent) -> Asked | None:
    if event.name == "PermissionDenied":
        kind: Kind = "safety"
    elif opens_dialog(event):
        kind = _KINDS.get(event.tool, "permission")
    else:
        return None
    # What cannot be shown whole must not be offered for approval.
    if not event.tool or event.tool_input is None:
        return None
    reason = event.variant if kind == "safety" else ""
    return Asked(
        kind, event.tool, event.tool_input, event.folder, event.subagent, event.subagent_type, reason
    )


def fingerprint(tool: str, tool_input: dict[str, Any]) -> str:
    """Pairs a call's end with its request. It allows nothing, so checksums do, and they load far sooner."""
    call = json.dumps(call_of(tool, tool_input), sort_keys=True).encode()
    return f"{len(call)}-{zlib.crc32(call):08x}{zlib.adler32(call):08x}"


def call_of(tool: str, tool_input: dict[str, Any]) -> object:
    """What stays the same from a call's request to its end. A request carries no id of its call."""
    if tool in _KINDS:
        # Answers are added to a question's input, and a plan's is emptied.
        return [tool, [question["question"] for question in questions_of(tool_input)]]
    # Codex adds the model's justification to a command's input only while it asks.
    return [tool, tool_input.get("command") if tool in ("Bash", "apply_patch") else tool_input]


def questions_of(tool_input: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "question": str(question.get("question", "")),
            "header": str(question.get("header", "")),
            "multi": question.get("multiSelect") is True,
            "options": [
                {"label": str(option.get("label", "")), "description": _described(option)}
                for option in _objects(question.get("options"))
            ],
        }
        for question in _objects(tool_input.get("questions"))
    ]


def allow_reply(asked: Asked, answers: list[str]) -> dict[str, Any]:
    decision: dict[str, Any] = {"behavior": "allow"}
    # Claude ignores a bare allow for these two, and Codex refuses an allow that has an input.
    if asked.kind == "plan":
        decision["updatedInput"] = asked.input
    elif asked.kind == "question":
        asked_texts = [question["question"] for question in questions_of(asked.input)]
        decision["updatedInput"] = asked.input | {"answers": dict(zip(asked_texts, answers, strict=True))}
    return _reply(decision)


def deny_reply(message: str) -> dict[str, Any]:
    return _reply({"behavior": "deny", "message": message})


def _reply(decision: dict[str, Any]) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}}


def _described(option: dict[str, Any]) -> str:
    """A preview is a sketch or a piece of code, and may be all that tells two options apart."""
    return "\n".join(str(option[key]) for key in ("description", "preview") if option.get(key))


def _objects(listed: object) -> list[dict[str, Any]]:
    return [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []

"""What each hook event says about its agent's status."""

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.hosts import seats
from tomville.runtimes.events import HookEvent, what_is_wanted
from tomville.store.database import Row

_SOURCE = "hook"


def observe(ctx: Context, name: str, event: HookEvent) -> None:
    with ctx.store.transaction():
        agent = presence.of(ctx, name)
        if not agent:
            return
        presence.amend(ctx, name, hooks=True, heard=True)
        if event.name in ("SubagentStart", "SubagentStop"):
            _count_subagents(ctx, agent, event)
        elif event.name in ("PermissionRequest", "PreToolUse", "PostToolUse", "PostToolUseFailure"):
            _observe_tool(ctx, agent, event)
        elif not event.subagent:
            _observe_turn(ctx, agent, event)


def begin_turn(ctx: Context, name: str) -> None:
    with ctx.store.transaction():
        presence.set_status(ctx, name, "working", _SOURCE)
        presence.amend(ctx, name, in_turn=True)


def _observe_turn(ctx: Context, agent: Row, event: HookEvent) -> None:
    name = agent["name"]
    match event.name, event.variant:
        case ("SessionStart", "compact") | ("SessionEnd", "clear" | "resume"):
            pass
        case "SessionStart", _:
            presence.note_background(ctx, name, 0, 0)
            # Codex reports its start only with the first prompt, which the screen may have shown already.
            if agent["kind"] != "codex" or agent["status"] != "working":
                presence.set_status(ctx, name, "idle", _SOURCE)
        case "UserPromptSubmit", _:
            begin_turn(ctx, name)
        case "Stop", _:
            presence.note_background(ctx, name, len(event.running_subagents), event.running_shells)
            presence.amend(ctx, name, in_turn=False)
            if not event.running_subagents:
                presence.set_status(ctx, name, "done", _SOURCE)
            elif agent["status"] != "blocked":
                presence.set_status(ctx, name, "working", _SOURCE)
        case "StopFailure", _:
            presence.set_status(ctx, name, "idle", _SOURCE, "its last turn ended in an API error")
        case "Interrupt", _:
            presence.set_status(ctx, name, "idle", _SOURCE)
        case "Notification", "agent_needs_input" | "permission_prompt" if agent["status"] == "working":
            presence.set_status(ctx, name, "blocked", _SOURCE, "is waiting at a dialog")
        case "SessionEnd", _:
            presence.leave(ctx, name, "stopped", _SOURCE)


def _observe_tool(ctx: Context, agent: Row, event: HookEvent) -> None:
    # While this file is there, the hook's shell line passes the end of each tool call on to us.
    waiting = seats.folder_of(ctx.ville, agent["name"]) / "waiting"
    if event.name == "PermissionRequest":
        waiting.write_text(event.subagent, "utf-8")
        presence.set_status(ctx, agent["name"], "blocked", _SOURCE, what_is_wanted(event.tool))
    elif event.name == "PreToolUse":
        presence.note_tool(ctx, agent["name"], event.tool)
    elif waiting.exists() and waiting.read_text("utf-8") == event.subagent:
        waiting.unlink()
        presence.set_status(ctx, agent["name"], "working", _SOURCE)


def _count_subagents(ctx: Context, agent: Row, event: HookEvent) -> None:
    if event.name == "SubagentStart":
        count = agent["subagents"] + 1
    else:
        # A sub-agent that stops is still in its own list, and one in the foreground is in nobody's.
        count = max(len(set(event.running_subagents) - {event.subagent}), agent["subagents"] - 1)
    presence.note_background(ctx, agent["name"], count, agent["shells"])

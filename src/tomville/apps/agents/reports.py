"""What each hook event says about its agent's status."""

from tomville.actions.context import Context
from tomville.apps.agents import presence
from tomville.base.files import read_record, write_record
from tomville.hosts import seats
from tomville.runtimes.events import AT_A_DIALOG, HookEvent, what_is_wanted
from tomville.store.database import Row

_SOURCE = "hook"
_TOOL_ENDS = ("PostToolUse", "PostToolUseFailure")


def observe(ctx: Context, name: str, event: HookEvent, *, is_asking: bool = False) -> None:
    """`is_asking`: the session or sub-agent that spoke has a dialog open, or is opening one now."""
    with ctx.store.transaction():
        agent = presence.of(ctx, name)
        if not agent:
            return
        presence.amend(ctx, name, hooks=True, heard=True)
        anyone_asks = _track_askers(ctx, name, event, is_asking)
        if event.name in ("SubagentStart", "SubagentStop"):
            _count_subagents(ctx, agent, event)
        elif event.name in ("PermissionRequest", "PreToolUse") and is_asking:
            presence.set_status(ctx, name, "blocked", _SOURCE, what_is_wanted(event.tool))
        elif event.name == "PreToolUse":
            presence.note_tool(ctx, name, event.tool)
        elif event.name in _TOOL_ENDS and agent["status"] == "blocked" and not anyone_asks:
            presence.set_status(ctx, name, "working", _SOURCE)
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
            presence.set_status(ctx, name, "blocked", _SOURCE, AT_A_DIALOG)
        case "SessionEnd", _:
            presence.leave(ctx, name, "stopped", _SOURCE)


def _track_askers(ctx: Context, name: str, event: HookEvent, is_asking: bool) -> bool:
    """Whether the main session or any sub-agent has asked something, and not been seen to go on since.

    While the file that lists them is there, the hook's shell line passes the end of each tool call on to us.
    """
    file = seats.folder_of(ctx.ville, name) / "waiting"
    before = set(read_record(file).get("askers", []))
    askers = set(before)
    if is_asking:
        askers.add(event.subagent)
    elif event.name == "Stop":
        askers &= set(event.running_subagents)
    elif event.name in (*_TOOL_ENDS, "SubagentStop", "Interrupt"):
        askers.discard(event.subagent)
    if askers and askers != before:
        write_record(file, {"askers": sorted(askers)})
    elif before and not askers:
        file.unlink(missing_ok=True)
    return bool(askers)


def _count_subagents(ctx: Context, agent: Row, event: HookEvent) -> None:
    if event.name == "SubagentStart":
        count = agent["subagents"] + 1
    else:
        # A sub-agent that stops is still in its own list, and one in the foreground is in nobody's.
        count = max(len(set(event.running_subagents) - {event.subagent}), agent["subagents"] - 1)
    presence.note_background(ctx, agent["name"], count, agent["shells"])

"""The team: who is on it, in which role, and how each one is."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import shapes
from tomville.base.errors import Problem

Agent = dict[str, Any]

_NEVER_RAN = {
    "status": "unknown",
    "presence": "stopped",
    "source": "",
    "since": None,
    "detail": "",
    "tool": "",
    "subagents": 0,
    "shells": 0,
    "hooks": 0,
    "session": "",
    "pane_id": "",
    "tab_id": "",
    "workspace_id": "",
    "title": "",
    "focused": 0,
    "cwd": "",
}


def configured_kind(ctx: Context, name: str) -> str:
    if kind := ctx.settings[f"agents.{name}.kind"]:
        return str(kind)
    from tomville.runtimes.kinds import kind_in_name

    return kind_in_name(name)


def kind_to_launch(ctx: Context, name: str) -> str:
    """A kind names the program that is run, and ville.toml may be a stranger's, so only known ones are."""
    from tomville.runtimes.kinds import KINDS

    kind = configured_kind(ctx, name)
    if kind not in KINDS:
        found = f'the kind "{kind}"' if kind else "no kind"
        raise Problem(
            "unknown_kind", f"{ctx.ville.settings_file}: {name} has {found}. Use one of: {', '.join(KINDS)}."
        )
    return kind


def team(ctx: Context) -> list[Agent]:
    """Every agent of ville.toml, running or not, and then the guests that have not said goodbye."""
    rows = {row["name"]: dict(row) for row in ctx.store.rows("SELECT * FROM agents")}
    guests = [name for name, row in rows.items() if row["presence"] != "stopped"]
    agents = []
    for name in dict.fromkeys([*ctx.settings.agents, *guests]):
        row = rows.get(name, _NEVER_RAN)
        kind = row["kind"] if row["presence"] != "stopped" else configured_kind(ctx, name)
        state = {key: row[key] for key in _NEVER_RAN} | {key: bool(row[key]) for key in ("hooks", "focused")}
        agents.append({"name": name, "kind": kind, "role": shapes.role_of(ctx, name)} | state)
    return agents


def crash_advice(name: str) -> str:
    start = f"tmv up {name}" if "@" in name else "tmv up"
    return f"has crashed: `{start}` restarts it, `tmv down {name}` clears it"


def needing_owner(agents: list[Agent]) -> list[dict[str, Any]]:
    needs = []
    for agent in agents:
        if agent["status"] == "blocked":
            kind, text = "blocked", agent["detail"] or "is waiting for an answer"
        elif agent["presence"] == "crashed":
            kind, text = "crashed", crash_advice(agent["name"])
        else:
            continue
        needs.append({"kind": kind, "agent": agent["name"], "text": text, "since": agent["since"]})
    return needs

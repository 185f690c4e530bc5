"""What an agent needs to know to go on. It is read with every fresh start, so every part is bounded."""

from typing import Annotated, Any

from tomville.actions import gating
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import identities, roster, shapes
from tomville.apps.messages import addresses, mailbox
from tomville.apps.overview.brief_text import brief_text
from tomville.apps.tasks import board, source
from tomville.base.text import one_line

Brief = dict[str, Any]

_MOST_TASKS, _MOST_LETTERS, _MOST_TEAMMATES, _MOST_EVENTS, _MOST_DOCS = 4, 3, 8, 3, 3
_MOST_MACHINES = 5
_TITLE_BYTES = 60


@action(
    "brief", remote=True, text=brief_text, examples=("tmv brief", "tmv brief --full", "tmv brief --as codex1")
)
def brief(ctx: Context, *, full: Annotated[bool, "Begin with your soul and the team rules"] = False) -> Brief:
    """Say who you are and what waits for you, in about 2 kB."""
    me, apps = ctx.caller, gating.apps_of(ctx, ctx.caller)
    if "tasks" in apps and source.kind(ctx) != source.LOCAL:
        from tomville.apps.tasks import mirroring

        mirroring.catch_up(ctx)
    with ctx.store.transaction(writes=False):
        team = {agent["name"]: agent for agent in roster.team(ctx)}
        known = identities.of_team(ctx, list(team))[0]
        summary: Brief = {
            "name": me,
            "role": "owner" if ctx.by_owner else shapes.role_of(ctx, me) if me in team else "guest",
            "job_title": _cut(known[me]["job_title"]) if me in known else "",
            "reports_to": known[me]["reports_to"] if me in known else "",
            "owner": ctx.owner,
            "apps": apps,
            **_mail(ctx),
            **_teammates(me, team, known),
            **(_machines(ctx) if ctx.settings.machines else {}),
            **(_tasks(ctx) if "tasks" in apps else {}),
            **(_events(ctx) if "calendar" in apps else {}),
            **(_docs(ctx) if "docs" in apps else {}),
        }
    if full:
        from tomville.apps.team import rules

        summary["instructions"] = rules.instructions(ctx, me, "") if me in team else rules.team_rules(ctx)
    return summary


def _mail(ctx: Context) -> Brief:
    """Without the texts, since each message is to reach its reader once."""
    reader = addresses.own_address(ctx)
    letters = mailbox.unread(ctx, reader, _MOST_LETTERS)
    return {
        "unread": mailbox.unread_counts(ctx).get(reader, 0),
        "mail": [
            {"id": f"m{row['number']}", "from": _cut(addresses.shown(ctx, row["sender"]), 65)}
            for row in letters
        ],
    }


def _teammates(me: str, team: dict[str, Any], known: dict[str, Any]) -> Brief:
    def distance(name: str) -> tuple[bool, bool]:
        is_manager = me in known and known[me]["reports_to"] == name
        return not is_manager, team[name]["presence"] != "running"

    others = sorted((name for name in known if name != me), key=distance)
    return {
        "team": [
            {
                "name": name,
                "role": _cut(
                    known[name]["short_title"] or known[name]["job_title"] or team[name]["role"], 20
                ),
                "status": team[name]["status"] if team[name]["presence"] == "running" else "offline",
            }
            for name in others[:_MOST_TEAMMATES]
        ],
        "team_size": len(others),
    }


def _machines(ctx: Context) -> Brief:
    """Only whom to ask on each, since `org-chart` has them all."""
    from tomville.apps.agents import elsewhere

    def entry(link: elsewhere.Link) -> Brief:
        seen = link["seen"]
        first = seen["lead"] or next(iter([*seen["stages"], *(each["name"] for each in seen["agents"])]), "")
        contact = first and f"{first}@{link['machine']}"
        return {
            "name": link["machine"],
            "state": link["state"],
            "contact": contact,
            "size": len(seen["agents"]),
        }

    names = list(ctx.settings.machines)
    listed = [entry(elsewhere.link(ctx, name)) for name in names[:_MOST_MACHINES]]
    return {"machines": listed, "machine_count": len(names)}


def _tasks(ctx: Context) -> Brief:
    def entry(task: Any) -> Brief:
        card = board.card_of(task)
        held = "blocked" if card["blocked"] else f"waits on {card['waits_on'][0]}" if card["waits_on"] else ""
        return {
            "id": _cut(card["id"], 20),
            "title": _cut(card["title"]),
            "column": card["column"],
            "held": _cut(held, 30),
        }

    mine = board.most_urgent(
        ctx.store, board.BY_URGENCY[:-1], _MOST_TASKS + 1, None if ctx.by_owner else ctx.caller
    )
    free = None if mine else board.best_ready(ctx.store, ctx.caller)
    return {
        "tasks": list(map(entry, mine[:_MOST_TASKS])),
        "more_tasks": len(mine) > _MOST_TASKS,
        "next_task": entry(free) if free else None,
    }


def _events(ctx: Context) -> Brief:
    from tomville.apps.calendar.briefing import coming_events

    events = coming_events(ctx, None if ctx.by_owner else ctx.caller, _MOST_EVENTS)
    return {
        "events": [{"id": each["id"], "title": _cut(each["title"]), "next": each["next"]} for each in events]
    }


def _docs(ctx: Context) -> Brief:
    from tomville.apps.docs.briefing import changed_docs

    docs = changed_docs(ctx, _MOST_DOCS)
    return {
        "docs": [
            {"path": _cut(each["path"]), "by": _cut(each["by"], 32), "time": each["time"]} for each in docs
        ]
    }


def _cut(text: str, most_bytes: int = _TITLE_BYTES) -> str:
    line = one_line(str(text)).encode()
    return line.decode() if len(line) <= most_bytes else line[: most_bytes - 3].decode(errors="ignore") + "…"

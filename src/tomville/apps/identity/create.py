"""Adding an agent to the team."""

import re
from typing import Annotated, Any

from tomville.actions import gating
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import identities
from tomville.apps.team import plan, rule_files, rules, soul_files
from tomville.art.pets import AVATAR, dna_of
from tomville.base import limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.normal_forms import normalised
from tomville.config import souls, writing
from tomville.config.settings import typed_value
from tomville.config.souls import Soul
from tomville.runtimes.kinds import kind_in_name

Created = dict[str, Any]

_QUESTIONS = {
    "title": "Its title, such as Developer:",
    "role": "What it is responsible for, in a line:",
    "reports_to": "Whom it reports to (empty for the lead, or else you):",
}


def _created_text(created: Created) -> str:
    name = created["name"]
    return (
        f"{name} ({created['kind']}, DNA {created['dna']}) is on the team. Its soul is {created['file']}\n"
        f"`tmv run {name}` runs it here, and `tmv up {name}` in a pane."
    )


@action(
    "create",
    who="owner",
    writes="outside",
    text=_created_text,
    examples=(
        "tmv create",
        'tmv create --name "Alice" --title Developer',
        'tmv create qa --kind codex --role "Finds what breaks" --apps tasks,docs',
    ),
)
def create(
    ctx: Context,
    id: Annotated[str | None, "What commands call it; else made from --name"] = None,
    *,
    name: Annotated[str | None, "What people call it"] = None,
    dna: Annotated[str | None, "Seven hex digits, which give its avatar"] = None,
    title: Annotated[str | None, "Its job title"] = None,
    title_short: Annotated[str | None, "The same, for narrow places"] = None,
    role: Annotated[str | None, "What it is responsible for, in a line"] = None,
    reports_to: Annotated[str | None, "An agent, or human:default"] = None,
    sort_order: Annotated[int | None, "Lower comes first in lists"] = None,
    apps: Annotated[str | None, f"Only these, with commas: {', '.join(gating.APPS)}; or none"] = None,
    text: Annotated[str | None, "The rest of its soul: how it thinks and works"] = None,
    kind: Annotated[str | None, "The agent CLI"] = None,
    model: Annotated[str | None, "The CLI's model"] = None,
    place: Annotated[str | None, "Where `tmv up` starts it: worktree, tab or pane"] = None,
) -> Created:
    """Add an agent to the team, with a SOUL.md and an avatar.

    With no option but the id, it asks. For an agent that lacks only its SOUL.md or only its table in
    ville.toml, it adds what is missing.
    """
    ctx.require_store()
    fields = {"name": name, "dna": dna, "title": title, "title_short": title_short, "role": role}
    fields |= {"reports_to": reports_to, "sort_order": str(sort_order) if sort_order else None, "apps": apps}
    running = {"kind": kind, "model": model, "place": place}
    may_ask = ctx.dialogue.can_ask and not ctx.dry_run
    asks = may_ask and not (text or any(fields.values()) or any(running.values()))
    if may_ask and not id and not name:
        fields["name"] = ctx.dialogue.ask("Its name:", "")
    agent = _id_of(ctx, id, fields["name"])
    path, is_member = souls.soul_file(ctx.ville, agent), agent in ctx.settings.agents
    if path.exists() and (is_member or text or any(fields.values())):
        raise Problem("agent_exists", f"{agent} has a soul already. Edit {path}, or `tmv remove {agent}`.")
    if asks and not path.exists():
        fields |= {key: ctx.dialogue.ask(question, "") for key, question in _QUESTIONS.items()}
    if asks and not is_member:
        running["kind"] = ctx.dialogue.ask("Its kind (claude, codex, ...):", _usual_kind(ctx, agent))
    soul = (
        souls.read_soul(ctx.ville, agent, remember=False)
        if path.exists()
        else _soul(ctx, agent, fields, text)
    )
    values = _settings(ctx, agent, running, is_new=not is_member)
    if not ctx.dry_run:
        soul_files.write(ctx.ville, agent, soul)
        writing.save(ctx.ville, ctx.ville.settings_file, values)
        ctx.refresh_settings()
        rule_files.renew(ctx.ville, rules.team_rules(ctx))
    return {
        "name": agent,
        "kind": values.get(f"agents.{agent}.kind") or _usual_kind(ctx, agent),
        "dna": soul.dna or dna_of(agent),
        "file": str(path),
    }


def _id_of(ctx: Context, given: str | None, name: str | None) -> str:
    letters = normalised("NFKD", name or "").encode("ascii", "ignore").decode().lower()
    agent = (given or "").lower() or re.sub(r"[^a-z0-9]+", "-", letters).strip("-")[:32]
    if not agent:
        raise WrongUsage('Give the agent an id, as in: tmv create alice --name "Alice"')
    plan.check_member_name(ctx, agent, [])
    return agent


def _soul(ctx: Context, agent: str, fields: dict[str, Any], text: str | None) -> Soul:
    path = souls.soul_file(ctx.ville, agent)
    try:
        soul = souls.soul_of(path, fields, text or "")
    except Problem as problem:
        cause = problem.message.removeprefix(f"{path}: ").partition(". ")[0]
        raise WrongUsage(f"{agent} was not created: {cause}.") from None
    if unknown := [app for app in soul.apps or [] if app not in (*gating.APPS, "messages")]:
        raise WrongUsage(f"There is no app `{unknown[0]}`. The apps: {', '.join(gating.APPS)}.")
    others = [name for name in ctx.settings.agents if name != agent]
    if identities.names_the_owner(ctx, soul.reports_to):
        # The file may be committed, and on another machine the owner has another name.
        soul = soul._replace(reports_to="human:default")
    elif soul.reports_to not in ("", *others):
        raise WrongUsage(f"{agent} can report to: {', '.join([*others, 'human:default'])}.")
    return soul._replace(name=soul.name or agent, dna=soul.dna or dna_of(agent))


def _settings(ctx: Context, agent: str, running: dict[str, str | None], *, is_new: bool) -> dict[str, Any]:
    given = {key: value if key == "model" else value.lower() for key, value in running.items() if value}
    position = len(ctx.settings.agents) if is_new else ctx.settings.agents.index(agent)
    if is_new:
        limits.check_team_size(position + 1)
        place = plan.default_place(ctx, ctx.settings["team.shape"], position)
        given = {"kind": _usual_kind(ctx, agent), "place": place} | given
    if "kind" in given:
        plan.check_kind(given["kind"])
    if "place" in given:
        plan.check_place(given["place"], position)
    values = {f"agents.{agent}.{key}": value for key, value in given.items()}
    values |= {f"pets.{agent}.sprite": AVATAR} if is_new else {}
    return {key: typed_value(key, value) for key, value in values.items()}


def _usual_kind(ctx: Context, agent: str) -> str:
    return (
        ctx.settings[f"agents.{agent}.kind"] or kind_in_name(agent) or plan.default_team(ctx, "lead")[0].kind
    )

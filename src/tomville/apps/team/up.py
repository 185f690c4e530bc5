"""Starting the team."""

from typing import Annotated

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.perform import perform
from tomville.apps.agents import departures, discovery, shapes
from tomville.apps.machines import steering
from tomville.apps.team import adoption, jump, panes, starting
from tomville.apps.team.outcomes import Outcome, Report, any_failed, lines_of
from tomville.base.errors import Problem, describe
from tomville.hosts import seats
from tomville.hosts.panes import Pane


def _report_text(report: Report) -> str:
    hint = [jump.attach_hint(report["attach"])] if report["attach"] else []
    return "\n".join(lines_of(report) + hint)


@action(
    "up",
    who="lead_or_newcomer",
    writes="outside",
    text=_report_text,
    failed=any_failed,
    examples=("tmv up", "tmv up --fresh", "tmv up codex1 --no-office", "tmv up --machine server"),
)
def up(
    ctx: Context,
    name: Annotated[str | None, "Only this agent"] = None,
    *,
    fresh: Annotated[bool, "Begin new conversations instead of resuming the last ones"] = False,
    no_office: Annotated[bool, "Do not open the office"] = False,
    detach: Annotated[bool, "Stay in this terminal"] = False,
    machine: Annotated[str | None, "Start the team on that machine instead"] = None,
) -> Report:
    """Start the team in herdr or tmux, and open the office.

    What runs already is left alone. An agent that runs this becomes the lead. A question about trust or
    logging in is left for you to answer.
    """
    if machine is not None or "@" in (name or ""):
        return steering.up(ctx, *steering.machine_to_steer(ctx, machine, name), fresh=fresh)
    if not ctx.ville.exists() and ctx.dialogue.can_ask and not ctx.dry_run:
        perform(ctx, "new", no_start=True)
    names = _names_to_start(ctx, name)
    # With no usable host, this refuses before anything is begun.
    panes.host_and_neighbour(ctx)
    _offer_unconfirmed(ctx)
    with seats.changing(ctx.ville, "team", wait=1):
        if not ctx.dry_run:
            departures.sweep(ctx)
        is_newcomer = not ctx.by_owner and ctx.caller not in ctx.settings.agents
        outcomes = {ctx.lead: adoption.adopt_caller(ctx)} if is_newcomer else {}
        if not ctx.dry_run:
            # herdr may have brought members back by itself after its restart.
            discovery.look_around(ctx)
        ctx.start_keeper()
        for each in names:
            outcomes[each] = outcomes.get(each) or _start(ctx, each, fresh)
        anyone_runs = any(outcome.state != "failed" for outcome in outcomes.values())
        office, office_pane = (
            panes.open_office(ctx) if anyone_runs and not (no_office or ctx.dry_run) else ("", None)
        )
        # The first may have left by now, if a start was slow and nothing needed it.
        ctx.start_keeper()
    report: Report = {
        "agents": [_entry(ctx, *each) for each in outcomes.items()],
        "office": office,
        "attach": None,
    }
    waiting = (_pane_of(ctx, each) for each, outcome in outcomes.items() if outcome.state == "waiting")
    if ctx.by_owner and (pane := next(waiting, None) or office_pane):
        # A failure must be read before the screen is taken over.
        report["attach"] = jump.show(ctx, pane, take_over=not detach and not any_failed(report))
    return report


def _names_to_start(ctx: Context, name: str | None) -> list[str]:
    ctx.require_store()
    if ctx.is_scratch:
        raise Problem("no_host", "This team is scripted. Run `tmv new` in a project to start a real one.")
    if not ctx.settings.agents:
        raise Problem(
            "no_agents", f"{ctx.ville.settings_file} has no agents. Add them with `tmv new --force`."
        )
    if ctx.lead not in ctx.settings.agents:
        raise Problem(
            "unknown_agent",
            f"team.lead is `{ctx.lead}`, who is not in ville.toml. Run: tmv config set team.lead NAME",
        )
    if strangers := [stage for stage in shapes.stages_of(ctx) if stage not in ctx.settings.agents]:
        ctx.dialogue.tell(
            f"team.stages names {', '.join(strangers)}, who cannot be started: not in ville.toml."
        )
    if name:
        callers.check_member(ctx, name)
    return [name] if name else sorted(ctx.settings.agents, key=lambda each: each != ctx.lead)


def _offer_unconfirmed(ctx: Context) -> None:
    if ctx.settings.unconfirmed and ctx.by_owner and ctx.dialogue.can_ask and not ctx.dry_run:
        perform(ctx, "config confirm")
    if keys := ", ".join(ctx.settings.unconfirmed):
        ctx.dialogue.tell(f"Ignored until the owner runs `tmv config confirm`: {keys}.")


def _start(ctx: Context, name: str, fresh: bool) -> Outcome:
    """One agent's failure is its own: the rest still start."""
    try:
        return starting.start(ctx, name, fresh=fresh)
    except Problem as problem:
        return Outcome("failed", problem.message)
    except OSError as error:
        return Outcome("failed", describe(error))


def _pane_of(ctx: Context, name: str) -> Pane | None:
    seat = seats.load(ctx.ville, name)
    return seat.pane if seat else None


def _entry(ctx: Context, name: str, outcome: Outcome) -> dict[str, str]:
    pane_id = ctx.store.value("SELECT pane_id FROM agents WHERE name = ?", name)
    return {
        "name": name,
        "role": shapes.role_of(ctx, name),
        "pane_id": pane_id if _pane_of(ctx, name) else "",
    } | outcome._asdict()

"""The questions of `tmv new`. An answer that will not do is explained, and asked for again."""

import itertools
import re
from collections.abc import Callable
from contextlib import suppress

from tomville.actions.context import Context
from tomville.apps.team import codex_sandbox, plan, secretary
from tomville.apps.team.plan import Member
from tomville.base import limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.programs import git
from tomville.config.settings import typed_value
from tomville.runtimes.kinds import kind_in_name

_NO_ADDRESS = "-"
_PLACES = """\
Each agent has a place:
  here      the pane that you run `tmv up` from, if an agent runs there (the first agent only)
  worktree  a git worktree on a branch of its own, in a new tab
  tab       a new tab in the project's folder
  pane      a split beside the first agent"""
_SHAPES = """\
  lead      one agent hands out the work and merges it
  pipeline  each agent does one step, and passes the card on
  pair      one writes and the other reviews
  fanout    a lead splits a job over parallel branches
  peers     equals, who take cards from the board"""


def ask_shape(ctx: Context, default: str) -> str:
    ctx.dialogue.tell(_SHAPES)
    return ask_word(ctx, "The team's shape:", default, lambda shape: typed_value("team.shape", shape))


def ask_team(ctx: Context, shape: str) -> list[Member]:
    ctx.dialogue.tell(_PLACES)
    defaults = plan.default_team(ctx, shape)
    count = int(
        ask_until_right(ctx, "How many agents?", str(len(defaults)), lambda count: _check_count(shape, count))
    )
    team: list[Member] = []
    for position in range(count):
        default = defaults[min(position, len(defaults) - 1)]
        if position >= len(defaults) or any(member.name == default.name for member in team):
            default = default._replace(name=_free_name(ctx, default.kind, team))
        default = default._replace(place=plan.default_place(ctx, shape, position))
        team.append(_ask_member(ctx, _title(shape, position), default, team))
    taken = (ctx.owner, *(member.name for member in team))
    has_room = count < limits.AGENTS and secretary.MEMBER.name not in taken
    if has_room and ctx.dialogue.confirm(
        "Add a secretary (Claude Haiku) to file cards and email you when work is finished?", default=False
    ):
        question = f"  The one address that it may write to ({_NO_ADDRESS} for none):"
        email = ask_until_right(ctx, question, _git_email(ctx), _check_email)
        team.append(secretary.MEMBER._replace(email="" if email == _NO_ADDRESS else email))
        if email != _NO_ADDRESS:
            ctx.dialogue.tell("  It sends from an account of yours, which `tmv email setup NAME` adds.")
    return team


def ask_about_sandboxes(ctx: Context, team: list[Member]) -> list[Member]:
    names = [member.name for member in team if codex_sandbox.is_in_the_way(member.kind, member.sandbox)]
    if not names:
        return team
    ctx.dialogue.tell(
        f"{codex_sandbox.FAULT}.\nWithout the sandbox, its commands can change any of your files and use "
        "the network."
    )
    if not ctx.dialogue.confirm(f"Turn the sandbox off for {', '.join(names)}?", default=False):
        return team
    return [each._replace(sandbox=codex_sandbox.OFF) if each.name in names else each for each in team]


def _free_name(ctx: Context, kind: str, team: list[Member]) -> str:
    taken = {ctx.owner, *(member.name for member in team)}
    return next(name for number in itertools.count(1) if (name := f"{kind}{number}") not in taken)


def _title(shape: str, position: int) -> str:
    return {
        "pipeline": f"Stage {position + 1}",
        "pair": f"{'Reviewer' if position % 2 else 'Author'} {position // 2 + 1}",
        "peers": f"Peer {position + 1}",
    }.get(shape, f"Worker {position}" if position else "The lead")


def _ask_member(ctx: Context, title: str, default: Member, team: list[Member]) -> Member:
    name = ask_word(
        ctx, f"{title}'s name:", default.name, lambda name: plan.check_member_name(ctx, name, team)
    )
    kind = ask_word(
        ctx, "  Its kind (claude, codex, gemini, ...):", kind_in_name(name) or default.kind, plan.check_kind
    )
    model = ask_until_right(
        ctx,
        "  Its model (empty for the CLI's default):",
        "",
        lambda model: typed_value(f"agents.{name}.model", model),
    )
    place = ask_word(ctx, "  Its place:", default.place, lambda place: plan.check_place(place, len(team)))
    return Member(name, kind, place, model)


def ask_word(ctx: Context, question: str, default: str, check: Callable[[str], object]) -> str:
    """A tablet's keyboard begins every answer with a capital."""
    return ask_until_right(ctx, question, default, lambda answer: check(answer.lower())).lower()


def ask_until_right(ctx: Context, question: str, default: str, check: Callable[[str], object]) -> str:
    while True:
        answer = ctx.dialogue.ask(question, default)
        try:
            check(answer)
        except WrongUsage as problem:
            ctx.dialogue.tell(f"  {problem.message}")
        else:
            return answer


def _check_count(shape: str, answer: str) -> None:
    if answer not in map(str, range(1, limits.AGENTS + 1)):
        raise WrongUsage(f"Give a number from 1 to {limits.AGENTS}.")
    plan.check_size(shape, int(answer))


def _check_email(answer: str) -> None:
    if answer not in ("", _NO_ADDRESS) and not re.fullmatch(r"[^@\s,;<>]+@[^@\s,;<>]+", answer):
        raise WrongUsage("Give one address, such as you@example.com.")


def _git_email(ctx: Context) -> str:
    with suppress(Problem):
        return git(ctx.ville.root, "config", "user.email")
    return ""

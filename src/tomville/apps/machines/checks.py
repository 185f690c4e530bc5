"""What the doctor says of the links."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Literal

from tomville import __version__
from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.agents import elsewhere
from tomville.apps.machines import greeting
from tomville.apps.machines.failures import PASSING, NoAnswer
from tomville.apps.messages import crossing
from tomville.base import limits
from tomville.base.errors import Problem
from tomville.base.text import counted
from tomville.config.machine import Machine
from tomville.config.reading import machines_in

_SECTION = "Machines"
_PATIENCE_SECONDS = 15


def check(ctx: Context) -> Iterator[Finding]:
    machines, visitors = ctx.settings.machines, elsewhere.visitors(ctx)
    # All at once, so that those that do not answer are waited for together.
    with ThreadPoolExecutor(limits.MACHINES) as pool:
        answers = list(pool.map(partial(_answer_of, ctx), machines.values()))
    for name, answer in zip(machines, answers, strict=True):
        yield answer
        if answer.level == "ok":
            yield from _link_findings(ctx, name)
    for name in machines_in(ctx.settings.project.values):
        keys = [f"machines.{name}.{key}" for key in ("destination", "folder")]
        for key in (key for key in keys if not ctx.settings.project.values.get(key)):
            yield Finding(_SECTION, "warning", f"ville.toml lacks {key}", f"tmv config set {key} VALUE")
    for name, queued in crossing.unsent_counts(ctx).items():
        if name not in machines and name not in visitors:
            text = f"{counted(queued, 'message')} cannot go, since {name} is no longer a machine"
            yield Finding(_SECTION, "warning", text, f"`tmv machine remove {name}` returns them")
    for name, visitor in visitors.items():
        if name in machines:
            text = f"{name} is both a machine and the name here of a ville that follows this one"
            yield Finding(_SECTION, "problem", text, "give the machine another name")
        else:
            yield Finding(_SECTION, "ok", f"{visitor['owner']}@{name} follows this ville")


def _answer_of(ctx: Context, machine: Machine) -> Finding:
    try:
        hello = greeting.greet(ctx, machine, min(machine.patience, _PATIENCE_SECONDS))
    except NoAnswer as failure:
        level: Literal["warning", "problem"] = "warning" if failure.code in PASSING else "problem"
        return Finding(_SECTION, level, f"{machine.name}: {failure.cause}", failure.fix)
    except Problem as problem:
        return Finding(_SECTION, "problem", problem.message)
    ours = f" (this is {__version__})" * (hello["version"] != __version__)
    where = f"{hello['folder']} on {machine.destination}"
    return Finding(_SECTION, "ok", f"{machine.name}: Tomville {hello['version']}{ours} answers for {where}")


def _link_findings(ctx: Context, name: str) -> Iterator[Finding]:
    link = elsewhere.link(ctx, name)
    if link["reason"] == elsewhere.NO_KEEPER:
        yield Finding(_SECTION, "warning", f"no keeper is following {name}", "tmv keeper start")
    elif link["state"] == "lost":
        fix = "it tries again within a minute. If it lacks your ssh agent: tmv keeper stop; tmv keeper start"
        yield Finding(_SECTION, "warning", f"the keeper has {elsewhere.outage(link)}", fix)
    for error in link["seen"]["errors"]:
        yield Finding(_SECTION, "warning", f"on {name}: {error}", "run `tmv doctor` there")

"""Finds out whether a machine has a ville that this one can follow."""

from typing import Any

from tomville.actions.context import Context
from tomville.apps.machines import calls, failures, forms, wire
from tomville.apps.machines.failures import NoAnswer
from tomville.base.errors import Problem
from tomville.config.machine import Machine

_HELLO = forms.record(
    {
        "format": forms.count,
        "version": forms.line(40),
        "id": forms.line(40),
        "folder": forms.line(400),
        "status": forms.status,
    }
)


def greet(ctx: Context, machine: Machine, timeout: float | None = None) -> dict[str, Any]:
    try:
        hello: dict[str, Any] = _HELLO(calls.call(ctx, machine, "machine hello", {}, timeout=timeout))
    except Problem as problem:
        raise _reworded(machine, problem) from None
    if hello["format"] != wire.FORMAT or not hello["id"]:
        raise failures.incompatible(machine, f"is version {hello['version'] or '?'}, which cannot be linked")
    if hello["id"] == wire.ville_id(ctx):
        cause = f"{machine.folder} on {machine.destination} is this very ville"
        raise NoAnswer("same_ville", cause, "Name another machine, or another folder")
    return hello


def _reworded(machine: Machine, problem: Problem) -> Problem:
    if problem.code == "usage":
        return failures.cannot_link(machine)
    if problem.code in ("no_ville", "no_folder"):
        fix = "Run `tmv new` there. For a folder in its home, put the ~ in quotes: '~/project'"
        return NoAnswer("no_ville", f"{machine.destination} has no ville in {machine.folder}", fix)
    return problem

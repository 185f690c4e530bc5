"""Checks the whole set-up. It must work when the settings or the store are broken."""

import platform
import sqlite3
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from tomville import __version__
from tomville.actions import registry
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.providers import Finding
from tomville.base.errors import Problem, describe
from tomville.base.text import counted
from tomville.desktop import notifications
from tomville.hosts import tmux
from tomville.hosts.choice import default_host

Check = Callable[[Context], Iterator[Finding]]

_MARKS = {"ok": "✔", "warning": "!", "problem": "✖"}


def _report_text(report: dict[str, Any]) -> str:
    lines = [f"Tomville {report['version']}"]
    for section, findings in groupby(report["checks"], key=lambda finding: finding["section"]):
        lines += ["", section]
        lines += [
            f"  {_MARKS[each['level']]} {each['text']}" + (f" → {each['fix']}" if each["fix"] else "")
            for each in findings
        ]
    return "\n".join(
        [*lines, "", f"{counted(report['problems'], 'problem')}, {counted(report['warnings'], 'warning')}."]
    )


@action("doctor", text=_report_text, failed=lambda report: report["problems"] > 0, examples=("tmv doctor",))
def doctor(ctx: Context) -> dict[str, Any]:
    """Check the set-up, and say how to fix what is wrong.

    Exits 1 if there is a problem. A warning alone does not count.
    """
    findings = _run(ctx, "Environment", _check_environment)
    # Each of these needs the one before it, and the apps need them all.
    basics: list[tuple[str, Check]] = [("Settings", _check_settings), ("Ville", _check_store)]
    for section, check in basics:
        findings += (found := _run(ctx, section, check))
        if any(finding.level == "problem" for finding in found):
            break
    else:
        for check in registry.provided("checks", "check") if ctx.ville.exists() else []:
            findings += _run(ctx, "Ville", check)
    levels = [finding.level for finding in findings]
    return {
        "version": __version__,
        "checks": [finding._asdict() for finding in findings],
        "problems": levels.count("problem"),
        "warnings": levels.count("warning"),
    }


def _run(ctx: Context, section: str, check: Check) -> list[Finding]:
    findings: list[Finding] = []
    try:
        findings.extend(check(ctx))
    except Problem as problem:
        findings.append(Finding(section, "problem", problem.message))
    except OSError as error:
        findings.append(Finding(section, "problem", describe(error)))
    return findings


def _check_environment(_: Context) -> Iterator[Finding]:
    yield Finding("Environment", "ok", f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}")
    try:
        default_host("auto")
    except Problem as problem:
        yield Finding("Environment", "warning", problem.message)
    else:
        yield Finding("Environment", "ok", tmux.installed_version()[0])
    service = notifications.service()
    toasts = f"toasts go to {service}" if service else "no toasts: this session has no notification service"
    yield Finding("Environment", "ok", toasts)


def _check_settings(ctx: Context) -> Iterator[Finding]:
    settings = ctx.settings
    for path, file in ((ctx.settings_file, settings.user), (ctx.ville.settings_file, settings.project)):
        if file.unknown_keys:
            text = f"{path} has settings that this version does not use: {', '.join(file.unknown_keys)}"
            yield Finding("Settings", "warning", text, "compare them with `tmv config show`")
        elif path.exists():
            yield Finding("Settings", "ok", str(path))
    for key in settings.unconfirmed:
        yield Finding(
            "Settings",
            "warning",
            f"{key} in ville.toml is ignored until you confirm it",
            "tmv config confirm",
        )


def _check_store(ctx: Context) -> Iterator[Finding]:
    if not ctx.ville.exists():
        yield Finding("Ville", "warning", f"there is no ville in {ctx.ville.root}", "tmv new")
    elif (verdict := ctx.store.value("PRAGMA quick_check(1)")) != "ok":
        fix = "restore it from a backup, or move its folder aside to start empty"
        yield Finding("Ville", "problem", f"{ctx.store.path} is damaged: {verdict}", fix)
    else:
        yield Finding("Ville", "ok", f"{ctx.store.path} is sound; the owner is {ctx.owner}")

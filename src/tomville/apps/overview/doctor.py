"""Checks the whole set-up. It must work when the settings or the store are broken."""

import shlex
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from tomville import __version__
from tomville.actions import registry
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.providers import Finding
from tomville.apps.overview import doctor_clis, doctor_machine, doctor_settings
from tomville.base.errors import Problem, describe
from tomville.base.text import counted

Check = Callable[[Context], Iterator[Finding]]

_MARKS = {"ok": "✔", "warning": "!", "problem": "✖"}
# The sections that apps add follow these.
_SECTIONS = ("Environment", "Host", "Agent CLIs", "Settings", "Ville", "Agents", "Hooks")
_LINE_CHARACTERS = 80


def _report_text(report: dict[str, Any]) -> str:
    lines = [f"Tomville {report['version']}"]
    for section, findings in groupby(report["checks"], key=lambda finding: finding["section"]):
        lines += ["", section, *map(_finding_text, findings)]
    return "\n".join(
        [*lines, "", f"{counted(report['problems'], 'problem')}, {counted(report['warnings'], 'warning')}."]
    )


def _finding_text(finding: dict[str, str]) -> str:
    line = f"  {_MARKS[finding['level']]} {finding['text']}"
    gap = " " if len(line) + len(finding["fix"]) + 3 <= _LINE_CHARACTERS else "\n    "
    return f"{line}{gap}→ {finding['fix']}" if finding["fix"] else line


@action("doctor", text=_report_text, failed=lambda report: report["problems"] > 0, examples=("tmv doctor",))
def doctor(ctx: Context) -> dict[str, Any]:
    """Check the set-up, and say how to fix what is wrong.

    It starts no agent. Exits 1 if there is a problem; a warning alone does not count.
    """
    findings = _findings(ctx)
    order = list(dict.fromkeys([*_SECTIONS, *(finding.section for finding in findings)]))
    findings.sort(key=lambda finding: order.index(finding.section))
    levels = [finding.level for finding in findings]
    return {
        "version": __version__,
        "checks": [finding._asdict() for finding in findings],
        "problems": levels.count("problem"),
        "warnings": levels.count("warning"),
    }


def _findings(ctx: Context) -> list[Finding]:
    findings = _run(ctx, "Environment", doctor_machine.check_environment)
    findings += (of_files := _run(ctx, "Settings", doctor_settings.check_files))
    if _has_problem(of_files):
        return findings
    findings += _run(ctx, "Environment", doctor_machine.check_calibration)
    findings += _run(ctx, "Host", doctor_machine.check_host)
    findings += _run(ctx, "Agent CLIs", doctor_clis.check)
    findings += _run(ctx, "Settings", doctor_settings.check_art)
    findings += (of_store := _run(ctx, "Ville", _check_store))
    if ctx.ville.exists() and not _has_problem(of_store):
        for check in registry.provided("checks", "check"):
            findings += _run(ctx, "Ville", check)
    return findings


def _has_problem(findings: list[Finding]) -> bool:
    return any(finding.level == "problem" for finding in findings)


def _run(ctx: Context, section: str, check: Check) -> list[Finding]:
    findings: list[Finding] = []
    try:
        findings.extend(check(ctx))
    except Problem as problem:
        findings.append(Finding(section, "problem", problem.message))
    except OSError as error:
        fix = f"see what is there: ls -ld {shlex.quote(str(error.filename))}" if error.filename else ""
        findings.append(Finding(section, "problem", describe(error), fix))
    return findings


def _check_store(ctx: Context) -> Iterator[Finding]:
    if not ctx.ville.exists():
        yield Finding("Ville", "warning", f"there is no ville in {ctx.ville.root}", "tmv new")
    elif (verdict := ctx.store.value("PRAGMA integrity_check(1)")) != "ok":
        state = shlex.quote(str(ctx.ville.state))
        fix = f"restore it from a backup, or start empty: tmv keeper stop; mv {state} {state}.damaged"
        yield Finding("Ville", "problem", f"{ctx.store.path} is damaged: {' '.join(verdict.split())}", fix)
    else:
        yield Finding("Ville", "ok", f"{ctx.store.path} is sound; the owner is {ctx.owner}")

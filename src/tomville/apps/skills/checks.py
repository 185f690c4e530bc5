"""What the doctor says of skills."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.skills import finding, own, program
from tomville.base.errors import Problem
from tomville.base.text import counted

_SECTION = "Skills"


def check(ctx: Context) -> Iterator[Finding]:
    if ctx.settings["apps.skills"]:
        try:
            yield from _findings(ctx)
        except Problem as problem:
            yield Finding(_SECTION, "warning", problem.message)


def _findings(ctx: Context) -> Iterator[Finding]:
    skills = [skill for skill in finding.found(ctx) if skill["scope"] == "project"]
    yield Finding(_SECTION, "ok", f"{counted(len(skills), 'skill')} in the project")
    for skill in skills:
        if skill["problem"]:
            yield Finding(_SECTION, "warning", f"{skill['name']}: {skill['problem']}")
    for in_home in (False, True):
        if own.stale(ctx, in_home=in_home):
            fix = f"tmv skills update {own.NAME}" + " --global" * in_home
            yield Finding(_SECTION, "warning", "Tomville's own skill is out of date", fix)
    if (finding.project_folder(ctx) / program.LOCK_FILE).exists() and not program.is_installed():
        yield Finding(_SECTION, "warning", "updating skills needs Node.js", program.INSTALL_NODE)

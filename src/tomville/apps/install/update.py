"""Update Tomville."""

import tempfile
from pathlib import Path
from typing import Annotated, Any

from tomville import __version__
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.install import installation, keepers, sources
from tomville.apps.install.replacing import Replacement
from tomville.apps.install.sources import FROM_ELSEWHERE, Source
from tomville.base import code, locks
from tomville.base.errors import Conflict, Problem

Report = dict[str, Any]


def _report_text(report: Report) -> str:
    old, new = report["installed"], report["available"]
    if report["state"] == "planned":
        return f"Tomville {old} would be updated from {report['source']}. --check looks at what is there."
    if report["state"] == "current":
        return f"Tomville {old} is up to date with {report['source']}."
    change = f"from {old} to {new}" if old != new else f"to another build of {new}"
    if report["state"] == "available":
        return f"{report['source']} has an update, {change}. `tmv update` installs it."
    lines = [
        f"The keeper of {each['project']} has restarted."
        if each["restarted"]
        else f"The keeper of {each['project']} has not restarted yet. `tmv keeper stop` there ends it."
        for each in report["keepers"]
    ]
    advice = "Agents go on as they are. Open any office or `tmv web` again."
    return "\n".join([f"Updated Tomville {change}.", *lines, advice])


@action(
    "update",
    who="owner",
    writes="outside",
    informs=True,
    text=_report_text,
    examples=("tmv update", "tmv update --check", "tmv update --from ~/src/tomville"),
)
def update(
    ctx: Context,
    *,
    check: Annotated[bool, "Only say whether there is an update"] = False,
    from_: Annotated[str | None, "Another checkout, wheel or git URL, from now on"] = None,
) -> Report:
    """Update Tomville from the checkout, wheel or git URL that it came from.

    The new one is tried before it replaces this one. Every ville's keeper restarts, and agents go on.
    """
    installed = installation.running()
    source = _chosen(installed.source, from_)
    state, version = "planned", None
    if not ctx.dry_run:
        if not (turn := locks.acquire(code.update_lock(), wait=0.3)):
            raise Conflict("busy", "Another `tmv update` is running. Let it finish.")
        ctx.dialogue.tell(f"Looking at {source.shown} ...")
        try:
            with turn, tempfile.TemporaryDirectory(prefix="tomville-update-") as scratch:
                new = Replacement(installed, source, Path(scratch))
                if not from_:
                    _refuse_if_older(new.version)
                is_wanted = new.differs or bool(from_ and source != installed.source)
                state, version = (
                    ("available" if check else "updated") if is_wanted else "current",
                    new.version,
                )
                if state == "updated":
                    ctx.dialogue.tell(f"Trying {version}, then installing it ...")
                    new.try_out()
                    new.carry_out()
        except Problem as problem:
            raise Problem(problem.code, f"{problem.message}\nTomville {__version__} stays.") from None
    return {
        "state": state,
        "installed": __version__,
        "available": version,
        "source": source.shown,
        "keepers": keepers.await_restarts() if state == "updated" else [],
    }


def _refuse_if_older(version: str) -> None:
    if sources.release(version) < sources.release(__version__):
        raise Problem(
            "source_older",
            f"That is the older {version}, which may not open your villes. To have it, name it with --from.",
        )


def _chosen(recorded: Source | None, typed: str | None) -> Source:
    if typed:
        source = sources.typed(typed)
        if not recorded or not recorded.is_live:
            return source
        if source.path != recorded.path:
            raise Problem(
                "runs_from_checkout",
                f"This Tomville runs from the files in {recorded.shown}. For another source, use install.sh.",
            )
    if not recorded:
        raise Problem("source_unknown", f"This Tomville does not know where it came from. {FROM_ELSEWHERE}")
    return sources.newest(recorded)

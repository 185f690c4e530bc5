"""The keeper keeps a link to each machine, and stays up for as long as the ville names one."""

from contextlib import suppress
from typing import TYPE_CHECKING

from tomville.actions import registry
from tomville.actions.context import Context
from tomville.actions.providers import Job
from tomville.apps.machines import records
from tomville.base.errors import Problem

if TYPE_CHECKING:
    from tomville.apps.machines.link import Errand, Link

_REST_SECONDS = 60
_NEWS = (records.ADDED, records.REMOVED, "message.sent", "message.state", "machine.needs")


def _errands() -> list["Errand"]:
    """Beside the mail. Each link gets its own."""
    from tomville.apps.machines.owner_mail import OwnerMail

    return [*(make() for make in registry.provided("on_links", "errand")), OwnerMail().inbox]


class Links:
    def __init__(self) -> None:
        self._links: dict[str, Link] = {}

    def step(self, ctx: Context) -> float:
        # A broken settings file is reported elsewhere, and must not end a link.
        with suppress(Problem):
            ctx.refresh_settings()
        machines = ctx.settings.machines
        for name, link in list(self._links.items()):
            if machines.get(name) != link.machine or not link.is_alive():
                self._links.pop(name).close()
        for name, machine in machines.items():
            if name not in self._links:
                from tomville.apps.machines.link import Link

                self._links[name] = Link(ctx, machine, _errands())
            self._links[name].wake()
        return _REST_SECONDS

    def close(self) -> None:
        while self._links:
            self._links.popitem()[1].close()


def _is_needed(ctx: Context) -> bool:
    return bool(ctx.settings.machines)


_LINKS = Links()

JOBS = [Job("machines", _LINKS.step, wakes_on=_NEWS, is_needed=_is_needed, finish=_LINKS.close)]

"""What the doctor says of the browser office."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.web.links import Links
from tomville.base import clock
from tomville.base.text import counted


def check(ctx: Context) -> Iterator[Finding]:
    if links := Links(ctx.ville).valid():
        watching = sum(link.read_only for link in links)
        last = clock.local(clock.stamp(max(link.expires for link in links)))
        text = f"{counted(len(links), 'link')} in force ({watching} read-only), the last until {last}"
        yield Finding("Web", "ok", f"{text}; `tmv web --revoke` ends them")

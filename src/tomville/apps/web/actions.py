"""The `web` command."""

from collections.abc import Iterator
from importlib import import_module
from typing import Annotated, Any

from tomville.actions import registry
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.web.links import Links
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import counted
from tomville.config.settings import typed_value
from tomville.store import journal

Result = dict[str, Any]


def _text(result: Result) -> str:
    return f"Revoked {counted(result['revoked'], 'link')}." if "revoked" in result else str(result["url"])


@action(
    "web",
    who="owner",
    writes="outside",
    informs=True,
    text=_text,
    examples=(
        "tmv web",
        "tmv web --demo --team pipeline",
        "tmv web --host 0.0.0.0 --read-only",
        "tmv web --public-url https://office.example.com",
        "tmv web --revoke",
    ),
)
def web(
    ctx: Context,
    *,
    port: Annotated[int, "The port; 0 picks a free one"] = 8787,
    host: Annotated[str, "The address to listen on; 0.0.0.0 lets a phone in"] = "127.0.0.1",
    demo: Annotated[bool, "A scripted team in a temporary ville"] = False,
    team: Annotated[str | None, "The shape of the demo's team"] = None,
    read_only: Annotated[bool, "Refuse every change, and give a link that can only ever watch"] = False,
    tls_cert: Annotated[str | None, "Serve HTTPS with this certificate, a PEM file"] = None,
    tls_key: Annotated[str | None, "Its private key, unless that is in the same file"] = None,
    public_url: Annotated[str | None, "The address of a tunnel or a proxy that leads here"] = None,
    revoke: Annotated[bool, "Make every link given so far useless, and serve nothing"] = False,
) -> Result | Iterator[Result]:
    """Serve the office to a browser, and the HTTP API.

    It prints a link, and runs until Ctrl-C. Whoever has the link can answer requests as you, for 30 days.
    """
    if revoke and demo:
        raise WrongUsage("The demo's link ends with the demo, so there is nothing to revoke.")
    if revoke:
        return _revoke(ctx)
    if team is not None and not demo:
        raise WrongUsage("--team goes with --demo. For your own team: tmv config set team.shape SHAPE")
    shape = typed_value("team.shape", "lead" if team is None else team) if demo else None
    starter = import_module(registry.BROWSER_OFFICE)
    started: Result | Iterator[Result] = starter.start(
        ctx, starter.Address(host, port, tls_cert, tls_key, public_url), demo=shape, read_only=read_only
    )
    return started


def _revoke(ctx: Context) -> Result:
    ctx.require_ville()
    links = Links(ctx.ville)
    count = len(links.valid())
    if not ctx.dry_run:
        links.revoke_all()
        try:
            # It wakes the open streams, which then find that their link is gone.
            with ctx.store.transaction():
                journal.record(ctx.store, "web.revoked", {"links": count})
        except Problem as problem:
            ctx.dialogue.tell(f"Done, but not journalled: {problem.message}")
    return {"revoked": count}

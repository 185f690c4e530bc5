"""Lists, opens and closes tabs."""

from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.browser import addresses, chromium, history, running, text
from tomville.apps.browser.places import Places
from tomville.apps.browser.step_actions import Tab
from tomville.apps.browser.stepping import Step, take
from tomville.apps.browser.tabs import Tabs
from tomville.base.errors import WrongUsage


@action("browser tabs list", text=text.tabs, examples=("tmv browser tabs list",))
def list_tabs(ctx: Context) -> list[dict[str, Any]]:
    """List the open tabs, and whose each is."""
    ctx.require_ville()
    places = Places(ctx.ville)
    with places.turn():
        browser = chromium.running(places)
        return Tabs(ctx, browser).listed() if browser else []


@action("browser tabs new", text=text.step, writes="outside", examples=("tmv browser tabs new example.com",))
def new_tab(ctx: Context, url: Annotated[str, "The page to open"] = chromium.BLANK) -> dict[str, Any]:
    """Open another tab, which becomes your current one."""
    address = addresses.checked(url)
    return take(ctx, Step("new tab", [["open", address]], address=address), Tabs.new)[0]


@action(
    "browser tabs close",
    text=lambda closed: f"The tab {closed['tab']} is closed.",
    writes="outside",
    examples=("tmv browser tabs close", "tmv browser tabs close 4f09ac"),
)
def close_tab(
    ctx: Context, id: Annotated[str | None, "The same as --tab"] = None, *, tab: Tab = None
) -> dict[str, Any]:
    """Close one of your tabs. The owner can close any."""
    if id and tab:
        raise WrongUsage("Name one tab.")
    ctx.require_ville()
    with Places(ctx.ville).turn():
        tabs = Tabs(ctx, running.required(ctx))
        page = tabs.to_read(id or tab) if ctx.dry_run else tabs.to_act_in(id or tab)
        if not ctx.dry_run:
            tabs.close(page)
            history.record(ctx, "close tab", "", page)
    return {"tab": page.id}

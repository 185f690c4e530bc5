"""The steps that can be taken in a page."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import WORDS, action
from tomville.apps.browser import addresses, fields, text
from tomville.apps.browser.places import Places
from tomville.apps.browser.stepping import Step, take
from tomville.base import clock, limits
from tomville.base.errors import WrongUsage
from tomville.base.text import clean

Record = dict[str, Any]
Tab = Annotated[str | None, "The tab's id. Default: the one you last acted in"]
Selector = Annotated[str, "A CSS selector, or a ref from the last snapshot such as @e3"]
Accept = Annotated[bool, "Say OK if the page asks for confirmation. Default: cancel"]
Characters = Annotated[int, "The most characters to show; 0 for all"]

_KEY = re.compile(r"((Control|Shift|Alt|Meta)\+)*([A-Z][A-Za-z0-9]+|[^\s-])")
_KEPT_SCREENSHOTS = 50


@action(
    "browser navigate",
    text=text.step,
    writes="outside",
    examples=("tmv browser navigate https://example.com", "tmv browser navigate localhost:3000 --tab 4f09ac"),
)
def navigate(ctx: Context, url: Annotated[str, "An http or https address"], *, tab: Tab = None) -> Record:
    """Open a page in your tab.

    The browser starts, and you get a tab, if that is needed.
    """
    address = addresses.checked(url)
    step = Step("navigate", [["open", address]], address=address)
    return take(ctx, step, lambda tabs: tabs.to_navigate(tab))[0]


@action(
    "browser snapshot",
    text=text.step,
    writes="outside",
    informs=True,
    examples=("tmv browser snapshot", "tmv browser snapshot --interactive"),
)
def snapshot(
    ctx: Context,
    *,
    interactive: Annotated[bool, "Only what can be clicked or typed in"] = False,
    limit: Characters = 20000,
    tab: Tab = None,
) -> Record:
    """Outline the page, with a ref such as @e3 for each thing to click or type in."""
    step = Step("snapshot", [["snapshot", "--interactive" if interactive else "--compact"]])
    place, found = take(ctx, step, lambda tabs: tabs.to_read(tab))
    return place | _cut(found.get("snapshot", ""), limit)


@action(
    "browser extract",
    text=text.step,
    writes="outside",
    informs=True,
    examples=("tmv browser extract", "tmv browser extract main --limit 0"),
)
def extract(
    ctx: Context, selector: Selector = "body", *, limit: Characters = 20000, tab: Tab = None
) -> Record:
    """Give the text of the page, or of one part."""
    step = Step("extract", [["get", "text", _checked(selector)]], selector)
    place, found = take(ctx, step, lambda tabs: tabs.to_read(tab))
    return place | _cut(found.get("text") or "", limit)


@action(
    "browser screenshot",
    text=text.step,
    writes="outside",
    informs=True,
    examples=("tmv browser screenshot", "tmv browser screenshot page.png --full"),
)
def screenshot(
    ctx: Context,
    file: Annotated[str | None, "A .png file. Default: a new one, outside the project"] = None,
    *,
    full: Annotated[bool, "The whole page, not only what is in view"] = False,
    tab: Tab = None,
) -> Record:
    """Save a picture of the page."""
    folder = Places(ctx.ville).screenshots
    path = Path(os.path.expanduser(file)).absolute() if file else folder / f"{clock.now():.6f}.png"
    if path.suffix.lower() != ".png":
        raise WrongUsage("A screenshot's file must end in .png.")
    if not ctx.dry_run:
        ctx.require_ville()
        Places(ctx.ville).check_reach()
        path.parent.mkdir(parents=True, exist_ok=True)
    step = Step("screenshot", [["screenshot", str(path), *["--full"] * full]], needs_front=True)
    place, _ = take(ctx, step, lambda tabs: tabs.to_read(tab))
    for old in sorted(folder.glob("*.png"))[:-_KEPT_SCREENSHOTS]:
        old.unlink(missing_ok=True)
    return place | {"file": str(path)}


@action(
    "browser click",
    text=text.step,
    writes="outside",
    examples=("tmv browser click @e3", "tmv browser click button.delete --accept"),
)
def click(ctx: Context, selector: Selector, *, accept: Accept = False, tab: Tab = None) -> Record:
    """Click something in the page."""
    return _give_input(
        ctx, Step("click", [["click", _checked(selector)]], selector, accepts_dialog=accept), tab
    )


@action(
    "browser type",
    text=text.step,
    writes="outside",
    examples=(
        'tmv browser type "pixel pets" --into @e2 --enter',
        "tmv browser type --from-env SHOP_PASSWORD --into '#password'",
    ),
)
def type_text(
    ctx: Context,
    text: Annotated[str | None, "What to type", WORDS] = None,
    *,
    into: Annotated[str | None, "The field whose text it replaces. Default: add to the focused one"] = None,
    from_env: Annotated[str | None, "Type this variable's value, which no process list then shows"] = None,
    enter: Annotated[bool, "Press Enter afterwards"] = False,
    tab: Tab = None,
) -> Record:
    """Type into a field. The text is kept nowhere."""
    if (text is None) == (from_env is None):
        raise WrongUsage("Give either the text to type or --from-env.")
    typed = os.environ.get(from_env) if from_env else text
    if typed is None:
        raise WrongUsage(f"The variable {from_env} is not set.")
    limits.check_text(typed, "text")
    field = None if into is None else _checked(into)
    typing = ["fill", field, typed] if field else ["keyboard", "type", typed]
    commands = [typing, ["press", "Enter"]] if enter else [typing]
    return _give_input(ctx, Step("type", commands, field or "", prepare=partial(fields.focus, field)), tab)


@action(
    "browser press",
    text=text.step,
    writes="outside",
    examples=("tmv browser press Escape", "tmv browser press Control+a"),
)
def press(
    ctx: Context,
    key: Annotated[str, "Such as Enter, PageDown or Shift+Tab"],
    *,
    accept: Accept = False,
    tab: Tab = None,
) -> Record:
    """Press a key."""
    if not _KEY.fullmatch(key):
        raise WrongUsage("Name the key as in Enter, ArrowDown or Control+a.")
    # Single characters, one after another, could spell a password.
    named = key if len(key.removeprefix("Shift+")) > 1 else ""
    return _give_input(ctx, Step("press", [["press", key]], named, accepts_dialog=accept), tab)


@action("browser select", text=text.step, writes="outside", examples=("tmv browser select '#size' Large",))
def select(
    ctx: Context,
    selector: Selector,
    option: Annotated[str, "Its label or its value", WORDS],
    *,
    tab: Tab = None,
) -> Record:
    """Choose from a drop-down list."""
    return _give_input(ctx, Step("select", [["select", _checked(selector), option]], selector), tab)


@action("browser wait", text=text.step, writes="outside", examples=("tmv browser wait .results",))
def wait(ctx: Context, selector: Annotated[str, "A CSS selector"], *, tab: Tab = None) -> Record:
    """Wait until something shows in the page, for at most 25 seconds."""
    step = Step("wait", [["wait", _checked(selector)]], selector)
    return take(ctx, step, lambda tabs: tabs.to_read(tab))[0]


# What a pattern may be made of, by its word.
STEPS = {
    each.name.removeprefix("browser "): each
    for each in (navigate, snapshot, extract, screenshot, click, type_text, press, select, wait)
}


def _give_input(ctx: Context, step: Step, tab: str | None) -> Record:
    return take(ctx, step._replace(needs_front=True, gives_input=True), lambda tabs: tabs.to_act_in(tab))[0]


def _checked(selector: str) -> str:
    """agent-browser would take a dash for an option, and a number for a time."""
    if not re.match(r"[^\s\d-]", selector.strip()):
        raise WrongUsage(f"`{selector}` is no selector. Give one such as `#name`, or a ref such as @e3.")
    return selector.strip()


def _cut(found: str, limit: int) -> Record:
    whole = clean(found)
    return {"text": whole[: limit or None], "cut": 0 < limit < len(whole)}

"""Takes one step in one tab."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.apps.browser import history, running
from tomville.apps.browser.chromium import Page
from tomville.apps.browser.driver import Command, Driver, Result
from tomville.apps.browser.places import Places
from tomville.apps.browser.tabs import Tabs
from tomville.base.errors import Problem


class Step(NamedTuple):
    name: str
    commands: list[Command]
    # For the history: a selector or a key, and never what was typed.
    target: str = ""
    # Where a step that opens a page goes. Only such a step starts the browser.
    address: str = ""
    # Input and screenshots are quick only in the front tab. Other steps, which may be slow, give up the turn.
    needs_front: bool = False
    gives_input: bool = False
    accepts_dialog: bool = False
    # Runs before the commands, and may refuse them.
    prepare: Callable[[Driver], None] = lambda _: None


def take(ctx: Context, step: Step, choose: Callable[[Tabs], Page]) -> tuple[Result, Result]:
    """Where the tab is afterwards, and what the step's first command gave."""
    ctx.require_ville()
    if ctx.dry_run:
        return {"step": step.name, "tab": None, "url": step.address, "title": "", "dialog": None}, {}
    places = Places(ctx.ville)
    with ExitStack() as turn:
        turn.enter_context(places.turn())
        browser = running.started(ctx) if step.address else running.required(ctx)
        page = choose(tabs := Tabs(ctx, browser))
        driver = Driver(places, browser, page, only_looks=not (ctx.by_owner or tabs.is_own(page)))
        browser.bring_forward(page)
        driver.attach()
        if not step.needs_front:
            turn.close()
        try:
            dialog = driver.answer_dialog(accept=False)
            step.prepare(driver)
            results = driver.run(*step.commands)
        except Problem:
            history.record(
                ctx, step.name, step.target, page._replace(url=step.address or page.url), failed=True
            )
            raise
        # From here on the step is taken, even if it has closed its tab or the next page never comes.
        with suppress(Problem):
            dialog = driver.answer_dialog(accept=step.accepts_dialog) or dialog
    with suppress(Problem):
        before, page = page, browser.as_it_is_now(page)
        # After input the next page may be on its way while the tab still has the old address.
        if (step.gives_input or page.url != before.url) and not (dialog or step.address):
            driver.await_loading()
            page = browser.as_it_is_now(page)
    history.record(ctx, step.name, step.target, page)
    place = {"step": step.name, "tab": page.id, "url": page.url, "title": page.title, "dialog": dialog}
    return place, results[0]

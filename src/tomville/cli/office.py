"""Bare `tmv`: starts the office, on this project's ville or on the demo's."""

import gc
import sys
from contextlib import nullcontext

from tomville.actions.context import Context
from tomville.actions.perform import perform
from tomville.apps.system import fitting
from tomville.apps.tasks import choosing
from tomville.base import background
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_record
from tomville.cli.output import Output


def start(ctx: Context, output: Output, *, demo: bool) -> int:
    for key, value in ctx.options.items():
        fitting.check(ctx, key, value)
    if not demo and not ctx.ville.exists() and output.can_ask:
        output.tell(f"There is no ville in {ctx.ville.root} yet.")
        choice = output.ask("Make one (new), watch the demo (demo), or leave (quit)?", "demo").lower()
        if "new".startswith(choice):
            perform(ctx, "new")
            return 0
        if not "demo".startswith(choice):
            return 0
        demo = True
    if not demo:
        ctx.require_store()
    if output.as_json or ctx.dry_run or not sys.stdout.isatty():
        raise Problem(
            "no_terminal", "The office needs a terminal. `tmv status` prints the same as text or JSON."
        )
    if demo:
        _play_demo(ctx)
    else:
        with choosing.options_in_force(ctx), background.register_viewer(ctx.ville) or nullcontext():
            for_keeper = {key: value for key, value in ctx.options.items() if key == "poll_seconds"}
            if for_keeper != read_record(background.keeper_options(ctx.ville)):
                write_record(background.keeper_options(ctx.ville), for_keeper)
            ctx.start_keeper()
            _show(ctx)
    return 0


def _show(ctx: Context) -> None:
    from tomville.tui.app import run_office

    gc.freeze()
    gc.enable()
    run_office(ctx)


def _play_demo(user: Context) -> None:
    from tomville.demo.playing import playing

    with playing(user, user.options.get("team.shape", "lead")) as ctx:
        _show(ctx)

"""Plays the demo. The first round of each story shows everything within a minute."""

import threading
from collections.abc import Generator
from contextlib import closing
from importlib import import_module
from typing import Any

from tomville.actions.context import Context
from tomville.demo.asking import PATIENCE_SECONDS
from tomville.demo.cast import Actor
from tomville.demo.scenes import arriving
from tomville.demo.workspace import furnish


def ville_toml(shape: str) -> str:
    tables = [
        f'[agents.{name}]\nkind = "{kind}"\nplace = "{"worktree" if at else "here"}"'
        for at, (name, kind) in enumerate(_story_of(shape).TEAM.items())
    ]
    return "\n".join(
        [
            'name = "demo"\nowner = "you"\nidle_sleep_seconds = 7',
            f"[approvals]\ntimeout_seconds = {PATIENCE_SECONDS + 2}",
            f'[team]\nshape = "{shape}"',
            *tables,
            "",
        ]
    )


def play(ctx: Context, stop: threading.Event) -> None:
    """Runs until `stop` is set, then closes the context."""
    with closing(ctx), closing(story(ctx)) as pauses:
        for pause in pauses:
            if stop.wait(pause):
                return


def story(ctx: Context) -> Generator[float]:
    """Never ends, and never looks at a clock, so it can be played at any speed."""
    told = _story_of(ctx.settings["team.shape"])
    owner, team = Actor(ctx, ctx.owner), [Actor(ctx, name, kind) for name, kind in told.TEAM.items()]
    owner.do("mode", mode="full")
    yield from arriving(team)
    furnish(owner, team)
    yield from told.rounds(owner, team)


def _story_of(shape: str) -> Any:
    return import_module(f"tomville.demo.stories.{shape}")

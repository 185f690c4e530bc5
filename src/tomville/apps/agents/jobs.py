"""The keeper's three watches: over the agents that it knows, and for newcomers in each host."""

from tomville.actions.providers import Job
from tomville.apps.agents import presence
from tomville.apps.agents.herdr_watch import HerdrWatch
from tomville.apps.agents.screen_watch import ScreenWatch
from tomville.apps.agents.tmux_watch import TmuxWatch

JOBS = [
    Job(
        "watch",
        ScreenWatch().step,
        wakes_on=("agent.arrived",),
        is_needed=lambda ctx: bool(presence.everyone_present(ctx)),
    ),
    Job("herdr", HerdrWatch().step, wakes_on=("agent.arrived",)),
    Job("tmux", TmuxWatch().step),
]

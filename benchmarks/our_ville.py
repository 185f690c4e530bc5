"""A ville of ours to measure."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.history import TASKS, team_of
from tests.support.fake_control import FakeAgents
from tests.support.sandbox import Sandbox
from tests.support.system import CHECKOUT


@contextlib.contextmanager
def our_ville(scripts: Path, *, agents: int = 3, copies: int = 1) -> Iterator[Sandbox]:
    """`copies` says how many times it has the sample history. Its team is not started."""
    with Sandbox(scripts) as sandbox:
        sandbox.init_git()
        team = [f"--agent={name}=claude:tab" for name in team_of(agents)]
        sandbox.tmv("new", "--yes", "--board", "local", *team)
        fill = [scripts / "python", "-m", "benchmarks.fill_store", sandbox.project, str(copies)]
        sandbox.run(*fill, cwd=CHECKOUT, timeout=900)
        if (tasks := sum(sandbox.json("status")["columns"].values())) != len(TASKS) * copies:
            raise RuntimeError(f"The filled store has {tasks} tasks")
        yield sandbox


def start_team(sandbox: Sandbox) -> FakeAgents:
    """Start every agent as a fake Claude Code in tmux, and wait until all are idle."""
    fakes = FakeAgents(sandbox)
    sandbox.tmv("up", "--no-office", "--detach")
    sandbox.wait_for(
        lambda: {agent["status"] for agent in sandbox.json("status")["agents"]},
        timeout=60,
        what="an idle team",
        until={"idle"}.__eq__,
    )
    return fakes

"""Draws an office with five other machines as a PNG: `python scripts/rooms_screenshot.py rooms.png`."""

import sys
import tempfile
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path

from screenshot import picture

from tomville.actions.context import scratch
from tomville.demo.cast import Actor
from tomville.tui.office import Office

sys.path.append(str(Path(__file__).parent.parent))
from tests.support.far_records import WrittenMachine

HOME = 'name = "shop"\nowner = "owner"\n' + "".join(
    f'[agents.{name}]\nkind = "claude"\n' for name in ("boss", "ann", "bob")
)
# Each one's shape, and the size of its team.
MACHINES = {
    "server": ("lead", 7),
    "gpu": ("peers", 4),
    "laptop": ("pair", 2),
    "ci": ("fanout", 4),
    "pi": ("lead", 2),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        ctx = stack.enter_context(closing(scratch(Path(folder), HOME)))
        for name in ctx.settings.agents:
            Actor(ctx, name, "claude").arrive("working")
        machines, statuses = {}, cycle(("working", "working", "working", "idle", "working", "done"))
        for name, (shape, size) in MACHINES.items():
            team = {f"codex{number}": next(statuses) for number in range(1, size + 1)}
            far = WrittenMachine(ctx, Path(folder, name), name, team, f'[team]\nshape = "{shape}"')
            machines[name] = stack.enter_context(closing(far))
            for title in ("Login form", "Search"):
                far["codex1"].do("task new", title=title)
            far["codex2"].do("task take", id="T1")
            far.report()
        machines["server"]["codex3"].become("blocked", "Bash: make deploy")
        machines["server"].report()
        machines["laptop"].link("lost", "the connection timed out")
        office = Office(ctx, 200, 60)
        Actor(ctx, "boss", "claude").do("send", target="codex1@laptop", text="Please run the suite")
        office.recheck()
        for _ in range(8):
            office.tick(0.1)
        office.changes()
        picture(office.canvas.rows, 8).save(sys.argv[1], optimize=True)


if __name__ == "__main__":
    main()

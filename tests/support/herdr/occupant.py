"""The agent in one pane: its kind, its name, its launch and its status."""

import itertools
import time
from dataclasses import dataclass
from typing import Literal

from tests.support.herdr.detection import is_still_loading, status_on
from tests.support.herdr.protocol import Status

_LOADING_SECONDS = 3
_state_changes = itertools.count(1)


@dataclass
class Launch:
    kind: str
    ready_after: float
    deadline: float
    phase: Literal["pending", "blocked", "ready"] = "pending"


@dataclass
class Occupant:
    """A pane with a plain shell has one too, with no kind and no name."""

    name: str | None = None
    launch: Launch | None = None
    kind: str | None = None
    pid: int = 0
    group: int = 0
    in_foreground: bool = False
    arrived_at: float = 0.0
    forced: Status | None = None
    state: Status = "unknown"
    seen: bool = True
    state_change_seq: int = 0
    completion_seq: int = 0
    last_busy_seq: int = 0
    # As its integration reported it.
    conversation: str | None = None
    # When its process was first missed.
    gone_at: float | None = None

    @property
    def is_agent(self) -> bool:
        return bool(self.name or self.kind)

    @property
    def status(self) -> Status:
        return "done" if self.state == "idle" and not self.seen else self.state

    @property
    def launch_pending(self) -> bool:
        return self.launch is not None and self.launch.phase != "ready"

    def arrive(self, kind: str, pid: int, group: int) -> None:
        self.kind, self.pid, self.group, self.arrived_at = kind, pid, group, time.monotonic()
        if self.launch and self.launch.kind != kind:
            self.drop_name()

    def drop_name(self) -> None:
        self.name = self.launch = None

    def read(self, screen: str, *, watched: bool, grace: float) -> None:
        age = time.monotonic() - self.arrived_at
        is_loading = age < grace or (age < _LOADING_SECONDS and is_still_loading(screen, self.kind))
        if not self.forced and self.state == "unknown" and is_loading:
            return
        state = "idle" if self.forced == "done" else self.forced or status_on(screen, self.kind)
        if state == self.state:
            return
        finished = state == "idle" and self.state in ("working", "blocked") and not self.launch_pending
        self.state, self.state_change_seq = state, next(_state_changes)
        self.completion_seq = self.state_change_seq if finished else 0
        self.seen = watched or not finished
        if state in ("working", "blocked"):
            self.last_busy_seq = self.state_change_seq

    def advance_launch(self) -> None:
        if not self.launch_pending:
            return
        launch, now = self.launch, time.monotonic()
        if self.state == "blocked":
            launch.phase = "blocked"
        elif launch.phase == "pending" and now >= launch.deadline:
            self.drop_name()
        elif self.state == "idle" and (launch.phase == "blocked" or now >= launch.ready_after):
            launch.phase = "ready"

"""Which process and pane each agent has.

This is the only record that Tomville acts on when it types, signals or runs something. It is kept in the
owner's own folder, because an agent in a sandbox can write anything into the store.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tomville.base import locks
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_record
from tomville.base.names import is_name
from tomville.base.paths import Ville
from tomville.base.processes import Process, command_of
from tomville.hosts.panes import Pane, current_pane

if TYPE_CHECKING:
    from tomville.hosts.host import PaneView


class Seat(NamedTuple):
    name: str
    kind: str
    folder: str = ""
    pane: Pane | None = None
    # Whether `tmv up` made the pane, and so may close it.
    owned: bool = False
    # What was launched, and the CLI as its hooks name it. They differ when a launcher stands in front.
    process: Process | None = None
    cli: Process | None = None
    # Whether it ever reached its prompt.
    was_ready: bool = False
    # The CLI's own id for the conversation that `tmv up` resumes.
    conversation: str = ""
    # The CLI's path and the variables that locate its data, to reach the agent without keys.
    program: str = ""
    program_env: dict[str, str] | None = None

    def is_alive(self) -> bool:
        process = self.process or self.cli
        return process is not None and process.is_alive()

    def shares_daemon(self) -> bool:
        """Codex's daemon runs the commands of all such Codexes with the pane id of the first."""
        process = self.process if self.kind == "codex" and not self.program else None
        return bool(process and process.is_alive() and "--no-daemon" not in command_of(process.pid))

    def has_keyboard(self, view: "PaneView") -> bool:
        """Whether what is typed into the pane would reach this agent."""
        if view.has_exited:
            return False
        if self.process and view.pid:
            return self.process.is_in_foreground_of(view.pid)
        return view.kind == self.kind


def folder_of(ville: Ville, name: str) -> Path:
    return ville.seats / name


def names_in_host(ville: Ville, name: str) -> tuple[str, str]:
    """herdr has one set of names for all projects, so another ville may have the first of these."""
    return name, f"{name[:27]}-{ville.key[-4:]}"


def load(ville: Ville, name: str) -> Seat | None:
    record = read_record(folder_of(ville, name) / "seat.json") if is_name(name) else {}
    if "kind" not in record:
        return None
    fields = {field: record[field] for field in Seat._fields if record.get(field) is not None}
    for field, shape in (("pane", Pane), ("process", Process), ("cli", Process)):
        if field in fields:
            fields[field] = shape(*fields[field])
    return Seat(**fields)


def all_seats(ville: Ville) -> list[Seat]:
    names = sorted(os.listdir(ville.seats)) if ville.seats.is_dir() else []
    return [seat for name in names if (seat := load(ville, name))]


def surrounding(ville: Ville, conversation: str) -> Seat | None:
    """The seat of the agent that has this conversation, or else of the one alive in this very pane."""
    everyone = all_seats(ville)
    for seat in everyone:
        if conversation and seat.conversation == conversation:
            return seat
    # herdr has to be asked which pane this is, and one that we launched has its name in its environment.
    in_panes = [seat for seat in everyone if seat.pane and (seat.is_alive() or not seat.process)]
    pane = current_pane() if any(not seat.program for seat in in_panes) or "TMUX_PANE" in os.environ else None
    found = next(
        (each for each in in_panes if each.pane == pane and (each.is_alive() or is_in_sight(each))), None
    )
    if found and "CODEX_THREAD_ID" in os.environ and (found.kind != "codex" or found.shares_daemon()):
        return None if any(seat != found and seat.shares_daemon() for seat in everyone) else found
    return found


def is_in_sight(seat: Seat) -> bool:
    """For an agent whose process is not known, herdr's word is all there is."""
    from tomville.hosts.looking import look_at

    views = look_at([seat.pane] if seat.pane and seat.pane.host == "herdr" else [])
    # Where the kernel hides jobs herdr has no word either, but a pane of ours closes when its agent quits.
    return any(seat.has_keyboard(view) or (seat.owned and not view.job) for view in views.values())


def save(ville: Ville, seat: Seat) -> None:
    with changing(ville):
        _write(ville, seat)


def update(ville: Ville, name: str, **changes: Any) -> None:
    with changing(ville):
        if (seat := load(ville, name)) and seat._replace(**changes) != seat:
            _write(ville, seat._replace(**changes))


def vacate(ville: Ville, name: str) -> None:
    """Forgets the process and the pane. The conversation stays, to be resumed."""
    update(ville, name, pane=None, owned=False, process=None, cli=None)


@contextmanager
def changing(ville: Ville, what: str = "seats", wait: float = 10) -> Iterator[None]:
    """Takes the ville's lock of this name."""
    ville.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    turn = locks.acquire(ville.private / f"{what}.lock", wait=wait)
    if not turn:
        raise Problem(
            "busy", f"Another tmv command is changing this ville's {what}. Let it finish, then try again."
        )
    with turn:
        yield


def _write(ville: Ville, seat: Seat) -> None:
    write_record(folder_of(ville, seat.name) / "seat.json", seat._asdict())

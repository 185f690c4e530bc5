"""A test's handle on the fake server: act as its user, break it, and see what it was sent."""

import shlex
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from operator import call
from pathlib import Path
from typing import Any, Self

from tests.support.herdr import cli
from tests.support.herdr.listener import HangUp, Listener
from tests.support.herdr.protocol import TICK_SECONDS, Json, Refusal, Status
from tests.support.herdr.session import Session
from tests.support.herdr.watching import look_at_panes
from tests.support.sandbox import Sandbox
from tests.support.waiting import PATIENCE_SECONDS, wait_for


class FakeHerdr:
    """Use as `with FakeHerdr(sandbox) as herdr`. The block fails if `violations` has anything left in it.

    A new agent's status is unknown for `settle_seconds`, and a new pane is busy for `busy_seconds`.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        *,
        session: str | None = None,
        version: str = "0.9.5",
        settle_seconds: float = 3.0,
        busy_seconds: float = 0.3,
    ) -> None:
        self.socket_path = cli.session_socket(sandbox.env, session)
        self.requests: list[Json] = []
        self.violations: list[str] = []
        self._sandbox = sandbox
        self._session = Session(sandbox, self.socket_path, settle_seconds, busy_seconds)
        self._lock = self._session.lock
        self._listener: Listener | None = None
        self._ended = threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)
        self.version = version

    def __enter__(self) -> Self:
        self.start()
        self._ticker.start()
        return self

    def __exit__(self, *_: object) -> None:
        __tracebackhide__ = True
        self.stop()
        self._ended.set()
        self._ticker.join()
        self._session.terminals.close_all()
        if self.violations:
            raise AssertionError("herdr's contract was broken:\n" + "\n".join(self.violations))

    @property
    def version(self) -> str:
        """What the server and the `herdr` command report. They behave the same whatever it is."""
        return self._session.version

    @version.setter
    def version(self, version: str) -> None:
        self._session.version = version
        self._sandbox.install(
            "herdr", f'exec {shlex.join([sys.executable, "-IS", cli.__file__, version])} "$@"'
        )

    @property
    def subscriptions(self) -> list[list[Json]]:
        """The entries of each open stream."""
        with self._lock:
            streams = self._session.events.streams
            return [stream.entries for stream in streams if not (stream.lost or stream.dropped)]

    def sent(self, method: str) -> list[Json]:
        """The params of each request for a method."""
        return [request["params"] for request in self.requests if request.get("method") == method]

    def call(self, method: str, /, **params: Any) -> Json:
        """A request's result, through the socket. An error reply raises `Refusal`."""
        __tracebackhide__ = True
        reply = cli.exchange(self.socket_path, {"id": "test", "method": method, "params": params})
        if "error" in reply:
            raise Refusal(**reply["error"])
        return reply["result"]

    def open_pane(self, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
        """A shell in a new tab, by default in the project. Only the very first one has the focus."""
        session, folder = self._session, cwd or self._sandbox.project
        with self._lock:
            if session.focused_workspace:
                return session.open_tab(session.focused_workspace, folder, None, env or {}).id
            return session.open_workspace(folder, None, env or {}).id

    def env_of(self, pane_id: str) -> dict[str, str]:
        """herdr's variables as the pane's shell got them, so stale after a move."""
        with self._lock:
            return dict(self._session.pane_once_called(pane_id).herdr_env)

    def run(self, pane_id: str, command: str) -> None:
        self.type(pane_id, command + "\r")

    def type(self, pane_id: str, text: str) -> None:
        """Type as a person would, without Enter."""
        with self._lock:
            self._session.terminals.write(self._session.pane_once_called(pane_id).terminal, text)

    def press(self, pane_id: str, *keys: str) -> None:
        """Press keys by their tmux names, as `Sandbox.press` does."""
        with self._lock:
            self._session.terminals.press(self._session.pane_once_called(pane_id).terminal, *keys)

    def screen(self, pane_id: str) -> str:
        with self._lock:
            return self._session.terminals.capture(self._session.pane_once_called(pane_id).terminal)

    def wait_for_screen(self, pane_id: str, text: str, timeout: float = PATIENCE_SECONDS) -> str:
        __tracebackhide__ = True
        what = f"{text!r} in pane {pane_id}"
        return wait_for(lambda: self.screen(pane_id), timeout, what, until=lambda shown: text in shown)

    def scroll_back(self, pane_id: str, rows: int = 10) -> None:
        """The `visible` source follows, and `detection` does not. Zero rows returns to the bottom."""
        with self._lock:
            self._session.pane_once_called(pane_id).scrolled_rows = rows

    def status(self, pane_id: str) -> Status:
        with self._lock:
            return self._session.pane_once_called(pane_id).occupant.status

    def wait_for_status(self, pane_id: str, *statuses: Status, timeout: float = PATIENCE_SECONDS) -> Status:
        __tracebackhide__ = True
        what = f"pane {pane_id} to be {' or '.join(statuses)}"
        return wait_for(lambda: self.status(pane_id), timeout, what, until=statuses.__contains__)

    def set_status(self, pane_id: str, status: Status | None) -> None:
        """Overrule the screen until the agent leaves, or None is set. herdr picks between idle and done."""
        with self._lock:
            self._session.pane_once_called(pane_id).occupant.forced = status
            look_at_panes(self._session)

    def blind_to(self, *kinds: str) -> None:
        """From now on recognise these kinds only by `HERDR_AGENT`. With none, recognise all again."""
        self._session.unrecognised = set(kinds)

    def hide_jobs(self) -> None:
        """As on a kernel that hides processes: none is named, and no agent is ever detected."""
        self._session.hides_jobs = True

    def linger(self, seconds: float) -> None:
        """Go on listing an agent for this long after it has ended. herdr takes a second or more."""
        self._session.linger_seconds = seconds

    def report_conversation(self, pane_id: str, conversation: str) -> None:
        """As herdr's integration does. After a cold restart the agent is then listed, and awaits `resume`."""
        wait_for(lambda: self._session.pane(pane_id).occupant.kind, what=f"an agent in pane {pane_id}")
        self._session.pane(pane_id).occupant.conversation = conversation

    def resume(self, pane_id: str, command: str) -> None:
        """As when a client attaches: the pane gets its shell, and the command is typed into that."""
        self._session.pane(pane_id).awaits_resume = False
        self.run(pane_id, command)

    def move_to_new_workspace(self, pane_id: str) -> str:
        """Return the pane's new id."""
        with self._lock:
            pane = self._session.pane(pane_id)
            self._session.move_to_new_workspace(pane)
            return pane.id

    def lose_events(self) -> None:
        """End every stream with `events_lost`. What it had not yet sent is gone."""
        with self._lock:
            for stream in self._session.events.streams:
                stream.lost = True

    def drop_streams(self) -> None:
        """End every stream without a word."""
        with self._lock:
            for stream in self._session.events.streams:
                stream.dropped = True

    def refuse_subscriptions(self, refusing: bool = True) -> None:
        """Streams that are already open stay open."""
        self._session.events.refusing = refusing

    def hang_up_on(self, method: str, *, carried_out: bool, skip: int = 0) -> None:
        """Give no reply to the next request for this method, after `skip` that go well."""

        def hang_up(carry_out: Callable[[], Any]) -> None:
            if carried_out:
                carry_out()
            raise HangUp

        self._session.detours[method] = [*[call] * skip, hang_up]

    def before_next(self, method: str, action: Callable[[], object]) -> None:
        def act_first(carry_out: Callable[[], Any]) -> Any:
            action()
            return carry_out()

        self._session.detours[method] = [act_first]

    @contextmanager
    def holding(self, method: str) -> Iterator[threading.Event]:
        """Carry out the next request for this method only as the block ends. The event says that it came."""
        came, let_go, carried_out = threading.Event(), threading.Event(), threading.Event()

        def hold(carry_out: Callable[[], Any]) -> Any:
            came.set()
            while not let_go.is_set():
                # Gives up the lock, so that other requests are answered meanwhile.
                self._lock.wait(TICK_SECONDS)
            outcome = carry_out()
            carried_out.set()
            return outcome

        self._session.detours[method] = [hold]
        try:
            yield came
        finally:
            let_go.set()
        wait_for(carried_out.is_set, what=f"the held {method}")

    def start(self) -> None:
        self._listener = Listener(self._session, self.requests, self.violations)

    def stop(self) -> None:
        """Take the socket away until `start`. The panes carry on."""
        if self._listener:
            self._listener.close()
            self._listener = None

    def restart(self, *, keep_processes: bool) -> None:
        """Pane, tab and workspace ids, labels and the focus survive, and every terminal id is new.

        A live handoff keeps the processes and the agents' names. Otherwise each pane comes back as a new
        shell in its folder, without the `env` that it was created with. No event tells of either.
        """
        self.stop()
        with self._lock:
            self._session.restore(keep_processes=keep_processes)
        self.start()

    def _tick(self) -> None:
        try:
            while not self._ended.wait(TICK_SECONDS):
                with self._lock:
                    look_at_panes(self._session)
        except Exception:  # noqa: BLE001 - a fault in this thread must still fail the test
            self.violations.append(traceback.format_exc())
